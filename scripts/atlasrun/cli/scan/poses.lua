-- The poses that several takes share: the frames at which a game can switch from one take to another.
local judge = require "atlasrun.footage.loops.judge"

local poses = {}

---@class atlasrun.Pose
---@field times table<integer, number> in each take that has it, by the take's number
---@field count integer of those takes
---@field apart number the most that they differ, as a part of the usual distance between their frames
---@field jumps? boolean a cut from one to another shows

-- Frames show one pose if they lie closer than this part of the usual distance between their takes' frames.
local SAME_POSE = 0.5
-- Poses that lie within this many seconds of each other, in two takes, are the same.
local APART = 0.75
local MOST = 6

---@param a atlasrun.Pose
---@param b atlasrun.Pose
---@return boolean
local function is_same(a, b)
  local near = 0
  for take, time in pairs(a.times) do
    near = near + (b.times[take] and math.abs(b.times[take] - time) < APART and 1 or 0)
  end
  return near >= 2
end

---For each frame of a take, the nearest in each other take.
---@param takes atlasrun.Take[]
---@param own integer
---@param list atlasrun.Pose[] to add to
local function add_poses_of(takes, own, list)
  local found = {}
  for other, take in ipairs(takes) do
    for frame, match in ipairs(other ~= own and takes[own].thumbnails:nearest(take.thumbnails) or {}) do
      if match.apart < SAME_POSE or match.ratio <= judge.SEAMLESS then
        local pose = found[frame] or { times = { [own] = takes[own].times[frame] }, count = 1, apart = 0 }
        pose.times[other], pose.count = take.times[match.frame], pose.count + 1
        pose.apart, pose.jumps = math.max(pose.apart, match.apart), pose.jumps or match.ratio > judge.SEAMLESS
        found[frame] = pose
      end
    end
  end
  for frame = 1, #takes[own].times do
    list[#list + 1] = found[frame]
  end
end

---@param takes atlasrun.Take[]
---@return atlasrun.Pose[] # those of most takes first, and of those the closest
function poses.shared(takes)
  local list, places, kept = {}, {}, {}
  for own = 1, #takes do
    add_poses_of(takes, own, list)
  end
  for place, pose in ipairs(list) do
    places[pose] = place
  end
  table.sort(list, function(a, b)
    if a.count ~= b.count then
      return a.count > b.count
    end
    return a.apart < b.apart or a.apart == b.apart and places[a] < places[b]
  end)
  for _, pose in ipairs(list) do
    local is_new = #kept < MOST
    for _, earlier in ipairs(kept) do
      is_new = is_new and not is_same(pose, earlier)
    end
    kept[#kept + 1] = is_new and pose or nil
  end
  return kept
end

return poses
