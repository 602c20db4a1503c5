-- Where a flow begins with sources that have no clip in common, and with steps that treat each on its own, every
-- source has a lane: its frames have left those steps before the next source starts, and the steps start afresh.
-- That is so with a cache and without, so one lane can come from the cache while the others run.
local Log = require "atlasrun.model.log"
local stream = require "atlasrun.engine.stream"

---@class atlasrun.Lane
---@field flow atlasrun.Flow
---@field runs atlasrun.StepRun[] all of the flow's
---@field places integer[] the source's, and then those of the steps
---@field run fun(): boolean runs it, and returns whether all its frames came out
---@field resumed { place: integer, source: function }? stands in for the source, and for the steps up to that place
---@field on_supply? fun(specs: atlasrun.FrameSpec[], frames: atlasrun.Frame[], clips: table?)

---@class atlasrun.Lanes
---@field private runs atlasrun.StepRun[]
---@field private flow atlasrun.Flow
---@field private last integer the last place that is in a lane
local Lanes = {}
Lanes.__index = Lanes

-- Every lane costs a little for each of its steps, so a flow with thousands of both has none.
local MOST_STOPS = 4000

---A Lua stage has no state that could start afresh, so it is up to the cache to find out what it depends on.
---@param runs atlasrun.StepRun[]
---@param flow atlasrun.Flow
---@return integer
local function find_last(runs, flow)
  local sources, steps = 0, 0
  for place, run in ipairs(runs) do
    local stage, step = run.use.stage, flow.steps[place]
    if not (stage.independent or step and not stage.native) or step and step.studies then
      break
    end
    sources, steps = sources + (step and 0 or 1), steps + (step and 1 or 0)
  end
  local last = sources + steps
  local apart = sources * (steps + 1) <= MOST_STOPS
    and (sources < 2 or steps == 0 or flow.supplies:are_apart(runs, last))
  return apart and last or 0
end

---@param runs atlasrun.StepRun[]
---@param flow atlasrun.Flow
---@return atlasrun.Lanes
function Lanes.new(runs, flow)
  local parts = runs[1].parts
  local from_scratch = runs[2] and not parts.roster.list[1] and not parts.log.line
  return setmetatable({ runs = runs, flow = flow, last = from_scratch and find_last(runs, flow) or 0 }, Lanes)
end

---@private
---@param lane atlasrun.Lane
---@return boolean
function Lanes:run_lane(lane)
  stream.run(self.runs[lane.places[1]], self.flow, lane.places[1], lane)
  for index = 2, #lane.places do
    local step = self.flow.steps[lane.places[index]]
    if step:is_busy() then -- it waits for a clip that a Lua stage makes from all sources
      self.last = 0
      return false
    end
    step.run:guard(function()
      step.run:close_native()
    end)
  end
  return true
end

---Runs a source, with a part of its own in each step's line.
---@param source integer its place
---@param cache atlasrun.Cache?
function Lanes:run(source, cache)
  if source > self.last then
    return stream.run(self.runs[source], self.flow, source)
  end
  local lane = { flow = self.flow, runs = self.runs, places = {} }
  for place = source, self.last do
    local run = (place == source or self.flow.steps[place]) and self.runs[place]
    if run then
      lane.places[#lane.places + 1], run.line = place, Log.part_of(run.line)
    end
  end
  function lane.run()
    return self:run_lane(lane)
  end
  if cache then
    cache:lane(lane)
  else
    lane.run()
  end
  for _, place in ipairs(lane.places) do
    local run = self.runs[place]
    run.parts.log:absorb(run.line.whole, run.line)
    run.line = run.line.whole
  end
end

return Lanes
