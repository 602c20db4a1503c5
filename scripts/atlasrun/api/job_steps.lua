-- A job's methods for the steps that run on it.
local jobs = require "atlasrun.model.job"
local options = require "atlasrun.options"
local plan = require "atlasrun.engine.plan"
local runner = require "atlasrun.engine.runner"

---@class atlasrun.Job
local Job = jobs.methods

---A copy of the job for a trial, on which the steps are planned anew and run. It writes and prints nothing, and its
---images cost nothing until they are changed.
---@param steps table? a list, as a pipeline's
---@return atlasrun.Job
function Job:fork(steps)
  local fork = jobs.copy(jobs.parts(self, "fork"))
  local list = options.convert("job:fork", { name = "steps", type = "table" }, steps or {})
  runner.run_plan(plan.make(list, fork, false).steps, fork, false)
  return fork
end

---@param stage string
---@return boolean # whether a step of that stage, or of one that stands in for it, has run
function Job:has_run(stage)
  return jobs.parts(self, "has_run").done[stage] or false
end
