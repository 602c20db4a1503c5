-- A job's figures.
local codec = require "atlasrun.native.codec"
local layout = require "atlasrun.model.layout"
local pixels = require "atlasrun.native.pixels"

---@class atlasrun.Stats
---@field frames integer
---@field pages integer
---@field pieces integer
---@field cell_px integer all cells: what a grid sheet would hold
---@field ink_px integer pixels that are not clear
---@field piece_px integer all pieces, without their borders
---@field atlas_px integer all pages
---@field scratch_px integer one scratch frame for a player: the largest box with a clear pixel round it
---@field draws integer of all frames
---@field most_draws integer of one frame
---@field file_bytes integer all encoded pages

local stats = {}

---@param job table the native view
---@param figures atlasrun.Stats
local function count_layout(job, figures)
  local widest, tallest = 0, 0
  for _, frame in ipairs(job.frames) do
    figures.draws, figures.most_draws =
      figures.draws + #frame.draws, math.max(figures.most_draws, #frame.draws)
    if frame.draws[1] and not frame.data and not (codec.formats[frame.format] or {}).opaque then
      widest, tallest = math.max(widest, frame.box.width + 2), math.max(tallest, frame.box.height + 2)
    end
  end
  figures.scratch_px, figures.pieces, figures.pages = widest * tallest, #job.pieces, #job.pages
  for _, piece in ipairs(job.pieces) do
    figures.piece_px = figures.piece_px + piece.width * piece.height
  end
  for _, page in ipairs(job.pages) do
    figures.atlas_px = figures.atlas_px + page.image.width * page.image.height
    figures.file_bytes = figures.file_bytes + #(page.bytes or "")
  end
end

---@param parts atlasrun.JobParts
---@return atlasrun.Stats
function stats.count(parts)
  local job, reference = layout.check(parts), parts.reference
  -- stylua: ignore
  local figures = {
    frames = #job.frames, pages = 0, pieces = 0, cell_px = 0, ink_px = reference and reference.ink or 0,
    piece_px = 0, atlas_px = 0, scratch_px = 0, draws = 0, most_draws = 0, file_bytes = 0,
  }
  local images = {}
  for index, frame in ipairs(job.frames) do
    figures.cell_px, images[index] = figures.cell_px + frame.image.width * frame.image.height, frame.image
  end
  if reference then
    count_layout(job, figures)
  else
    for _, ink in ipairs(pixels.inks(images)) do
      figures.ink_px = figures.ink_px + ink
    end
  end
  return figures
end

---The share of the pages that pieces and their borders fill.
---@param parts atlasrun.JobParts
---@param figures atlasrun.Stats
---@return number?
function stats.occupancy(parts, figures)
  local job, filled = layout.native_view(parts), 0
  for _, piece in ipairs(parts.reference and job.pieces or {}) do
    local border = piece.page and (job.pages[piece.page].border or job.border)
    filled = filled + (border and (piece.width + 2 * border) * (piece.height + 2 * border) or 0)
  end
  return figures.atlas_px > 0 and filled / figures.atlas_px or nil
end

return stats
