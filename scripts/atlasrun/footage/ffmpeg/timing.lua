-- When a video's frames start and how long they last, in seconds.
local timing = {}

---@class atlasrun.footage.Clock
---@field tick number the unit of the file's times
---@field period number what a frame lasts at the file's nominal rate
---@field steady boolean every frame so far has lasted that long
local Clock = {}
Clock.__index = Clock

---@param tick number
---@param rate number?
---@return atlasrun.footage.Clock
function timing.clock(tick, rate)
  return setmetatable({ tick = tick, period = 1 / (rate or 25), steady = true }, Clock)
end

---Matroska counts whole milliseconds, so its 24 frames a second last 42, 41 and 42. This gives 41.667.
---@param measured number
---@return number
function Clock:duration(measured)
  local rounding = math.min(self.tick * 0.99, 0.002)
  if measured <= 0 or math.abs(measured - self.period) <= rounding then
    return self.period
  end
  self.steady = false
  return measured
end

---@param container atlasrun.Container
---@param packets atlasrun.footage.Packet[]
---@param start number the last frame's
---@return number
function Clock:last_duration(container, packets, start)
  local stored = 0
  for _, packet in ipairs(packets) do
    stored = math.abs(packet.time - start) < self.tick / 2 and math.max(packet.duration, stored) or stored
  end
  -- A cut between frames leaves the track a fraction of a frame off, which says nothing of the last one.
  local left = container.ending and container.ending - start or 0
  local telling = left > 0.002 and math.abs(left - stored) > 0.002
  if telling and (not self.steady or left > 2 * self.period - 0.002) then
    return self:duration(left)
  end
  -- Some muxers close a steady video with a token tick.
  return self:duration(self.steady and stored < self.period / 2 and self.period or stored)
end

---@param container atlasrun.Container
---@param packets atlasrun.footage.Packet[] all of the video's
---@param clock atlasrun.footage.Clock a new one
---@return atlasrun.footage.Extent
function timing.extent(container, packets, clock)
  local times = {}
  for index, packet in ipairs(packets) do
    times[index] = packet.time
  end
  table.sort(times)
  local frames, shortest = 1, clock.period
  for index = 2, #times do
    local gap = times[index] - times[index - 1]
    if gap > math.min(0.0015, clock.period / 2) then -- VP8's hidden frames share the time of the next
      frames, shortest = frames + 1, math.min(shortest, clock:duration(gap))
    end
  end
  local duration = times[#times] - times[1] + clock:last_duration(container, packets, times[#times])
  return {
    frames = frames,
    duration = clock.steady and frames * clock.period or duration,
    shortest = shortest,
  }
end

return timing
