-- A pipeline's steps, flattened, given their final options and checked, before any file is opened.
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local order = require "atlasrun.engine.order"
local overrides = require "atlasrun.options.overrides"
local stage = require "atlasrun.engine.stage"

---@class atlasrun.Use: atlasrun.FaultContext one step at one place in a pipeline
---@field stage atlasrun.Stage
---@field options table with --set applied
---@field role string? the built-in stage that it is, or stands in for
---@field phase atlasrun.Phase
---@field open_ended boolean a script's own `run` stage, which may hold any other step
---@field index integer its place in the plan

---@class atlasrun.Plan
---@field steps atlasrun.Use[]
---@field job atlasrun.Job as yet without frames
local Plan = {}
Plan.__index = Plan

local plan = {}

---The first step that is, or stands in for, that stage.
---@param role string
---@return atlasrun.Use?
function Plan:find(role)
  for _, use in ipairs(self.steps) do
    if use.role == role then
      return use
    end
  end
end

---Whether a script's own stage, which may hold any step, stands between those places.
---@param first integer
---@param last integer?
---@return boolean
function Plan:is_open(first, last)
  for index = first, last or #self.steps do
    if self.steps[index].open_ended then
      return true
    end
  end
  return false
end

---Adds an output step at the end for the step that calls for it, unless the pipeline has one of that stage.
---@param step atlasrun.Step
---@param cause atlasrun.Use
function Plan:ensure(step, cause)
  if not self:find(step.stage.name) then
    step.where = cause.where
    local use = plan.use(step, self.job.name, "output")
    use.index, self.steps[#self.steps + 1] = #self.steps + 1, use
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
    if stage.is_step(entry) then
      steps[#steps + 1] = entry
    elseif stage.is_stage(entry) then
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

---@param step atlasrun.Step
---@param pipeline string
---@param phase atlasrun.Phase that of the place where it stands
---@return atlasrun.Use
function plan.use(step, pipeline, phase)
  local of = step.stage
  local given = overrides.apply(pipeline, of.name, of.options, step.given)
  local complete, values = pcall(stage.complete, of, given)
  if not complete then
    errors.raise_at(step.where, "%s", values)
  end
  return {
    name = of.name,
    where = step.where,
    custom = of.custom,
    stage = of,
    options = values,
    role = of.provides or not of.custom and of.name or nil,
    phase = of.phase or phase,
    open_ended = of.custom and of.run ~= nil,
    index = 0,
  }
end

---@param list table the pipeline's table
---@param job atlasrun.Job
---@return atlasrun.Plan
function plan.make(list, job)
  local steps = {}
  flatten(list, steps, 0)
  if #steps == 0 then
    errors.raise(
      "pipeline '%s' has no steps; start it with a source, such as atlas.video or atlas.images",
      job.name
    )
  end
  local self, phase = setmetatable({ steps = {}, job = job }, Plan), "pixels"
  for index, step in ipairs(steps) do
    local use = plan.use(step, job.name, phase)
    use.index, self.steps[index] = index, use
    phase = (use.phase == "layout" or use.phase == "output") and use.phase or phase
  end
  order.check(self.steps)
  for _, use in ipairs(self.steps) do
    local problem = use.stage.plan and use.stage.plan(use.options, self, use)
    if problem then
      errors.raise_at(use.where, "%s: %s", use.name, problem)
    end
  end
  local bleed = self:find "bleed" -- the steps before it must know what it will do
  job.edge = job.edge or bleed and not bleed.custom and bleed.options.edge or "clear"
  return self
end

return plan
