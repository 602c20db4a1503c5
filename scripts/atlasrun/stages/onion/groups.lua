-- Frames that belong together, in groups that can be merged.

---@class atlasrun.Groups
---@field private frames atlasrun.Frame[]
---@field private of table<atlasrun.Frame, { first: integer, members: atlasrun.Frame[] }>
local Groups = {}
Groups.__index = Groups

local groups = {}

---@param frames atlasrun.Frame[] each starts in a group of its own
---@return atlasrun.Groups
function groups.new(frames)
  local of = {}
  for index, frame in ipairs(frames) do
    of[frame] = { first = index, members = { frame } }
  end
  return setmetatable({ frames = frames, of = of }, Groups)
end

---@param a atlasrun.Frame
---@param b atlasrun.Frame
---@return boolean
function Groups:together(a, b)
  return self.of[a] == self.of[b]
end

---@param frame atlasrun.Frame
---@return atlasrun.Frame[] # its group, in no fixed order
function Groups:members(frame)
  return self.of[frame].members
end

---Does nothing if either frame is not among these.
---@param a atlasrun.Frame
---@param b atlasrun.Frame?
function Groups:join(a, b)
  local large, small = self.of[a], self.of[b]
  if not large or not small or large == small then
    return
  elseif #large.members < #small.members then
    large, small = small, large
  end
  large.first = math.min(large.first, small.first)
  for _, frame in ipairs(small.members) do
    large.members[#large.members + 1], self.of[frame] = frame, large
  end
end

---@param frames atlasrun.Frame[]
function Groups:join_all(frames)
  for _, frame in ipairs(frames) do
    self:join(frames[1], frame)
  end
end

---Joins a pair with its second frame at its best place on the first. Of the two groups, the one that starts
---later in the list moves, as a whole.
---@param pair atlasrun.Pair
---@param corners atlasrun.Corners
function Groups:register(pair, corners)
  local a, b = pair.first, pair.second
  local x, y = corners[a].x + pair.corner.x - corners[b].x, corners[a].y + pair.corner.y - corners[b].y
  local sign = self.of[a].first < self.of[b].first and 1 or -1
  for _, frame in ipairs(self:members(sign == 1 and b or a)) do
    corners[frame] = { x = corners[frame].x + sign * x, y = corners[frame].y + sign * y }
  end
  self:join(a, b)
end

---@return atlasrun.Frame[][] # the groups, and their frames, in the order of the list
function Groups:list()
  local list, listed = {}, {}
  for _, frame in ipairs(self.frames) do
    local group = self.of[frame]
    if not listed[group] then
      listed[group] = {}
      list[#list + 1] = listed[group]
    end
    table.insert(listed[group], frame)
  end
  return list
end

return groups
