-- Sources and frame steps that stand together. The frames there already, and then each source's, go through the
-- frame steps after them: the same result as one step at a time, in the same order for each step.
local FrameStep = require "atlasrun.engine.frame_step"
local Supplies = require "atlasrun.engine.supplies"
local names = require "atlasrun.model.names"
local sorted = require "atlasrun.util.sorted"

---@class atlasrun.Flow
---@field steps table<number, atlasrun.FrameStep> by their places among the sources
---@field supplies atlasrun.Supplies
---@field private roster atlasrun.Roster
---@field private general number[] the places of the steps that every frame stops at
---@field private keyed table<string, integer[]> those of the others, by the keys of their patterns
---@field private busy number[] those of the steps that hold frames
---@field private last_shrinker integer
local Flow = {}
Flow.__index = Flow

---@private
---@param place integer
function Flow:file(place)
  local keys = {}
  for index, pattern in ipairs(self.steps[place].patterns or {}) do
    keys[index] = names.key_of(pattern)
    if not keys[index] then
      return table.insert(self.general, place)
    end
  end
  self.general[#self.general + 1] = not keys[1] and place or nil
  for _, key in ipairs(keys) do
    self.keyed[key] = self.keyed[key] or {}
    sorted.set(self.keyed[key], place, true)
  end
end

---@param runs atlasrun.StepRun[]
---@return atlasrun.Flow
function Flow.new(runs)
  local self =
    { steps = {}, general = {}, keyed = {}, busy = {}, last_shrinker = 0, roster = runs[1].parts.roster }
  setmetatable(self, Flow)
  for place, run in ipairs(runs) do
    if run.use.stage.per_frame then
      self.steps[place] = FrameStep.new(run)
      self:file(place)
      local stage = run.use.stage
      self.last_shrinker = (stage.frame or stage.clip or stage.needs_clip) and place or self.last_shrinker
    end
  end
  self.supplies = Supplies.new(runs, self.steps, self.busy)
  return self
end

---Puts something that acts as a step does right after a place, or takes it out again.
---@param place integer
---@param tap { pass: function, is_busy: function, hold: boolean?, held: table<string, integer>? }?
function Flow:tap(place, tap)
  self.steps[place + 0.5] = tap --[[@as atlasrun.FrameStep]]
  sorted.set(self.general, place + 0.5, tap ~= nil)
end

---@param place integer
---@return boolean # whether a step after it can make frames smaller, as a native one and a plain `batch` cannot
function Flow:may_shrink(place)
  return place < self.last_shrinker
end

---With a step for each clip, a look at every frame by every step would take quadratic time.
---@private
---@param list atlasrun.Frame[]
---@return integer[] # the places of the steps whose patterns may match some of the frames, sorted
---@return table<integer, atlasrun.Frame[]> # those frames
function Flow:route(list)
  local places, wanted = {}, {}
  for _, frame in ipairs(next(self.keyed) and list or {}) do
    for _, key in ipairs(names.keys(frame.name)) do
      for _, place in ipairs(self.keyed[key] or {}) do
        local found = wanted[place] or {}
        places[#places + 1], wanted[place] = not found[1] and place or nil, found
        found[#found + 1] = found[#found] ~= frame and frame or nil
      end
    end
  end
  table.sort(places)
  return places, wanted
end

---@private
---@param list atlasrun.Frame[]
---@param mark integer
---@return atlasrun.Frame[] # without those that a step has removed, and with those that it has added
function Flow:survivors(list, mark)
  local kept, added = {}, self.roster:added_since(mark)
  for _, frame in ipairs(list) do
    kept[#kept + 1] = self.roster:holds(frame) and frame or nil
  end
  return table.move(added, 1, #added, #kept + 1, kept)
end

---Takes frames through the steps after a place. With none, it only moves on what need not wait any longer.
---@param list atlasrun.Frame[]
---@param place number
---@return atlasrun.Frame[] # what has come through
function Flow:send(list, place)
  local keyed, wanted = self:route(list)
  while true do
    place = math.min(
      list[1] and sorted.after(self.general, place) or math.maxinteger,
      sorted.after(keyed, place) or math.maxinteger,
      sorted.after(self.busy, place) or math.maxinteger
    )
    local step, version, mark = self.steps[place], self.roster.version, self.roster.added
    if not step then
      return list
    end
    local passed = step:pass(not step.hold and wanted[place] or list, self.supplies:at(place))
    if step.hold or self.roster.version ~= version then
      sorted.set(self.busy, place, step:is_busy())
      list = self:survivors(step.hold and passed or list, mark)
      keyed, wanted = self:route(list)
    end
  end
end

return Flow
