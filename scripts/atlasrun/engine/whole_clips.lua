-- Holds frames back from a stage that needs whole clips until those have ended. Clips that share a frame go
-- together. A stage that needs only their sizes need not wait for a clip whose cells are all of one size.
local errors = require "atlasrun.util.errors"

---@class atlasrun.WholeClips: atlasrun.Hold
---@field private need atlasrun.Need
---@field private inked table<string, integer> each clip's frames with ink, until they are enough
---@field private starts table<string, integer> the place in the queue at which they were
---@field private sizes table<string, string|false> of each clip's cells so far; false if they differ
---@field private lasts table<string, integer> each clip's last place in the queue
---@field private passed table<string, "whole"|"in parts">
local WholeClips = {}
WholeClips.__index = WholeClips

---@param need atlasrun.Need
---@return atlasrun.WholeClips
function WholeClips.new(need)
  return setmetatable(
    { need = need, inked = {}, starts = {}, sizes = {}, lasts = {}, passed = {} },
    WholeClips
  )
end

---@param entries atlasrun.Waiting[]
function WholeClips:admit(entries)
  for _, entry in ipairs(entries) do
    local size = tostring(entry.frame.image)
    for _, name in ipairs(entry.chosen and entry.clips or {}) do
      if self.passed[name] == "whole" and not self.need.sizes_only then
        local text = "%s joins clip '%s' after this step has had the whole of it; add it in a `run` stage"
        errors.raise(text, entry.frame.name, name)
      end
      if
        self.need.enough
        and not self.starts[name]
        and not entry.frame.data
        and entry.frame.image:ink_box()
      then
        self.inked[name] = (self.inked[name] or 0) + 1
        self.starts[name] = self.inked[name] == self.need.enough and entry.index or nil
      end
      self.lasts[name] = entry.index
      self.sizes[name] = (self.sizes[name] == nil or self.sizes[name] == size) and size
    end
  end
end

---@private
---@param name string
---@param supply atlasrun.Supply
---@return "whole"|"in parts"|nil # how the clip can go on now
function WholeClips:way_for(name, supply)
  if not supply.is_open(name) then
    return "whole"
  end
  local even = self.passed[name] or self.sizes[name] and self.sizes[name] == supply.even_size(name)
  return (self.starts[name] or self.need.sizes_only and even) and "in parts" or nil
end

---@param queue atlasrun.Queue
---@param supply atlasrun.Supply
---@return integer
function WholeClips:ready(queue, supply)
  local ready, reach, ways, met = queue.first - 1, 0, {}, {}
  for index = queue.first, queue.last do
    for _, name in ipairs(queue[index].chosen and queue[index].clips or {}) do
      if not ways[name] then
        ways[name], met[#met + 1] = self:way_for(name, supply), name
      end
      if not ways[name] then
        return ready
      end
      reach = math.max(reach, ways[name] == "whole" and self.lasts[name] or self.starts[name] or 0)
    end
    if index >= reach then
      ready = index
      for at = #met, 1, -1 do
        self.passed[met[at]], met[at] = ways[met[at]], nil
      end
    end
  end
  return ready
end

return WholeClips
