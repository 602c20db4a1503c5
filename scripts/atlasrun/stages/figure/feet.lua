-- The point on the ground between a figure's feet, through a clip. Points are on whole pixels.
local atlas = require "atlasrun.api"
local measure = require "atlasrun.stages.figure.measure"
local stance_of = require "atlasrun.stages.figure.stance"

local feet = {}

local STRAYS = 10 -- one frame in so many may reach below the ground, as when a prop falls past the feet
local GROUNDED = 1 / 32 -- of the figure's height: a frame that is further from the ground is in the air
local SWAY = 1 / 8 -- of the figure's height: how far limbs can pull its axis off its body
local UNRELATED = 0.5 -- the share of two silhouettes that must overlap, for one to place the other

---@param frames atlasrun.Frame[]
---@return boolean
function feet.have_one_cell(frames)
  local first = frames[1].image
  for _, frame in ipairs(frames) do
    if frame.image.width ~= first.width or frame.image.height ~= first.height then
      return false
    end
  end
  return true
end

---The one point for frames that share a camera: where the figure usually stands while it is on the ground.
---@param stances atlasrun.Stance[]
---@return atlasrun.Point? # nil if there are none
function feet.common(stances)
  local levels, xs, ys = {}, {}, {}
  for index, stance in ipairs(stances) do
    levels[index] = stance.y
  end
  table.sort(levels)
  local ground = levels[#levels - #levels // STRAYS]
  for _, stance in ipairs(stances) do
    if math.abs(stance.y - ground) <= GROUNDED * stance.height then
      xs[#xs + 1], ys[#ys + 1] = stance.x, -stance.y
    end
  end
  return ground and { x = math.floor(measure.midmean(xs)), y = -measure.median(ys) }
end

---@class atlasrun.Pose
---@field frame atlasrun.Frame
---@field stance atlasrun.Stance
---@field figure atlasrun.Figure

---@param poses atlasrun.Pose[]
---@return atlasrun.Pose # the first with the median area, which has no flash or prop that the others lack
local function typical(poses)
  local areas, with_area = {}, {}
  for index, pose in ipairs(poses) do
    areas[index], with_area[pose.figure.area] = pose.figure.area, with_area[pose.figure.area] or pose
  end
  return with_area[measure.median(areas)]
end

---Lays each silhouette on one of them, so that errors cannot add up along the clip.
---@param poses atlasrun.Pose[]
---@return table<atlasrun.Pose, integer> # how far its cell then lies to the right of that one's, if they are alike
local function register(poses)
  local key, searches, shifts = typical(poses), {}, {}
  for index, pose in ipairs(poses) do
    searches[index] = {
      fixed = key.figure.silhouette,
      moving = pose.figure.silhouette,
      x = math.floor(key.stance.axis - key.figure.x - pose.stance.axis + pose.figure.x + 0.5),
      y = key.stance.y - key.figure.y - pose.stance.y + pose.figure.y,
      window = math.ceil(SWAY * key.figure.height),
    }
  end
  for index, best in ipairs(atlas.kernels.shape.overlaps(searches)) do
    local figure = poses[index].figure
    if 2 * best.score > UNRELATED * (figure.area + key.figure.area) then
      shifts[poses[index]] = key.figure.x + best.x - figure.x
    end
  end
  return shifts
end

---A point for each of frames that share no camera. It is on that frame's ground, and keeps the body still.
---@param frames atlasrun.Frame[]
---@return table<atlasrun.Frame, atlasrun.Point> # none for an empty frame
function feet.apart(frames)
  local poses = measure.each(frames, function(figure, frame)
    local stance = stance_of(figure)
    figure.columns, figure.bottoms = nil, nil
    return { frame = frame, stance = stance, figure = figure }
  end, true)
  local shifts, xs, points = poses[2] and register(poses) or {}, {}, {}
  for _, pose in ipairs(poses) do
    xs[#xs + 1] = shifts[pose] and pose.stance.x + shifts[pose]
  end
  local middle = xs[1] and measure.midmean(xs)
  for _, pose in ipairs(poses) do
    local x = shifts[pose] and middle - shifts[pose] or pose.stance.x
    points[pose.frame] = { x = math.floor(x), y = pose.stance.y }
  end
  return points
end

return feet
