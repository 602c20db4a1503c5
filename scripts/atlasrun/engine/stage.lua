-- Stages and steps. A stage, called with options, checks them and returns a step; a step, called with a job,
-- runs. Native stages, built-in Lua stages and a script's own all come through `define`.
local catalog = require "atlasrun.stages"
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local order = require "atlasrun.engine.order"
local suggest = require "atlasrun.util.suggest"

---@alias atlasrun.Phase "source"|"pixels"|"layout"|"output"|"anywhere"

---@class atlasrun.StageDeclaration
---@field name string
---@field summary string? one line, for help
---@field phase atlasrun.Phase? by default that of the place where its step stands
---@field provides string? the built-in stage that it stands in for
---@field options table<string, atlasrun.Option>|atlasrun.Option[]|nil
---@field check? fun(options: table): string? what is wrong with the options as a whole, if anything
---@field plan? fun(options: table, plan: atlasrun.Plan, use: atlasrun.Use): string? likewise, among the other steps
---@field frame? fun(frame: atlasrun.Frame, options: table, job: atlasrun.Job): any
---@field batch? fun(frames: atlasrun.Frame[], options: table, job: atlasrun.Job) reads frames, data frames too
---@field run? fun(job: atlasrun.Job, options: table, native: fun(job: table?): atlasrun.NativeResults)
---@field source? fun(job: atlasrun.Job, options: table, stream: atlasrun.Stream)

---@class atlasrun.Stage: atlasrun.StageDeclaration
---@field options atlasrun.Option[]
---@field per_frame boolean
---@field custom boolean whether a script defined it
---@field native atlasrun.NativeStage?
---@overload fun(options: table?): atlasrun.Step

---@class atlasrun.Step
---@field stage atlasrun.Stage
---@field given table the options that the script gave
---@field options table the same, with the defaults
---@field where string? "FILE:LINE"
---@overload fun(job: atlasrun.Job): atlasrun.Job

local stage = {}

local FIELDS =
  { "name", "summary", "phase", "provides", "options", "check", "plan", "frame", "batch", "run", "source" }
local PHASE =
  { name = "phase", type = "choice", choices = { "source", "pixels", "layout", "output", "anywhere" } }
local ONLY = { name = "only", type = "glob", help = "work only on the frames whose names match" }

local Stage, Step = { __name = "atlasrun.stage" }, { __name = "atlasrun.step" }

---@param value any
---@return boolean
function stage.is_stage(value)
  return getmetatable(value) == Stage
end

---@param value any
---@return boolean
function stage.is_step(value)
  return getmetatable(value) == Step
end

---The given options with the defaults filled in, checked as a whole.
---@param self atlasrun.Stage
---@param given table
---@return table
function stage.complete(self, given)
  local values = options.complete(self.name, self.options, given)
  local problem = self.check and self.check(values)
  if problem then
    errors.raise("%s: %s", self.name, problem)
  end
  return values
end

---@param self atlasrun.Stage
---@param given any
---@return atlasrun.Step
function Stage.__call(self, given)
  local where = errors.where()
  local read, step = xpcall(function()
    if require("atlasrun.model.job").is_job(given) then
      errors.raise("%s takes its options first, and then the job: write %s {} (job)", self.name, self.name)
    elseif given == package.loaded.atlasrun then
      errors.raise("write atlas.%s with a dot, not a colon", self.name)
    end
    local values = options.read(self.name, self.options, type(given) == "table" and given or { given })
    return { stage = self, given = values, options = stage.complete(self, values), where = where }
  end, errors.explain)
  return read and setmetatable(step, Step) or error(step, 0)
end

---@param self atlasrun.Step
---@param job any
---@return atlasrun.Job
function Step.__call(self, job)
  if not require("atlasrun.model.job").is_job(job) then
    errors.raise(
      "a %s step runs on a job, not on %s; is a comma missing after it?",
      self.stage.name,
      options.show(job)
    )
  end
  require("atlasrun.engine.runner").run_step(self, job)
  return job
end

---@param declaration table
---@param label string
---@param native table?
local function check_work(declaration, label, native)
  local kinds = 0
  for _, field in ipairs { "frame", "batch", "run", "source", "check", "plan" } do
    if declaration[field] ~= nil and type(declaration[field]) ~= "function" then
      errors.raise("%s: '%s' must be a function, not %s", label, field, options.show(declaration[field]))
    elseif declaration[field] and field ~= "check" and field ~= "plan" then
      kinds = kinds + 1
    end
  end
  if kinds > 1 or kinds == 0 and not native then
    errors.raise("%s needs either frame = function(frame, options) or run = function(job, options)", label)
  end
end

---@param declaration table
---@param label string
---@return atlasrun.Phase?
local function phase_of(declaration, label)
  local phase = declaration.phase and options.convert(label, PHASE, declaration.phase)
  local provides = declaration.provides
  if provides == nil then
    return phase or declaration.source and "source" or nil
  end
  local original = catalog.find(provides)
  if not original then
    local hint = suggest.hint(provides, catalog.names(), "stages")
    return errors.raise("%s provides %s, which is no built-in stage; %s", label, options.show(provides), hint)
  elseif phase and order.rank(provides) and phase ~= original.phase then
    errors.raise(
      "%s provides %s, whose phase is %s, not %s; leave `phase` out",
      label,
      provides,
      original.phase,
      phase
    )
  end
  return phase or original.phase
end

---@param declaration atlasrun.StageDeclaration
---@param built_in { native: atlasrun.NativeStage? }? nil for a script's own
---@return atlasrun.Stage
function stage.define(declaration, built_in)
  if type(declaration) ~= "table" or type(declaration.name) ~= "string" or declaration.name == "" then
    errors.raise 'a stage needs a name, as in: atlas.stage { name = "ghost", frame = function(frame) ... end }'
  end
  local label = ("stage '%s'"):format(declaration.name)
  local native = built_in and built_in.native
  options.check_fields(label, declaration, FIELDS)
  check_work(declaration, label, native)
  local self = { native = native, custom = not built_in }
  for _, field in ipairs(FIELDS) do
    self[field] = declaration[field]
  end
  self.phase = phase_of(declaration, label)
  self.options = options.declare(label, declaration.options)
  self.per_frame = self.frame ~= nil
    or self.batch ~= nil
    or native ~= nil and native.per_frame and not self.run
  local has_only = false
  for _, option in ipairs(self.options) do
    has_only = has_only or option.name == "only"
    if self.per_frame and option.name == "only" and option.type ~= "glob" and option.type ~= "string" then
      errors.raise(
        "%s has an option 'only', which every frame stage takes as a pattern of names; rename it",
        label
      )
    end
  end
  if self.per_frame and not has_only then
    table.insert(self.options, ONLY)
  end
  if self.custom then
    catalog.custom[self.name] = true
  end
  return setmetatable(self, Stage)
end

return stage
