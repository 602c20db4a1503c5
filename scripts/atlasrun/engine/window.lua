-- Holds frames back from a stage with a window until their later neighbours have come, and keeps copies of the
-- frames as they came for as long as a window can reach them. A copy costs nothing until the frame is changed.
local frames = require "atlasrun.model.frame"

---@class atlasrun.WindowReel a clip's frames as they came, from 1 to `count`
---@field [integer] atlasrun.Frame?
---@field name string?
---@field count integer
---@field waiting table<integer, true> the places of those that the step has yet to work on
---@field low integer no place below it waits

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

---@private
---@param reel atlasrun.WindowReel
---@param frame atlasrun.Frame
---@param copy atlasrun.Frame
---@param chosen boolean?
function Window:extend(reel, frame, copy, chosen)
  reel.count = reel.count + 1
  reel[reel.count] = copy
  if chosen and self.clips:home(frame) == reel.name then
    self.places[frame], reel.waiting[reel.count] = { reel = reel, at = reel.count }, true
  end
end

---Frames that were there before the step began come at once, and go by their clip's own order.
---@param entries atlasrun.Held[]
function Window:admit(entries)
  local arrivals, copies, chosen = {}, {}, {}
  for _, entry in ipairs(entries) do
    local frame = entry.frame
    copies[frame], chosen[frame] = frames.copy(frame, true), entry.chosen
    if not entry.clips[1] then
      self:extend({ count = 0, waiting = {}, low = 1 }, frame, copies[frame], entry.chosen)
    end
    for _, name in ipairs(not frame.data and entry.clips or {}) do
      arrivals[name] = arrivals[name] or {}
      table.insert(arrivals[name], frame)
    end
  end
  for name, list in pairs(arrivals) do
    local seen, order = {}, not self.reels[name] and assert(self.clips:get(name)).frames or list
    self.reels[name] = self.reels[name] or { name = name, count = 0, waiting = {}, low = 1 }
    for _, frame in ipairs(order) do
      if copies[frame] and not seen[frame] and not frame.data then
        seen[frame] = true
        self:extend(self.reels[name], frame, copies[frame], chosen[frame])
      end
    end
  end
end

---@param queue atlasrun.Queue
---@param supply atlasrun.Supply
---@return integer
function Window:ready(queue, supply)
  for index = queue.first, queue.last do
    local place = self.places[queue[index].frame]
    local reel = place and place.reel
    if reel and reel.name and place.at + self.reach > reel.count and supply.is_open(reel.name) then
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
