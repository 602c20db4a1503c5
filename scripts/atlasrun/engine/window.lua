-- Holds frames back from a stage with a window until their later neighbours have come, and keeps copies of the
-- frames as they came for as long as a window can reach them. A copy costs nothing until the frame is changed.
local frames = require "atlasrun.model.frame"

---@class atlasrun.WindowReel a clip's frames as they came, from 1 to `count`
---@field [integer] atlasrun.Frame?
---@field name string?
---@field count integer
---@field waiting table<integer, true> the places of those that the step has yet to work on
---@field low integer no place below it waits
---@field order (atlasrun.Frame|false)[] the clip's frames as far as they are known; those from `next` on are not on the reel yet
---@field next integer
---@field listed table<atlasrun.Frame, true> those of them that are expected
---@field came table<atlasrun.Frame, { copy: atlasrun.Frame, home: string|boolean? }> those that are there

---@class atlasrun.Window: atlasrun.Hold
---@field private reach integer
---@field private clips atlasrun.Clips
---@field private reels table<string, atlasrun.WindowReel>
---@field private places table<atlasrun.Frame, { reel: atlasrun.WindowReel, at: integer }>
local Window = {}
Window.__index = Window

---@param reach integer
---@param clips atlasrun.Clips
---@return atlasrun.Window
function Window.new(reach, clips)
  return setmetatable({ reach = reach, clips = clips, reels = {}, places = {} }, Window)
end

---@param name string?
---@param order atlasrun.Frame[]
---@return atlasrun.WindowReel
local function new_reel(name, order)
  local listed = {}
  for _, frame in ipairs(order) do
    listed[frame] = true
  end
  return { name = name, count = 0, waiting = {}, low = 1, order = order, next = 1, listed = listed, came = {} }
end

---Puts the frames that have come on their reel, as far as none before them is missing.
---@private
---@param reel atlasrun.WindowReel
---@param open boolean whether a missing frame may still come
function Window:wind(reel, open)
  while reel.order[reel.next] do
    local frame = reel.order[reel.next] --[[@as atlasrun.Frame]]
    local came = reel.came[frame]
    if came then
      reel.count = reel.count + 1
      reel[reel.count], reel.came[frame] = came.copy, nil
      if came.home == (reel.name or true) then
        self.places[frame], reel.waiting[reel.count] = { reel = reel, at = reel.count }, true
      end
    elseif open and reel.listed[frame] and not frame.data and self.clips.roster:holds(frame) then
      return
    end
    reel.order[reel.next], reel.listed[frame], reel.next = false, nil, reel.next + 1
  end
end

---Frames go by their clip's own order, which need not be the one that they come in.
---@param entries atlasrun.Waiting[]
function Window:admit(entries)
  for _, entry in ipairs(entries) do
    local frame = entry.frame
    -- A frame of several clips is worked on with the neighbours in its first.
    local came = { copy = frames.copy(frame, true), home = entry.chosen and (entry.clips[1] or true) }
    if not entry.clips[1] then
      local reel = new_reel(nil, { frame })
      reel.came[frame] = came
      self:wind(reel, false)
    end
    for _, name in ipairs(not frame.data and entry.clips or {}) do
      local reel = self.reels[name] or new_reel(name, assert(self.clips:get(name)).frames)
      reel.order[#reel.order + 1] = not reel.listed[frame] and frame or nil
      self.reels[name], reel.came[frame] = reel, came
    end
  end
end

---@param queue atlasrun.Queue
---@param supply atlasrun.Supply
---@return integer
function Window:ready(queue, supply)
  for name, reel in pairs(self.reels) do
    self:wind(reel, reel.order[reel.next] ~= nil and supply.is_open(name))
  end
  for index = queue.first, queue.last do
    local place = self.places[queue[index].frame]
    local reel = place and place.reel
    if queue[index].chosen and not place then
      return index - 1
    elseif reel and reel.name and place.at + self.reach > reel.count and supply.is_open(reel.name) then
      return index - 1
    end
  end
  return queue.last
end

---Hands over a frame's window, and lets go of what no later one needs.
---@param frame atlasrun.Frame
---@return atlasrun.Neighbours
---@return integer # its place in its clip, from 1
function Window:take(frame)
  local reel, at, near = self.places[frame].reel, self.places[frame].at, {}
  for offset = -self.reach, self.reach do
    near[offset] = reel[at + offset]
  end
  self.places[frame], reel.waiting[at] = nil, nil
  while reel.low <= reel.count and not reel.waiting[reel.low] do
    reel[reel.low - self.reach], reel.low = nil, reel.low + 1
  end
  return near, at
end

---@param supply atlasrun.Supply
function Window:tidy(supply)
  for name, reel in pairs(self.reels) do
    self.reels[name] = (next(reel.waiting) or supply.is_open(name)) and reel or nil
  end
end

return Window
