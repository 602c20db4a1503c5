-- A job's pieces and pages.
local frames = require "atlasrun.model.frame"
local native_job = require "atlasrun.native.job"

---@class atlasrun.Piece: atlasrun.Rect a view of a frame's cell
---@field frame integer an index into job.frames
---@field page integer? an index into job.pages, from `pack` on
---@field page_x integer? its corner on the page, inside the border
---@field page_y integer?
---@field turn integer? applied to its pixels to store them

---@class atlasrun.Page
---@field image atlasrun.Image
---@field border integer
---@field block integer? the constraints of these names that its pieces were placed for
---@field mipmaps integer?
---@field bled boolean?
---@field data boolean?
---@field format string? set before `encode`, it overrides that stage's
---@field quality integer? likewise; nil for lossless
---@field bytes string? the encoded file
---@field gpu atlasrun.GpuFile[]? the same page in GPU formats

local layout = {}

---@param parts atlasrun.JobParts
---@return table # the constraints that native stages see
function layout.settings(parts)
  local wanted = parts.constraints
  return {
    border = wanted.border,
    edge = wanted.edge,
    block = wanted.block,
    mipmaps = wanted.mipmaps,
    -- Less the padding that puts a piece in step with the texels of the last mip level.
    max_size = wanted.max_size and math.max(wanted.max_size + 1 - (1 << (wanted.mipmaps or 0)), 1),
  }
end

---The job as plain tables, which native stages read and write.
---@param parts atlasrun.JobParts
---@return table
function layout.native_view(parts)
  parts.on_use "layout"
  parts.roster:refresh()
  local view = layout.settings(parts)
  view.frames, view.pieces, view.pages = {}, parts.fields.pieces, parts.fields.pages
  for index, frame in ipairs(parts.roster.list) do
    view.frames[index] = frames.fields(frame)
  end
  return view
end

---Raises an error that names what is wrong with the layout, if anything is.
---@param parts atlasrun.JobParts
---@return table # the native view
function layout.check(parts)
  local view = layout.native_view(parts)
  native_job.check(
    parts.reference and view or { frames = {}, pieces = {}, pages = view.pages, border = view.border }
  )
  return view
end

---@param list table[]
---@return table[]
local function copies_of(list)
  local copies = {}
  for index, entry in ipairs(list) do
    copies[index] = {}
    for key, value in pairs(entry) do
      copies[index][key] = key == "image" and value:copy() or value
    end
  end
  return copies
end

---@param parts atlasrun.JobParts
---@return atlasrun.Piece[], atlasrun.Page[]
function layout.copy(parts)
  local view = layout.check(parts)
  return copies_of(parts.reference and view.pieces or {}), copies_of(view.pages)
end

---Drops the pieces that a dicer left without a draw, so that they are not packed.
---@param parts atlasrun.JobParts
function layout.drop_unused_pieces(parts)
  local view, renumbered, kept = layout.check(parts), {}, 0
  for _, frame in ipairs(view.frames) do
    for _, draw in ipairs(frame.draws) do
      renumbered[draw.piece] = true
    end
  end
  local pieces, count = view.pieces, #view.pieces
  for index = 1, count do
    local piece = pieces[index]
    pieces[index] = nil
    if renumbered[index] then
      kept = kept + 1
      pieces[kept], renumbered[index] = piece, kept
    end
  end
  for _, frame in ipairs(kept < count and view.frames or {}) do
    local draws = {} -- new ones, as frames may share a draw's table
    for index, draw in ipairs(frame.draws) do
      draws[index] = { piece = renumbered[draw.piece], x = draw.x, y = draw.y, turn = draw.turn or 0 }
    end
    frame.draws = draws
  end
end

return layout
