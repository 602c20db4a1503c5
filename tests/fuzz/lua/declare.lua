-- What a script declares: stages and their options, exporters, and the other functions of `atlas`.
local atlas = require "atlasrun"
local new_odd = require "odd"
local options = require "atlasrun.options"
local pipelines = require "pipelines"
local suggest = require "atlasrun.util.suggest"

local TYPES = suggest.keys(require "atlasrun.options.types")
-- stylua: ignore
local OPTION_FIELDS = {
  "default", "default_text", "min", "max", "choices", "switchable", "automatic", "position", "required", "group", "help",
  "with",
}
-- stylua: ignore
local STAGE_FIELDS = {
  "name", "options", "phase", "provides", "summary", "check", "plan", "window", "needs_clip", "studies", "study", "nests",
  "adds_to", "order", "repeats", "needs", "is_done", "constraints",
}
local PARTS = { "text", "path", "codec", "kernels", "json", "exporters" }

local function option_of(odd)
  local chance = odd.chance
  local option = { type = chance:pick(TYPES), position = chance:one_in(2) and 1 or nil }
  option.choices = option.type == "choice" and { "a", chance:one_in(3) and odd:value() or "png" } or nil
  for _ = 1, chance:int(0, 2) do
    option[chance:pick(OPTION_FIELDS)] = chance:one_in(4) or odd:value()
  end
  return option
end

local function use_stage(case, odd, stage)
  local step = pipelines.odd_step(case, odd, stage)
  for _, option in ipairs(stage.options) do
    case:call("--set", options.parse, option, odd:string())
  end
  if step then
    local steps = pipelines.sound(case, odd)
    table.insert(steps, case.chance:int(1, #steps + 1), step)
    pipelines.run(case, steps)
  end
end

local function declare_stage(case, odd)
  local chance = case.chance
  local fields =
    { name = "mine", options = { size = option_of(odd), only = chance:one_in(4) and option_of(odd) or nil } }
  fields[chance:pick { "frame", "clip", "batch", "run", "source" }] = function() end
  for _ = 1, chance:int(0, 2) do
    local value = chance:one_in(4) and { [chance:pick { "max_size", "block", "border" }] = odd:number() }
      or odd:value()
    fields[chance:pick(STAGE_FIELDS)] = chance:one_in(3) and function()
      return value
    end or value
  end
  local defined, stage = case:call("atlas.stage", atlas.stage, fields)
  if defined then
    use_stage(case, odd, stage)
  end
end

return function(case)
  local odd = new_odd(case)
  declare_stage(case, odd)
  for _, owner in ipairs { atlas, atlas[case.chance:pick(PARTS)] } do
    local name = case.chance:pick(suggest.keys(owner))
    if type(owner[name]) == "function" then
      case:call(name, owner[name], odd:value(), odd:value(), odd:value())
    end
  end
  local exporter = { name = "mine", write = function() end, constraints = { block = 4 } }
  odd:spoil(exporter)
  case:call("atlas.exporter", atlas.exporter, exporter)
  case:call("atlas[]", getmetatable(atlas).__index, atlas, odd:value())
  case:call("atlas.pipeline", atlas.pipeline "odd", odd:value())
end
