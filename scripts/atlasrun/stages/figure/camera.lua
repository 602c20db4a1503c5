-- Whether a clip's frames already share a camera. Equal cells do not prove it: so have those of a sheet whose figures
-- sit off the grid, and poses that were cropped and centred.
local feet = require "atlasrun.stages.figure.feet"
local measure = require "atlasrun.stages.figure.measure"
local stance_of = require "atlasrun.stages.figure.stance"

local camera = {}

local NOISE = 1 -- pixels by which the edge of something that stands still may flicker
local LONGEST_CUT = 2 -- steps: one frame out of place, and back
local FILMED = 16 -- frames; fewer may lie on a smooth path by chance
-- As shares of the figure's height:
local TRAVEL = 1 / 2 -- a figure that ends further from where it began is walking past the camera
local STRIDE = 1 / 8 -- the most that a figure which stays in its place moves in one step, or from start to end
local JITTER = 1 / 100 -- a jolt that is too small to be seen as one

---@class atlasrun.Sighting: atlasrun.Stance
---@field frame atlasrun.Frame
---@field top integer

---@param a number
---@param b number
---@return boolean
local function near(a, b)
  return math.abs(a - b) <= NOISE
end

---@param a atlasrun.Stance
---@param b atlasrun.Stance
---@return boolean # whether a foot is planted, or the body is still over feet that walk
local function at_rest(a, b)
  for _, one in ipairs(a.soles) do
    for _, other in ipairs(b.soles) do
      if one.bottom == other.bottom and near(one.left, other.left) and near(one.right, other.right) then
        return true
      end
    end
  end
  return a.y == b.y and near(a.axis, b.axis)
end

---@param seen atlasrun.Sighting[]
---@return boolean # whether the ink is in the middle of each cell, and the body is pushed about by that
local function recentred(seen)
  local pushed, cropped = false, false -- a haze fills every cell, and tells nothing
  for _, sighting in ipairs(seen) do
    local image = sighting.frame.image
    local x, _, width = image:ink_box()
    ---@cast width integer
    if not near(2 * x + width, image.width) then
      return false
    end
    pushed, cropped = pushed or not near(sighting.axis, seen[1].axis), cropped or not near(width, image.width)
  end
  return pushed and cropped
end

---Nothing that is filmed leaps as a whole from rest to rest. That is a cut, such as the next row of a sheet.
---@param seen atlasrun.Sighting[]
---@param moving integer[] the places of neighbouring frames that are each not at rest with the one before
---@return boolean
local function is_cut(seen, moving)
  for _, index in ipairs(moving) do
    local a, b = seen[index - 1], seen[index]
    local whole = near(b.top - a.top, b.y - a.y) and near(b.axis - a.axis, b.x - a.x)
    local leap = math.max(math.abs(b.x - a.x), math.abs(b.y - a.y))
    if not whole or leap <= JITTER * a.height or #moving > LONGEST_CUT then
      return false
    end
  end
  return true
end

---@param seen atlasrun.Sighting[]
---@return atlasrun.Point[]? # how far cuts have moved each; nil unless most frames are at rest with the one before
local function offsets_of(seen)
  local cuts, moving, resting, offsets = {}, {}, 0, { { x = 0, y = 0 } }
  for index = 2, #seen + 1 do
    if seen[index] and not at_rest(seen[index - 1], seen[index]) then
      moving[#moving + 1] = index
    else
      for _, at in ipairs(is_cut(seen, moving) and moving or {}) do
        cuts[at] = true
      end
      moving, resting = {}, resting + (seen[index] and 1 or 0)
    end
  end
  for index = 2, #seen do
    local a, b, before = seen[index - 1], seen[index], offsets[index - 1]
    offsets[index] = cuts[index] and { x = before.x + b.x // 1 - a.x // 1, y = before.y + b.y - a.y }
      or before
  end
  return 2 * resting > #seen - 1 and offsets or nil
end

---A dancer never rests, but moves smoothly. Poses that were placed one by one jitter.
---@param seen atlasrun.Sighting[]
---@return atlasrun.Point[]? # no offset for any, if the figure moves smoothly and stays in its place
local function offsets_if_smooth(seen)
  local jolts, offsets, height = {}, {}, seen[1].height
  for index, now in ipairs(seen) do
    local before, after = seen[index - 1] or seen[#seen], seen[index + 1] or seen[1]
    if math.max(math.abs(now.axis - before.axis), math.abs(now.y - before.y)) > STRIDE * height then
      return nil
    end
    jolts[index] =
      math.max(math.abs(after.axis - 2 * now.axis + before.axis), math.abs(after.y - 2 * now.y + before.y))
    offsets[index] = { x = 0, y = 0 }
  end
  return #seen >= FILMED and measure.median(jolts) <= NOISE + JITTER * height and offsets or nil
end

---The one ground point of frames that share a camera, in each frame's cell.
---@param frames atlasrun.Frame[] a clip
---@return table<atlasrun.Frame, atlasrun.Point>? # nil if they share none
function camera.ground(frames)
  local seen = feet.have_one_cell(frames)
      and measure.each(frames, function(figure, frame)
        local sighting = stance_of(figure) --[[@as atlasrun.Sighting]]
        sighting.frame, sighting.top = frame, figure.y
        return sighting
      end)
    or {}
  local offsets = seen[2] and not recentred(seen) and (offsets_of(seen) or offsets_if_smooth(seen))
  if not offsets or math.abs(seen[#seen].axis - seen[1].axis) > TRAVEL * seen[1].height then
    return nil
  end
  for index, sighting in ipairs(seen) do
    sighting.x, sighting.y = sighting.x - offsets[index].x, sighting.y - offsets[index].y
  end
  local point, points = assert(feet.common(seen)), {}
  for _, frame in ipairs(frames) do
    points[frame] = point
  end
  for index, sighting in ipairs(seen) do
    points[sighting.frame] = { x = math.floor(point.x + offsets[index].x), y = point.y + offsets[index].y }
  end
  return points
end

return camera
