-- `--set [PIPELINE:]STAGE.OPTION=VALUE`, or STAGE.TABLE.OPTION for an option that has options of its own.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local options = require "atlasrun.options"
local path = require "atlasrun.util.path"
local settings = require "atlasrun.context.settings"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Override
---@field text string as it was typed
---@field pipeline string?
---@field stage string
---@field option string
---@field value string
---@field used boolean?

local overrides = {}

---@param text string
---@return atlasrun.Override
function overrides.parse(text)
  local target, value = text:match "^([^=]*)=(.*)$"
  local pipeline, rest = (target or ""):match "^(.+):([^:]*)$"
  local stage, option = (rest or target or ""):match "^(.+)%.([^.]+)$"
  if not stage and (rest == "border" or target == "border") then
    errors.raise(
      "--set %s: did you mean %spipeline.border=%s?",
      text,
      pipeline and pipeline .. ":" or "",
      value
    )
  elseif not stage then
    errors.raise("--set takes [PIPELINE:]STAGE.OPTION=VALUE, such as dice.draws=9, not '%s'", text)
  end
  return { text = text, pipeline = pipeline, stage = stage, option = option, value = value }
end

---@param override atlasrun.Override
---@param declared atlasrun.Option[]
---@param values table
local function apply_one(override, declared, values)
  local option = options.find(override.stage, declared, override.option)
  for _, other in ipairs(declared) do
    if other == option or option.group and other.group == option.group then
      values[other.name] = nil
    end
  end
  for _, other in ipairs(declared) do
    if other.with and not values[other.with] and (other.with ~= option.name or override.value == "") then
      values[other.name] = nil -- it goes with the option that was ousted
    end
  end
  if override.value ~= "" then
    local text = option.type == "path" and path.absolute(override.value, path.start) or override.value
    values[option.name] = options.convert(override.stage, option, options.parse(option, text))
  end
end

---@param values table
---@return table
local function copy_of(values)
  local copy = {}
  for name, value in pairs(values) do
    copy[name] = value
  end
  return copy
end

---@param override atlasrun.Override
---@param stage string
---@param declared atlasrun.Option[]
---@param values table
local function apply_within(override, stage, declared, values)
  if override.stage == stage then
    return apply_one(override, declared, values)
  end
  local outer = options.find(stage, declared, override.stage:sub(#stage + 2))
  values[outer.name] = copy_of(outer.options and values[outer.name] or {})
  apply_one(override, outer.options or {}, values[outer.name])
end

---@param pipeline string
---@param stage string
---@return atlasrun.Override[]
function overrides.reaching(pipeline, stage)
  local list = {}
  for _, override in ipairs(settings.overrides) do
    local named = override.stage == stage or override.stage:match "^(.+)%.[^.]+$" == stage
    list[#list + 1] = named and (override.pipeline or pipeline) == pipeline and override or nil
  end
  return list
end

---A copy of the values that a script gave, changed as the command line asks. An empty value unsets.
---@param pipeline string
---@param stage string a stage's name, or "pipeline"
---@param declared atlasrun.Option[]
---@param given table
---@return table
function overrides.apply(pipeline, stage, declared, given)
  local values = copy_of(given)
  for _, override in ipairs(overrides.reaching(pipeline, stage)) do
    override.used = true
    local applied, problem = errors.try(apply_within, nil, override, stage, declared, values)
    if not applied then
      errors.raise_at(nil, "--set %s: %s", override.text, problem)
    end
  end
  return values
end

---Refuses, before any frame is read, a stage's name that is nearly a known one and nowhere in the script.
---@param stages string[] the names that a setting may have
function overrides.check_spelling(stages)
  for _, override in ipairs(settings.overrides) do
    local nearest = suggest.nearest(override.stage, stages)
    if nearest and nearest ~= override.stage and not override.used then
      local text = fs.read(path.absolute(settings.script or "", path.start)) or ""
      if not text:find(override.stage, 1, true) then
        errors.raise_at(
          nil,
          "--set %s: there is no stage '%s'; did you mean '%s'?",
          override.text,
          override.stage,
          nearest
        )
      end
    end
  end
end

---Refuses an argument for the script that is a setting without its flag, unless it stands after `--`.
---@param find fun(name: string): { options: atlasrun.Option[] }? a stage
---@param pipeline_fields atlasrun.Option[]
function overrides.check_forgotten(find, pipeline_fields)
  for index = 1, #settings.arguments - (settings.literal_arguments or 0) do
    local word = settings.arguments[index]
    local stage, name = word:gsub("^[^=]*:", ""):match "^([%w_]+)%.([%w_]+)="
    local declared = stage == "pipeline" and pipeline_fields or stage and (find(stage) or {}).options
    if declared and errors.try(options.find, nil, stage, declared, name) then
      errors.raise("did you mean --set %s? To hand it to the script as it is, put -- before it", word)
    end
  end
end

---A setting that reached no step would leave the user believing that it had.
---@param pipelines string[] the names of those that ran
---@param stages string[]
function overrides.check_used(pipelines, stages)
  for _, override in ipairs(settings.overrides) do
    local known = not override.pipeline
    for _, name in ipairs(pipelines) do
      known = known or name == override.pipeline
    end
    if not known and not override.used then
      local hint = suggest.hint(override.pipeline, pipelines, "pipelines")
      errors.raise_at(nil, "--set %s: there is no pipeline '%s'; %s", override.text, override.pipeline, hint)
    elseif not override.used then
      local nearest = suggest.nearest(override.stage, stages)
      local hint = nearest and nearest ~= override.stage and ("did you mean '%s'?"):format(nearest)
      errors.raise_at(
        nil,
        "--set %s: no pipeline has a step '%s'; %s",
        override.text,
        override.stage,
        hint or "add the step to the script, or leave the setting out"
      )
    end
  end
end

return overrides
