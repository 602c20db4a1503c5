-- Small pipelines for the fuzzers of the script API. Their results are reported, and never written.
local atlas = require "atlasrun"
local catalog = require "atlasrun.stages"
local closing = require "atlasrun.engine.closing"
local report = require "atlasrun.model.report"
local ledger = require "atlasrun.engine.ledger"

local pipelines = {}

local LIKELY =
  { string = { "walk", "w*" }, glob = { "walk/*", "walk/1", "walk/2" }, path = { "bat.png", "." } }

local FORMATS = atlas.exporters.names()

function pipelines.sound(case, odd)
  local function add(job, _, stream)
    for index = 1, case.chance:int(1, 4) do
      local spec = { name = "walk/" .. index, clip = "walk", image = odd:image() }
      if stream then
        stream:add { spec }
      else
        job:add_frame(spec)
      end
    end
  end
  local steps =
    { atlas.stage { name = "bats", phase = "source", [case.chance:pick { "run", "source" }] = add } {} }
  for _, name in ipairs { "alpha_floor", "trim", "dice", "dedupe", "pack", "bleed", "encode", "verify" } do
    local wanted = name == "pack" or name == "encode" or case.chance:one_in(2)
    steps[#steps + 1] = wanted and atlas[name] { effort = name == "encode" and 0 or nil } or nil
  end
  return steps
end

-- Most often a value that the option takes, up to its very ends.
local function value_for(odd, option)
  local chance = odd.chance
  if chance:one_in(10) then
    return odd:value()
  elseif option.choices then
    return chance:pick(option.choices)
  elseif option.name == "formats" then
    return chance:pick(FORMATS)
  elseif option.type == "boolean" then
    return chance:one_in(2)
  elseif option.type == "integer" or option.type == "number" then
    return chance:pick { option.min or 0, option.max or odd:number(), odd:small(), odd:small(), odd:number() }
  elseif option.type == "string" or option.type == "path" or option.type == "glob" then
    return chance:one_in(5) and odd:string() or chance:pick(LIKELY[option.type])
  elseif option.type == "list" then
    return chance:list(1, 3, function()
      return chance:pick { "walk/*", "walk/1", 1, -1, odd:number() }
    end)
  elseif option.type == "function" then
    return function()
      return chance:one_in(2) and odd:value() or nil
    end
  end
  return chance:one_in(6) and odd:value() or odd:numbers(2, option.type == "rect" and 4 or 2)
end

-- Nil if the stage refuses several tries.
function pipelines.odd_step(case, odd, stage)
  for _ = 1, 6 do
    local given, rarity = {}, case.chance:pick { 2, 4, 8 }
    for _, option in ipairs(stage.options) do
      if option.required and not option.group or case.chance:one_in(rarity) then
        given[option.position and case.chance:one_in(2) and option.position or option.name] =
          value_for(odd, option)
      end
    end
    local made, step =
      case:call("atlas." .. stage.name, stage, case.chance:one_in(12) and odd:value() or given)
    if made then
      return step
    end
  end
end

function pipelines.any_step(case, odd)
  return pipelines.odd_step(case, odd, catalog.find(case.chance:pick(catalog.names())))
end

-- Puts a step where it may stand, in place of one of its own stage.
function pipelines.insert(chance, steps, step)
  if not step then
    return
  end
  local rank, phase = step.stage.order, step.stage.phase
  local place = (phase == "source" or phase == "pixels") and 2
    or phase == "output" and #steps + 1
    or chance:int(2, #steps + 1)
  for index = rank and #steps or 0, 1, -1 do
    local other = steps[index].stage.order
    place = index == #steps and index + 1 or place
    place = other and other >= rank and index or place
    if other == rank then
      table.remove(steps, index)
    end
  end
  table.insert(steps, place, step)
end

-- `afterwards` is given the job, as the rest of a script would be.
function pipelines.run(case, steps, afterwards)
  local names = {}
  for index, step in ipairs(steps) do
    names[index] = step.stage.name
  end
  local done, job = case:call("pipeline " .. table.concat(names, " "), function()
    return atlas.pipeline "bat"(steps)
  end)
  if not done then
    return
  end
  if afterwards then
    afterwards(job)
  end
  case:call("the script's end", function()
    closing.end_script()
    report.as_json(ledger.results, 1)
    require("atlasrun.cli.report_table").of(ledger.results[1])
  end)
end

return pipelines
