-- What a stage declares, checked. Native stages, built-in Lua stages and a script's own are all declared alike,
-- and the engine knows nothing else about them.
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local registry = require "atlasrun.engine.registry"
local suggest = require "atlasrun.util.suggest"

---@alias atlasrun.Phase "source"|"pixels"|"layout"|"output"|"anywhere"

---@alias atlasrun.Neighbours table<integer, atlasrun.Frame> by offset; 0 is the frame itself

---@class atlasrun.StageDeclaration
---@field name string
---@field summary string? one line, for help
---@field options table<string, atlasrun.Option>|atlasrun.Option[]|function|nil a function gives them anew at each use
---@field frame? fun(frame: atlasrun.Frame, options: table, job: atlasrun.Job, near: atlasrun.Neighbours): any
---@field window? integer|fun(options: table): integer how many neighbours `frame` gets on each side
---@field clip? fun(frames: atlasrun.Frame[], options: table, job: atlasrun.Job, name: string?)
---@field batch? fun(frames: atlasrun.Frame[], options: table, job: atlasrun.Job, state: table) several at a time, data frames too
---@field finish? fun(options: table, job: atlasrun.Job, state: table) after the last `batch`; `state` is the step's own
---@field needs_clip? boolean|"sizes"|fun(options: table): boolean|"sizes" a batch holds whole clips; or all their sizes
---@field enough? integer|fun(options: table): integer? so many frames with ink will do for a whole clip
---@field studies? string|fun(options: table): string? a clip that all frames wait for, even if `only` leaves it out
---@field study? fun(frames: atlasrun.Frame[], options: table, job: atlasrun.Job, state: table) reads that clip
---@field run? fun(job: atlasrun.Job, options: table, native: atlasrun.NativeHalf)
---@field nests boolean? false promises that `run` holds no other step, and adds no first frames
---@field source? fun(job: atlasrun.Job, options: table, stream: atlasrun.Stream)
---@field adds_to? fun(options: table, job: atlasrun.Job): string[] the clips that `source` may add to
---@field phase atlasrun.Phase? by default that of the place where its step stands
---@field provides string? the built-in stage that it stands in for, whose phase, order and needs it takes
---@field order number? a step must come after those with a lower one
---@field repeats boolean? with `order`, a pipeline may have it more than once
---@field needs string? the stage that must have run before it
---@field is_done? fun(job: atlasrun.Job): boolean whether some other step has done its work, for one that needs it
---@field constraints? atlasrun.Constraints|fun(options: table): atlasrun.Constraints what it needs of the layout
---@field independent boolean? what it does with one source's frames depends on no other source's
---@field follows_scale boolean? scaling undoes its work, so each of a pipeline's `resolutions` needs it anew
---@field cache boolean? false has it run every time
---@field check? fun(options: table): string? what is wrong with the options as a whole, if anything
---@field plan? fun(options: table, plan: atlasrun.Plan, use: atlasrun.Use): string? likewise, among the other steps

---Runs the C function of the stage that has the same name, on those frames and with that grouping of them.
---@alias atlasrun.NativeHalf fun(arguments: { frames: atlasrun.Frame[]?, groups: atlasrun.Frame[][]? }?): atlasrun.NativeResults

---@class atlasrun.Stage: atlasrun.StageDeclaration
---@field options atlasrun.Option[]
---@field per_frame boolean
---@field native atlasrun.NativeStage?
---@overload fun(options: table?): atlasrun.Step

---@class atlasrun.Step
---@field stage atlasrun.Stage
---@field given table the options that the script gave
---@field options table the same, with the defaults
---@field where string? "FILE:LINE"
---@overload fun(job: atlasrun.Job): atlasrun.Job

local declaration = { Stage = { __name = "atlasrun.stage" }, Step = { __name = "atlasrun.step" } }

---@type table<atlasrun.Stage, fun(): atlasrun.Option[]> for the stages whose options a function gives
local option_makers = setmetatable({}, { __mode = "k" })

---@param stage atlasrun.Stage
---@param key string
---@return atlasrun.Option[]?
function declaration.Stage.__index(stage, key)
  return key == "options" and option_makers[stage]() or nil
end

local ONLY = { name = "only", type = "glob", help = "work only on the frames whose names match" }
local WORK = { "frame", "clip", "batch", "run", "source" }

---A `varying` field may also be a function of the step's options.
local FIELDS = {
  { name = "name", type = "string" },
  { name = "summary", type = "string" },
  { name = "options", type = "any" },
  { name = "frame", type = "function" },
  { name = "window", type = "integer", min = 0, max = 1000, varying = true, goes_with = "frame" },
  { name = "clip", type = "function" },
  { name = "batch", type = "function" },
  {
    name = "needs_clip",
    type = "choice",
    choices = { "none", "all", "sizes" },
    switchable = true,
    varying = true,
    goes_with = "batch",
  },
  { name = "enough", type = "integer", min = 1, varying = true, goes_with = "batch" },
  { name = "finish", type = "function", goes_with = "batch" },
  { name = "studies", type = "string", varying = true, goes_with = "study" },
  { name = "study", type = "function", goes_with = "batch" },
  { name = "run", type = "function" },
  { name = "nests", type = "boolean" },
  { name = "source", type = "function" },
  { name = "adds_to", type = "function", goes_with = "source" },
  { name = "phase", type = "choice", choices = { "source", "pixels", "layout", "output", "anywhere" } },
  { name = "provides", type = "string" },
  { name = "order", type = "number" },
  { name = "repeats", type = "boolean" },
  { name = "needs", type = "string" },
  { name = "is_done", type = "function" },
  { name = "constraints", type = "table", varying = true },
  { name = "independent", type = "boolean" },
  { name = "follows_scale", type = "boolean" },
  { name = "cache", type = "boolean" },
  { name = "check", type = "function" },
  { name = "plan", type = "function" },
}

local NAMES = {}
for index, field in ipairs(FIELDS) do
  NAMES[index] = field.name
end

---@param value any
---@return boolean
function declaration.is_stage(value)
  return getmetatable(value) == declaration.Stage
end

---@param value any
---@return boolean
function declaration.is_step(value)
  return getmetatable(value) == declaration.Step
end

---A field that may depend on the step's options.
---@param stage atlasrun.Stage
---@param name "window"|"needs_clip"|"enough"|"studies"|"constraints"
---@param values table
---@return any
function declaration.resolved(stage, name, values)
  if type(stage[name]) ~= "function" then
    return stage[name]
  end
  local value = stage[name](values)
  return value and options.convert(stage.name, options.find(stage.name, FIELDS, name), value) or nil
end

---The given options with the defaults filled in, checked as a whole.
---@param stage atlasrun.Stage
---@param given table
---@return table
function declaration.complete(stage, given)
  local values = options.complete(stage.name, stage.options, given)
  local problem = stage.check and stage.check(values)
  if problem then
    errors.raise("%s: %s", stage.name, problem)
  end
  return values
end

---@param stage table
---@param label string
local function check_work(stage, label)
  local kinds = 0
  for _, field in ipairs(WORK) do
    kinds = kinds + (stage[field] and 1 or 0)
  end
  if kinds > 1 or kinds == 0 and not stage.native then
    errors.raise(
      "%s needs either frame = function(frame, options) or run = function(job, options); or one of %s",
      label,
      "`clip`, `batch` and `source`"
    )
  end
  for _, field in ipairs(FIELDS) do
    if field.goes_with and stage[field.name] and not stage[field.goes_with] and not stage.native then
      errors.raise("%s has `%s`, which is for a `%s` stage; leave it out", label, field.name, field.goes_with)
    end
  end
end

---@param stage table
---@param label string
local function inherit(stage, label)
  local original = registry.find(stage.provides)
  if not original then
    local hint = suggest.hint(stage.provides, registry.names(), "stages")
    return errors.raise('%s provides "%s", which is no built-in stage; %s', label, stage.provides, hint)
  elseif stage.phase and original.order and stage.phase ~= original.phase then
    local text = "%s provides %s, whose phase is %s, not %s; leave `phase` out"
    errors.raise(text, label, stage.provides, original.phase, stage.phase)
  end
  for _, field in ipairs { "phase", "order", "repeats", "needs" } do
    stage[field] = stage[field] or original[field]
  end
end

---@param declared atlasrun.Option[]
---@param label string
---@return atlasrun.Option[]
local function with_only(declared, label)
  for _, option in ipairs(declared) do
    if option.name == "only" and option.type ~= "glob" and option.type ~= "string" then
      local text = "%s has an option 'only', which every frame stage takes as a pattern of names; rename it"
      errors.raise(text, label)
    elseif option.name == "only" then
      return declared
    end
  end
  table.insert(declared, ONLY)
  return declared
end

---@param declared atlasrun.StageDeclaration
---@param native atlasrun.NativeStage? the half of it that is written in C
---@return atlasrun.Stage
function declaration.define(declared, native)
  if type(declared) ~= "table" or type(declared.name) ~= "string" or declared.name == "" then
    errors.raise 'a stage needs a name, as in: atlas.stage { name = "ghost", frame = function(frame) ... end }'
  end
  local label, stage = ("stage '%s'"):format(declared.name), { native = native }
  options.check_fields(label, declared, NAMES)
  for _, field in ipairs(FIELDS) do
    local value = declared[field.name]
    local as_it_is = value == nil or field.varying and type(value) == "function"
    stage[field.name] = as_it_is and value or value ~= nil and options.convert(label, field, value)
  end
  stage.nests, stage.cache = stage.run and declared.nests ~= false, declared.cache ~= false
  check_work(stage, label)
  if stage.provides then
    inherit(stage, label)
  end
  stage.phase = stage.phase or stage.source and "source"
  stage.per_frame = not (stage.run or stage.source) and (not native or native.per_frame)
  local function checked(specs)
    local list = options.declare(label, specs)
    return stage.per_frame and with_only(list, label) or list
  end
  local maker = declared.options
  if type(maker) == "function" then
    stage.options, option_makers[stage] = nil, function()
      return checked(maker())
    end
  else
    stage.options = checked(maker)
  end
  for field, value in pairs(stage) do
    stage[field] = value or nil
  end
  registry.note(stage.name)
  return setmetatable(stage, declaration.Stage)
end

return declaration
