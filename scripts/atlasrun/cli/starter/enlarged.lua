-- Notices enlarged or imitated pixel art, and gives it `pixel_grid`.
local atlas = require "atlasrun.api"
local trials = require "atlasrun.cli.starter.trials"

local enlarged = {}

-- A picture with no longer side is at its true size, however blocky it is.
local SMALL = 48
-- Blurred cells of fewer pixels are not recovered well enough to do it unasked.
local LEAST_PITCH = 3

---@param images atlasrun.Image[] frames of one clip
---@return number? # the side of a cell
function enlarged.pitch_of(images)
  local grid = math.max(images[1].width, images[1].height) > SMALL and atlas.kernels.pixel_grid(images)
  return grid and grid.found and (grid.exact or grid.pitch >= LEAST_PITCH) and grid.pitch or nil
end

---Each figure on a sheet may have a grid of its own, so the largest is also tried alone.
---@param image atlasrun.Image
---@return number?
local function pitch_in(image)
  local pitch, figure = enlarged.pitch_of { image }, atlas.kernels.figures({ image })[1]
  return pitch
    or figure and enlarged.pitch_of { image:crop(figure.x, figure.y, figure.width, figure.height) }
    or nil
end

---@param draft atlasrun.starter.Draft
---@param used any
function enlarged.add_step(draft, used)
  draft:add(
    used,
    "pixel_grid {}",
    used and "turns the large cells into true pixels" or "needs `only`: some have no grid"
  )
end

---Adds the step if all pictures have a grid, and then marks them as pixel art.
---@param draft atlasrun.starter.Draft
---@param found atlasrun.starter.Surface
---@param input string
---@param file_count integer
---@param are_cut boolean some are sheets, whose frames may show less of a grid than the whole
---@return number # the least factor by which they shrink
function enlarged.add_for_pictures(draft, found, input, file_count, are_cut)
  local pitches = {}
  for _, image in ipairs(found.images) do
    pitches[#pitches + 1] = pitch_in(image)
  end
  if 2 * #pitches <= #found.images then
    return 1
  end
  local suits_all = #pitches == file_count and not are_cut
    or trials.after(draft, atlas.images { input }, atlas.pixel_grid {})
  enlarged.add_step(draft, suits_all)
  found.pixel_art = found.pixel_art or suits_all ~= nil
  return suits_all and math.min(table.unpack(pitches)) or 1
end

---Marks the takes as pixel art if all have a grid.
---@param list atlasrun.starter.Take[]
---@return number? # the least factor by which they shrink
function enlarged.mark_takes(list)
  local least = math.huge
  for _, take in ipairs(list) do
    if not take.pitch then
      return nil
    end
    least = math.min(least, take.pitch)
  end
  for _, take in ipairs(list) do
    take.pixel_art, take.frame_bytes = true, take.frame_bytes / take.pitch ^ 2
  end
  return least
end

return enlarged
