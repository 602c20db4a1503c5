-- When a clip has ended, for each step of a flow: when no source before the step can add to it any more, and no
-- step before it still holds some of its frames.
local errors = require "atlasrun.util.errors"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"
local sorted = require "atlasrun.util.sorted"

---@class atlasrun.Supplies
---@field private steps table<integer, atlasrun.FrameStep>
---@field private busy integer[]
---@field private clips atlasrun.Clips
---@field private sources integer[] their places
---@field private claims table<string, integer[]> those of the sources that have said that they may add to a clip
---@field private unknown integer[] those of the sources that have not said
---@field private asked table<integer, true>
---@field private supplied table<string, true>? the clips that came from a source, if any step cares
---@field private current integer the place of the source that runs, or has run last
---@field running boolean?
---@field private ended table<string, true> by the source that runs
---@field even table<string, string|true> likewise: the size of their cells, once that is known
local Supplies = {}
Supplies.__index = Supplies

---@private
---@param run atlasrun.StepRun
---@param place integer
function Supplies:ask(run, place)
  if self.asked[place] then
    return
  end
  self.asked[place] = true
  local adds_to = run.use.stage.adds_to
  sorted.set(self.unknown, place, not adds_to)
  run:guard(function()
    local list = adds_to and adds_to(run.use.options, run.job) or {}
    for _, name in ipairs(options.convert("adds_to", { name = "its result", type = "list" }, list)) do
      name = names.checked("clip", name)
      self.claims[name] = self.claims[name] or {}
      sorted.set(self.claims[name], place, true)
    end
  end)
end

---@param runs atlasrun.StepRun[]
---@param steps table<integer, atlasrun.FrameStep>
---@param busy integer[] kept up to date by the flow
---@return atlasrun.Supplies
function Supplies.new(runs, steps, busy)
  local self =
    { steps = steps, busy = busy, clips = runs[1].parts.clips, sources = {}, claims = {}, unknown = {} }
  self.current, self.ended, self.even, self.asked = 0, {}, {}, {}
  setmetatable(self, Supplies)
  local last_hold = 0
  for place in ipairs(runs) do
    last_hold = steps[place] and steps[place].hold and place or last_hold
  end
  for place = 1, last_hold do
    self.sources[#self.sources + 1] = not steps[place] and place or nil
    if not steps[place] and (place > 1 or runs[1].parts.roster.list[1]) then -- no frame waits for the first
      self:ask(runs[place], place)
    end
  end
  self.supplied = last_hold > 0 and {} or nil
  return self
end

---Whether the sources up to a place are known to have no clip in common.
---@param runs atlasrun.StepRun[]
---@param last integer
---@return boolean
function Supplies:are_apart(runs, last)
  for place = 1, last do
    if not self.steps[place] then
      self:ask(runs[place], place)
    end
  end
  for _, places in pairs(self.claims) do
    if (places[2] or math.huge) <= last then
      return false
    end
  end
  return (self.unknown[1] or math.huge) > last
end

---@param place integer a source's
---@param running boolean
function Supplies:set_source(place, running)
  self.current, self.running, self.ended, self.even = place, running, {}, {}
end

---@param list atlasrun.Frame[] from the source that runs, or from before the first
function Supplies:note_supplied(list)
  for _, frame in ipairs(list) do
    local size = tostring(frame.image)
    for _, name in
      ipairs((self.supplied or next(self.even) or next(self.ended)) and self.clips:of(frame) or {})
    do
      self.even[name] = (self.even[name] == true or self.even[name] == size) and size or nil
      if self.ended[name] then
        errors.raise(
          "%s joins clip '%s' after the frame that was to be its `last`; mark only the last",
          frame.name,
          name
        )
      elseif self.supplied then
        self.supplied[name] = true
      end
    end
  end
end

---@param name string
function Supplies:end_clip(name)
  self.ended[name] = true
end

---@param name string
function Supplies:promise_even(name)
  self.even[name] = self.even[name] or not self.clips.named[name] or nil
end

---@private
---@param name string
---@param after integer
---@param before integer
---@return boolean # whether a source between those places may add to the clip
function Supplies:is_claimed(name, after, before)
  return (sorted.after(self.unknown, after) or before) < before
    or (sorted.after(self.claims[name] or {}, after) or before) < before
end

---@param place number a step's
---@return atlasrun.Supply
function Supplies:at(place)
  local function is_open(name)
    for _, other in ipairs(self.busy) do
      if other < place and (self.steps[other].held[name] or not assert(self.supplied)[name]) then
        return true
      end
    end
    local running = self.running and self.current < place
    if not assert(self.supplied)[name] then -- a frame step makes it, from whatever frames are still to come
      return running or (sorted.after(self.sources, self.current) or place) < place
    end
    local mine = self.current == 1 or self:is_claimed(name, self.current - 1, self.current + 1)
    return running and mine and not self.ended[name] or self:is_claimed(name, self.current, place)
  end
  local function even_size(name)
    return not self:is_claimed(name, self.current, place) and self.even[name] or nil
  end
  return { is_open = is_open, even_size = even_size }
end

return Supplies
