-- Every stage with odd options, in a pipeline that is otherwise sound; and the functions of `atlas` itself.
local atlas = require "atlasrun"
local catalog = require "atlasrun.catalog"
local new_odd = require "odd"
local pipelines = require "pipelines"
local suggest = require "atlasrun.suggest"

local function declaration(odd)
  local option = {
    type = odd.chance:pick(suggest.keys(require "atlasrun.option_types")),
    default = odd:value(),
    position = 1,
  }
  local fields = {
    name = "mine",
    options = { size = option },
    [odd.chance:pick { "frame", "run", "source" }] = function() end,
  }
  odd:spoil(fields, 1, { "min", "max", "choices", "position", "group", "required", "default_text", "help" })
  if odd.chance:one_in(3) then
    fields[odd.chance:pick { "phase", "provides", "summary", "check", "plan" }] = odd:value()
  end
  return fields
end

local function call_atlas(case, odd)
  local name = case.chance:pick(suggest.keys(atlas))
  if type(atlas[name]) == "function" then
    case:call("atlas." .. name, atlas[name], odd:value(), odd:value())
  end
  case:call("atlas[]", function(key)
    return atlas[key]
  end, odd:value())
  case:call("atlas.pipeline", atlas.pipeline "odd", odd:value())
end

return function(case)
  local chance, odd = case.chance, new_odd(case)
  local steps = pipelines.sound(case, odd)
  for _ = 1, chance:int(1, 2) do
    local defined, stage = true, catalog.find(chance:pick(catalog.names()))
    if chance:one_in(6) then
      defined, stage = case:call("atlas.stage", atlas.stage, declaration(odd))
    end
    pipelines.insert(chance, steps, defined and pipelines.odd_step(case, odd, stage))
  end
  pipelines.run(case, steps)
  call_atlas(case, odd)
end
