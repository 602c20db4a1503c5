-- A script's own stage that calls the methods of jobs, frames and steps with odd arguments, and edits the job
-- into nonsense: anywhere in a pipeline, or after its end.
local atlas = require "atlasrun"
local catalog = require "atlasrun.stages"
local new_odd = require "odd"
local pipelines = require "pipelines"
local suggest = require "atlasrun.util.suggest"

local FIELDS = {
  "data",
  "alone",
  "format",
  "quality",
  "pivot",
  "backdrop",
  "clip",
  "turn",
  "page",
  "bytes",
  "border",
  "bled",
  "box",
  "draws",
}

local function some(odd, count)
  local values = {}
  for index = 1, count do
    values[index] = odd.chance:one_in(4) and odd:value() or odd.chance:int(0, 3)
  end
  return table.unpack(values, 1, count)
end

local function first_of(odd, list)
  return type(list) == "table" and not odd.chance:one_in(6) and list[1] or odd:value()
end

-- Each gives a method's arguments, which are often right.
-- stylua: ignore
local METHODS = {
  add_file = function(odd) return odd:string(), odd:value() end,
  add_frame = function(odd) return odd:shaped(1) end,
  add_page = function(odd) return some(odd, 2) end,
  add_piece = function(odd) return some(odd, 5) end,
  count = function(odd) return odd:string(), odd:number() end,
  note = function(odd) return odd:value() end,
  place = function(odd, job) return first_of(odd, job.pieces), some(odd, 4) end,
  remove_frame = function(odd) return some(odd, 1) end,
  warn = function(odd) return odd:value() end,
}

local ACTIONS = {}

function ACTIONS.edit(case, odd, job)
  case:say("edit job", odd:spoil(job, 1, FIELDS))
end

function ACTIONS.method(case, odd, job)
  local name = case.chance:pick(suggest.keys(METHODS))
  local self = case.chance:one_in(12) and odd:value() or job
  if case.chance:one_in(4) then
    case:call("job:" .. name, job[name], self, odd:value(), odd:value(), odd:value())
  else
    case:call("job:" .. name, job[name], self, METHODS[name](odd, job))
  end
end

function ACTIONS.frame(case, odd, job, frame)
  case:call(
    "frame:pad",
    frame.pad,
    case.chance:one_in(8) and odd:value() or frame,
    some(odd, case.chance:int(0, 4))
  )
  case:call("job.stats", function()
    return job.stats, frame.pivot
  end)
end

function ACTIONS.step(case, odd, job)
  local step = pipelines.odd_step(case, odd, catalog.find(case.chance:pick(catalog.names())))
  if step then
    case:call(step.stage.name .. " step", step, case.chance:one_in(12) and odd:value() or job)
  end
end

return function(case)
  local chance, odd = case.chance, new_odd(case)
  local function meddle(job, stream)
    local frame = job.frames[1]
    odd:keep(frame)
    for _ = 1, chance:int(1, 3) do
      ACTIONS[chance:pick { "edit", "edit", "method", "method", "frame", "step" }](case, odd, job, frame)
    end
    local name = stream and chance:pick { "add", "batch", "expect" }
    if name then
      case:call(
        "stream:" .. name,
        stream[name],
        chance:one_in(12) and odd:value() or stream,
        odd:value(),
        odd:value()
      )
    end
  end
  local steps, met = pipelines.sound(case, odd), false
  local function once(job, stream)
    if not met then
      met = true
      meddle(job, stream)
    end
  end
  local kind = chance:pick { "run", "run", "run", "frame", "source", "after" }
  -- stylua: ignore
  local work = {
    run = function(job) once(job) end,
    frame = function(_, _, job) once(job) end,
    source = function(job, _, stream) once(job, stream) end,
  }
  if chance:one_in(2) then -- a step of any kind meets what is left
    pipelines.insert(chance, steps, pipelines.odd_step(case, odd, catalog.find(chance:pick(catalog.names()))))
  end
  if kind ~= "after" then
    table.insert(
      steps,
      kind == "source" and 2 or chance:int(2, #steps + 1),
      atlas.stage { name = "meddle", [kind] = work[kind] } {}
    )
  end
  pipelines.run(case, steps, once)
end
