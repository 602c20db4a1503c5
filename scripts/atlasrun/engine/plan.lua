-- A pipeline's steps, flattened, given their final options and checked, before any file is opened.
local constraints = require "atlasrun.model.constraints"
local declaration = require "atlasrun.engine.declaration"
local diagnose = require "atlasrun.engine.diagnose"
local errors = require "atlasrun.util.errors"
local jobs = require "atlasrun.model.job"
local options = require "atlasrun.options"
local order = require "atlasrun.engine.order"
local overrides = require "atlasrun.options.overrides"
local unused_steps = require "atlasrun.engine.unused_steps"

---@class atlasrun.Use one step at one place in a pipeline
---@field name string its stage's
---@field where string? "FILE:LINE"
---@field step atlasrun.Step
---@field stage atlasrun.Stage
---@field options table with --set applied
---@field role string the stage that it stands in for, or else its own
---@field phase atlasrun.Phase
---@field index integer its place in the plan

---@class atlasrun.Plan
---@field steps atlasrun.Use[]
---@field job atlasrun.Job as yet without frames, but with all its constraints
---@field private firsts table<string|atlasrun.Stage, atlasrun.Use>
---@field private nesting atlasrun.Use[] the steps that may hold others
local Plan = {}
Plan.__index = Plan

local plan = {}

---The first step that is, or stands in for, the stage of that name. Given a stage itself, the first step of just
---that stage, whose options are therefore known.
---@param stage string|atlasrun.Stage|function
---@return atlasrun.Use?
function Plan:find(stage)
  return self.firsts[stage]
end

---Whether a stage that may hold any other step stands between those places.
---@param first integer
---@param last integer?
---@return boolean
function Plan:is_open(first, last)
  for _, use in ipairs(self.nesting) do
    if use.index >= first then
      return use.index <= (last or use.index)
    end
  end
  return false
end

---@package
---@param step atlasrun.Step
---@param phase atlasrun.Phase
---@param index integer? by default the end
---@return atlasrun.Use
function Plan:insert(step, phase, index)
  local use, stage = plan.use(step, self.job, phase), step.stage
  table.insert(self.steps, index or #self.steps + 1, use)
  for place = index or #self.steps, #self.steps do
    self.steps[place].index = place
  end
  self.nesting[#self.nesting + 1] = stage.nests and use or nil
  self.firsts[stage], self.firsts[use.role] = self.firsts[stage] or use, self.firsts[use.role] or use
  return use
end

---Adds a step for the one that calls for it, unless the pipeline has one of that stage: an output step at the end,
---and any other right after its cause.
---@param step atlasrun.Step
---@param cause atlasrun.Use
function Plan:ensure(step, cause)
  unused_steps.used(step)
  if not self:find(step.stage.name) then
    local phase = step.stage.phase or "output"
    local use = self:insert(step, phase, phase ~= "output" and cause.index + 1 or nil)
    use.where = cause.where
    constraints.add(
      jobs.parts(self.job).constraints,
      declaration.resolved(use.stage, "constraints", use.options) or {}
    )
  end
end

---@param list table
---@param steps atlasrun.Step[]
---@param depth integer
local function flatten(list, steps, depth)
  local last = 0
  for key in pairs(list) do
    if math.type(key) == "integer" then
      last = math.max(last, key)
    elseif depth > 0 then
      errors.raise(
        "a list of steps has the field '%s'; did you mean to put a stage's name before its braces?",
        key
      )
    end
  end
  for index = 1, last do
    local entry, after = list[index], steps[1] and "after " .. steps[#steps].stage.name or "at the start"
    if declaration.is_step(entry) then
      steps[#steps + 1] = entry
      unused_steps.used(entry)
    elseif declaration.is_stage(entry) then
      errors.raise("%s is a stage, not a step; did you mean %s {}?", entry.name, entry.name)
    elseif type(entry) == "table" and depth < 100 then
      flatten(entry, steps, depth + 1)
    elseif entry == nil then
      errors.raise("the step %s is nil; check its spelling, or write false or {} for no step", after)
    elseif entry ~= false then
      local remedy = type(entry) == "function" and "wrap it in atlas.stage"
        or "call a stage, as in atlas.trim {}"
      errors.raise("the entry %s is %s, not a step; %s", after, options.show(entry), remedy)
    end
  end
end

---Runs one of a stage's own functions, whose errors belong to its step.
---@param use { name: string?, where: string? }
---@param work function
---@param ... any
---@return any
local function on_behalf(use, work, ...)
  local done, outcome = errors.try(work, function(problem)
    return diagnose.explain(problem, use, on_behalf)
  end, ...)
  return not done and errors.throw(outcome) or outcome
end

---@param step atlasrun.Step
---@param job atlasrun.Job
---@param phase atlasrun.Phase that of the place where it stands
---@return atlasrun.Use
function plan.use(step, job, phase)
  local stage, parts = step.stage, jobs.parts(job)
  parts.on_use("--set " .. stage.name)
  unused_steps.used(step)
  local given = overrides.apply(parts.fields.name, stage.name, stage.options, step.given)
  return {
    name = stage.name,
    where = step.where,
    step = step,
    stage = stage,
    options = on_behalf({ where = step.where }, declaration.complete, stage, given),
    role = stage.provides or stage.name,
    phase = stage.phase or phase,
    index = 0,
  }
end

---A pixel step that the pipeline has not listed, and that --set does not reach.
---@param step atlasrun.Step
---@return atlasrun.Use
function plan.verbatim(step)
  local name = step.stage.name
  unused_steps.used(step)
  return {
    name = name,
    step = step,
    stage = step.stage,
    options = step.options,
    role = name,
    phase = "pixels",
    index = 0,
  }
end

---@param list table the pipeline's table
---@param job atlasrun.Job
---@param from_scratch boolean the job is new
---@return atlasrun.Plan
function plan.make(list, job, from_scratch)
  local steps, parts = {}, jobs.parts(job)
  flatten(declaration.is_step(list) and { list } or list, steps, 0)
  if from_scratch and #steps == 0 then
    errors.raise(
      "pipeline '%s' has no steps; start it with a source, such as atlas.video or atlas.images",
      job.name
    )
  end
  local self = setmetatable({ steps = {}, job = job, firsts = {}, nesting = {} }, Plan)
  local phase, wanted = parts.reference and "layout" or "pixels", {}
  for _, step in ipairs(steps) do
    local use = self:insert(step, phase)
    phase = (use.phase == "layout" or use.phase == "output") and use.phase or phase
    on_behalf(use, function()
      constraints.add(wanted, declaration.resolved(use.stage, "constraints", use.options) or {})
    end)
  end
  for name in pairs(wanted) do -- those that a fork has from its job stand only where its own steps say nothing
    parts.constraints[name] = name == "border" and parts.constraints.border or nil
  end
  constraints.add(parts.constraints, wanted)
  order.check(self.steps, from_scratch)
  for _, use in ipairs(self.steps) do
    local problem = use.stage.plan and on_behalf(use, use.stage.plan, use.options, self, use)
    if problem then
      errors.raise_at(use.where, "%s: %s", use.name, problem)
    end
  end
  return self
end

return plan
