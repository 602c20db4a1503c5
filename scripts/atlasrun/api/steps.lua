-- A stage, called with options, checks them and returns a step; a step, called with a job, runs.
local declaration = require "atlasrun.engine.declaration"
local diagnose = require "atlasrun.engine.diagnose"
local errors = require "atlasrun.util.errors"
local jobs = require "atlasrun.model.job"
local options = require "atlasrun.options"
local runner = require "atlasrun.engine.runner"
local unset_names = require "atlasrun.context.unset_names"
local unused_steps = require "atlasrun.engine.unused_steps"

---@param stage atlasrun.Stage
---@param given any
---@param more any
---@return atlasrun.Step
local function make_step(stage, given, more)
  local name = stage.name
  if jobs.is_job(given) or jobs.is_job(more) then
    errors.raise("%s takes its options first, and then the job: write %s {} (job)", name, name)
  elseif given == package.loaded.atlasrun and given then
    errors.raise("write atlas.%s with a dot, not a colon", name)
  elseif more ~= nil then
    errors.raise("%s takes one table; put all its options in one pair of braces", name)
  end
  given = type(given) == "table" and given or { given }
  unset_names.check(name, stage.options, given)
  local values = options.read(name, stage.options, given)
  local step =
    { stage = stage, given = values, options = declaration.complete(stage, values), where = errors.where() }
  return setmetatable(step, declaration.Step)
end

---@param stage atlasrun.Stage
---@param given any
---@param more any
---@return atlasrun.Step
function declaration.Stage.__call(stage, given, more)
  -- A number is let pass, as string.gsub returns one after the path that it has made.
  local made, step =
    errors.try(make_step, diagnose.explain, stage, given, type(more) ~= "number" and more or nil)
  unused_steps.made(
    made and step or errors.throw(step),
    select(2, errors.where()),
    debug.getinfo(1, "n").name
  )
  return step
end

---@param step atlasrun.Step
---@param job any
---@return atlasrun.Job
function declaration.Step.__call(step, job)
  if not jobs.is_job(job) then
    errors.raise(
      "a %s step runs on a job, not on %s; is a comma missing after it?",
      step.stage.name,
      options.show(job)
    )
  end
  runner.run_step(step, job)
  return job
end
