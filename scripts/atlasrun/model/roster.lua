-- A job's list of frames, with the indices that keep work on a few of them from costing a look at all. A script
-- may edit the list itself, so the indices are built again after it has had the list in its hands.
local edits = require "atlasrun.model.edits"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local glob = require "atlasrun.util.glob"
local host = require "atlasrun.native.host"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"

---@class atlasrun.Roster
---@field list atlasrun.Frame[] job.frames
---@field stale boolean? the list may have been edited
---@field version integer goes up whenever a frame is added, removed or renamed
---@field added integer how many frames `add` has taken
---@field owner atlasrun.FrameOwner
---@field private ranks table<atlasrun.Frame, integer> rising along the list
---@field private top integer the highest rank
---@field private named table<string, atlasrun.Frame>
---@field private filed table<string, atlasrun.Frame[]>? by the keys of their names, once a pattern has needed that
---@field private arrivals atlasrun.Frame[] those that `add` has taken, while they live
local Roster = {}
Roster.__index = Roster

---@param clip_of fun(frame: atlasrun.Frame): string?
---@return atlasrun.Roster
function Roster.new(clip_of)
  local self = setmetatable({ list = {}, version = 0, added = 0, ranks = {}, top = 0, named = {} }, Roster)
  self.arrivals = setmetatable({}, { __mode = "v" })
  self.owner = {
    clip_of = clip_of,
    on_rename = function()
      self.stale, self.version = true, self.version + 1
    end,
  }
  return self
end

---@param filed table<string, atlasrun.Frame[]>
---@param frame atlasrun.Frame
local function file(filed, frame)
  for _, key in ipairs(names.keys(frame.name)) do
    filed[key] = filed[key] or {}
    table.insert(filed[key], frame)
  end
end

---@private
---@param frame atlasrun.Frame
function Roster:enter(frame)
  self.top = self.top + 1
  self.ranks[frame], self.named[frame.name] = self.top, frame
  frames.set_owner(frame, self.owner)
  if self.filed then
    file(self.filed, frame)
  end
end

---Checks the list and indexes it, if it may have been edited.
function Roster:refresh()
  if not self.stale then
    return
  end
  self.ranks, self.top, self.named, self.filed = {}, 0, {}, nil
  for index = 1, edits.length_of(self.list, "job.frames") do
    local frame = self.list[index]
    if type(frame) ~= "table" or getmetatable(frame) and not frames.is_frame(frame) then
      errors.raise("job.frames[%d] must be a frame, not %s; use job:add_frame", index, options.show(frame))
    end
    frames.check(frames.is_frame(frame) and frame or frames.adopt(frame))
    self:enter(frame)
  end
  self.stale = false
end

---@param frame any
---@return integer? # its place in the list
function Roster:index_of(frame)
  local rank, list = self.ranks[frame], self.list
  local low, high = 1, rank and #list or 0
  while low < high do
    local middle = (low + high) // 2
    if (self.ranks[list[middle]] or 0) < rank then
      low = middle + 1
    else
      high = middle
    end
  end
  if list[low] == frame then
    return low
  end
  for index = self.stale and #list or 0, 1, -1 do
    if list[index] == frame then
      return index
    end
  end
end

---@param frame atlasrun.Frame
---@return boolean
function Roster:holds(frame)
  return self.ranks[frame] ~= nil
end

---@param frame atlasrun.Frame
function Roster:add(frame)
  local namesake = self.named[frame.name]
  if namesake and namesake.name == frame.name and self:index_of(namesake) then
    local remedy = frame.data and "give one another `name`"
      or "give one another name, or its source another `clip`"
    errors.raise("two frames are named '%s'; %s", frame.name, remedy)
  elseif #self.list >= host.limits.frames then
    errors.raise(
      "there would be more than the limit of %d frames; split them between pipelines",
      host.limits.frames
    )
  end
  table.insert(self.list, frame)
  self:enter(frame)
  self.added, self.version = self.added + 1, self.version + 1
  self.arrivals[self.added] = frame
end

---@param index integer
---@return atlasrun.Frame
function Roster:remove(index)
  local frame = table.remove(self.list, index)
  self.ranks[frame], self.version = nil, self.version + 1
  if frames.is_frame(frame) and self.named[frame.name] == frame then
    self.named[frame.name] = nil
  end
  return frame
end

---@param mark integer `added` at some moment
---@return atlasrun.Frame[] # those that have come since, and are still there
function Roster:added_since(mark)
  local list = {}
  for serial = mark + 1, self.added do
    list[#list + 1] = self.ranks[self.arrivals[serial]] and self.arrivals[serial]
  end
  return list
end

---@param name string
---@return atlasrun.Frame?
function Roster:frame_named(name)
  self:refresh()
  return self.named[name]
end

---@param pattern string
---@return atlasrun.Frame[] # in the list's order
function Roster:matching(pattern)
  self:refresh()
  local key, matches, found = names.key_of(pattern), glob.matcher(pattern), {}
  if key and not self.filed then
    self.filed = {}
    for _, frame in ipairs(self.list) do
      file(self.filed, frame)
    end
  end
  for _, frame in ipairs(not key and self.list or self.filed[key] or {}) do
    found[#found + 1] = self.ranks[frame] and matches(frame.name) and frame or nil
  end
  return found
end

---@param patterns string|string[]|nil nil for all frames
---@return atlasrun.Frame[] # each once, in the list's order
---@return string[] # the patterns that match no frame
function Roster:find(patterns)
  self:refresh()
  if not patterns then
    return table.move(self.list, 1, #self.list, 1, {}), {}
  end
  local found, seen, idle = {}, {}, {}
  for _, pattern in ipairs(type(patterns) == "table" and patterns or { patterns }) do
    local matching = self:matching(pattern --[[@as string]])
    idle[#idle + 1] = not matching[1] and pattern or nil
    for _, frame in ipairs(matching) do
      found[#found + 1], seen[frame] = not seen[frame] and frame or nil, true
    end
  end
  table.sort(found, function(a, b)
    return self.ranks[a] < self.ranks[b]
  end)
  return found, idle
end

return Roster
