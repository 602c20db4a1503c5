-- Runs a pipeline's steps for several resolutions: the sources and pixel steps once, and the rest for each.
local errors = require "atlasrun.util.errors"
local jobs = require "atlasrun.model.job"
local json = require "atlasrun.util.json"
local options = require "atlasrun.options"
local plan = require "atlasrun.engine.plan"
local registry = require "atlasrun.engine.registry"
local runner = require "atlasrun.engine.runner"

local resolutions = {}

local FACTOR = { name = "resolutions", type = "number", min = 0.01, max = 16 }

---@param list any[]
function resolutions.check(list)
  local seen = {}
  for _, factor in ipairs(list[1] ~= nil and list or { list }) do
    factor = options.convert("pipeline", FACTOR, factor)
    if seen[factor] then
      errors.raise("pipeline: 'resolutions' has %s twice; leave one out", json.number(factor))
    end
    seen[factor] = true
  end
end

---The steps before the layout, without the last ones if those have to follow any scaling.
---@param steps atlasrun.Use[]
---@return integer
local function count_shared(steps)
  local count = 0
  while steps[count + 1] and steps[count + 1].phase ~= "layout" and steps[count + 1].phase ~= "output" do
    count = count + 1
  end
  while count > 0 and steps[count].stage.follows_scale and not steps[count].stage.per_frame do
    count = count - 1
  end
  return count
end

---@param steps atlasrun.Use[]
---@param shared integer
---@param factor number
---@return atlasrun.Use[]
local function own_steps(steps, shared, factor)
  local own = {}
  if factor ~= 1 then
    own[1] = plan.verbatim(registry.rescale(factor))
    for index = 1, shared do
      own[#own + 1] = steps[index].stage.follows_scale and steps[index] or nil
    end
  end
  return table.move(steps, shared + 1, #steps, #own + 1, own)
end

---@param steps atlasrun.Use[]
---@param job atlasrun.Job a new one, which becomes that of the first resolution
---@param factors number[]
---@param run fun(steps: atlasrun.Use[], job: atlasrun.Job, factor: number) for each in turn
---@param cache atlasrun.Cache?
function resolutions.run(steps, job, factors, run, cache)
  local parts, shared, all = jobs.parts(job), count_shared(steps), { job }
  runner.run_plan(table.move(steps, 1, shared, 1, {}), job, not parts.log:is_silent(), cache)
  if parts.reference then
    errors.raise '`resolutions` scales the frames before the layout, which a stage has begun; give that stage phase = "layout"'
  end
  for index = 2, #factors do
    all[index] = jobs.copy(parts, true)
  end
  local name = job.name
  for index, factor in ipairs(factors) do
    local own, fields = own_steps(steps, shared, factor), jobs.parts(all[index]).fields
    fields.name = factor == 1 and name or ("%s@%sx"):format(name, json.number(factor))
    fields.resolution = factor ~= 1 and factor or nil
    jobs.parts(all[index]).log:retitle(fields.name)
    run(own, all[index], factor)
    all[index] = nil
  end
end

return resolutions
