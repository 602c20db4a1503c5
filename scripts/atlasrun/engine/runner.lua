-- Runs steps on a job.
local Flow = require "atlasrun.engine.flow"
local Lanes = require "atlasrun.engine.lanes"
local StepRun = require "atlasrun.engine.step_run"
local jobs = require "atlasrun.model.job"
local ledger = require "atlasrun.engine.ledger"
local plan = require "atlasrun.engine.plan"
local progress = require "atlasrun.context.progress"

---What can stand in for work that an earlier run has done.
---@class atlasrun.Cache
---@field group fun(self: atlasrun.Cache, runs: atlasrun.StepRun[], work: fun()) for steps that run together
---@field lane fun(self: atlasrun.Cache, lane: atlasrun.Lane) for a lane among them

local runner = {}

---@param use atlasrun.Use?
---@return boolean?
local function streams(use)
  return use
    and (
      use.stage.source ~= nil or use.stage.per_frame and (use.phase == "pixels" or use.phase == "anywhere")
    )
end

---@param runs atlasrun.StepRun[] one frame step, or a source and the steps that stream with it
---@param cache atlasrun.Cache?
local function run_flow(runs, cache)
  local flow, present = Flow.new(runs), {}
  local first, lanes = flow.steps[1], Lanes.new(runs, flow)
  if first or next(flow.steps) then
    runs[1]:guard(function()
      present = runs[1].parts.roster:find(first and first.patterns)
      runs[1].parts.clips:refresh()
    end)
    flow.supplies:note_supplied(present)
    flow:send(present, 0)
  end
  for place in ipairs(runs) do
    if not flow.steps[place] then
      lanes:run(place, cache)
    end
  end
  for place, run in ipairs(runs) do
    (flow.steps[place] or run):finish()
  end
end

---@param job atlasrun.Job
---@param uses atlasrun.Use[]
---@param cache atlasrun.Cache?
local function run_group(job, uses, cache)
  local runs = {}
  for index, use in ipairs(uses) do
    runs[index] = StepRun.open(use, job)
  end
  local function work()
    if uses[1].stage.source or uses[1].stage.per_frame then
      return run_flow(runs, cache)
    end
    runs[1]:run_whole()
    runs[1]:finish()
  end
  if cache then
    return cache:group(runs, work)
  end
  work()
end

---@param steps atlasrun.Use[]
---@param job atlasrun.Job
---@param shown boolean whether its progress is
---@param cache atlasrun.Cache?
function runner.run_plan(steps, job, shown, cache)
  local first = 1
  while steps[first] do
    local last, names = first, { steps[first].name }
    while steps[first].stage.source and streams(steps[last + 1]) do
      last = last + 1
      names[#names + 1] = steps[last].name
    end
    if shown then
      progress.begin(job.name, table.concat(names, ", "), first, last, #steps)
    end
    run_group(job, table.move(steps, first, last, 1, {}), cache)
    first = last + 1
  end
end

---Runs one step: inside another, or on a job whose pipeline has ended.
---@param step atlasrun.Step
---@param job atlasrun.Job
function runner.run_step(step, job)
  local parts = jobs.parts(job)
  ledger.reopen(job)
  parts.fields.stats = nil
  run_group(job, { plan.use(step, job, parts.reference and "layout" or "pixels") })
end

return runner
