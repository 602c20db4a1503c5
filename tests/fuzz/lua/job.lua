-- A script's own stage of any kind that calls the methods of jobs, frames, streams and steps with odd arguments, and
-- edits the job into nonsense: anywhere in a pipeline, or after its end.
local atlas = require "atlasrun"
local frames = require "atlasrun.model.frame"
local jobs = require "atlasrun.model.job"
local new_odd = require "odd"
local pipelines = require "pipelines"
local suggest = require "atlasrun.util.suggest"

-- stylua: ignore
local FIELDS = { "clip", "turn", "page", "bytes", "border", "bled", "loop", "durations", table.unpack(frames.NAMES) }

local function some(odd, count)
  local values = {}
  for index = 1, count do
    values[index] = odd.chance:one_in(6) and odd:value() or odd.chance:int(0, 3)
  end
  return table.unpack(values, 1, count)
end

local function mostly(odd, value)
  if odd.chance:one_in(6) then
    return odd:value()
  end
  return value
end

local function clip_name(odd)
  return mostly(odd, odd.chance:pick { "walk", "walk", "run" })
end

local function spec_of(odd, frame)
  local spec = { name = "walk/" .. odd:small(), clip = clip_name(odd), last = odd.chance:one_in(4) }
  spec.from, spec.image = odd.chance:one_in(2) and frame or nil, mostly(odd, odd:image())
  return spec
end

-- Each gives a method's arguments, which are often right. A method that is not listed gets small numbers.
-- stylua: ignore
local ARGUMENTS = {
  add = function(odd, frame) return mostly(odd, { spec_of(odd, frame) }) end,
  add_file = function(odd) return odd:string(), mostly(odd, "bytes") end,
  add_frame = function(odd, frame) return mostly(odd, spec_of(odd, frame)) end,
  add_page_file = function(odd) return 1, odd:string(), mostly(odd, odd:image():encode "png") end,
  clip = clip_name,
  clip_names = mostly,
  count = function(odd) return odd:string(), odd:number() end,
  count_error = function(odd) return odd:image(), mostly(odd, odd:image()) end,
  even_clip = clip_name,
  find_frames = function(odd) return mostly(odd, "walk/*"), odd:value() end,
  group_by_clip = function(odd, frame) return mostly(odd, { mostly(odd, frame) }) end,
  place = function(odd, _, job) return mostly(odd, job.pieces[1]), some(odd, 4) end,
  remove_frame = function(odd, frame) return mostly(odd, odd.chance:one_in(2) and frame or 1) end,
  set_clip = function(odd, frame) return clip_name(odd), mostly(odd, { frames = { frame, some(odd, odd.chance:int(0, 1)) } }) end,
  transform = function(odd) return mostly(odd, odd:image()), some(odd, odd.chance:int(2, 4)) end,
  resize = function(odd) return some(odd, 2) end,
}
ARGUMENTS.give = ARGUMENTS.add

local function call_method(case, odd, met, owner, names)
  local name = case.chance:pick(names)
  local arguments = ARGUMENTS[name] and table.pack(ARGUMENTS[name](odd, met.frame, met.job))
    or table.pack(some(odd, 5))
  local self = case.chance:one_in(20) and odd:value() or owner
  case:call(":" .. name, owner[name], self, table.unpack(arguments, 1, arguments.n))
end

local ACTIONS = {}

function ACTIONS.edit(_, odd, met)
  odd:spoil(odd.chance:one_in(4) and met.given or met.job, 1, FIELDS)
end

function ACTIONS.job(case, odd, met)
  call_method(case, odd, met, met.job, suggest.keys(jobs.methods))
end

function ACTIONS.frame(case, odd, met)
  if met.frame then
    call_method(case, odd, met, met.frame, suggest.keys(frames.methods))
    case:say("read", met.frame.pivot, met.frame.clip, met.job.stats)
  end
end

function ACTIONS.stream(case, odd, met)
  if met.stream then
    call_method(case, odd, met, met.stream, { "add", "give", "batch", "expect", "even_clip" })
  end
end

function ACTIONS.step(case, odd, met)
  local step = pipelines.any_step(case, odd)
  if step then
    case:call(step.stage.name .. " step", step, case.chance:one_in(12) and odd:value() or met.job)
  end
end

-- What follows is done to the fork, half the time.
function ACTIONS.fork(case, odd, met)
  local steps = table.move(
    pipelines.sound(case, odd),
    2,
    case.chance:int(1, 9),
    2,
    { pipelines.any_step(case, odd) or false }
  )
  local done, fork = case:call(":fork", met.job.fork, met.job, mostly(odd, steps))
  met.job = done and case.chance:one_in(2) and fork or met.job
end

local MIX = { "edit", "edit", "job", "job", "job", "frame", "stream", "step", "fork" }

-- It meddles on a few calls, and not always on the first, so that frames are on their way.
local function meddler(case, odd)
  local calls = 0
  return function(met)
    calls = calls + 1
    if calls > 6 or calls > 1 and case.chance:one_in(2) then
      return
    end
    odd:keep(met.frame)
    for _ = 1, case.chance:int(1, 3) do
      local action = case.chance:pick(MIX)
      case:say(action)
      -- A refusal that the script catches leaves it with a job that must still be safe to use.
      case:try(ACTIONS[action], case, odd, met)
    end
  end
end

local function stage_of(chance, kind, meddle)
  -- stylua: ignore
  local work = {
    run = function(job) meddle { job = job, frame = job:frame(1) } end,
    frame = function(frame, _, job, near) meddle { job = job, frame = frame, given = near } end,
    clip = function(list, _, job) meddle { job = job, frame = list[#list], given = list } end,
    batch = function(list, _, job) meddle { job = job, frame = list[1], given = list } end,
    source = function(job, _, stream) meddle { job = job, frame = job:frame(1), stream = stream } end,
  }
  return atlas.stage {
    name = "meddle",
    [kind] = work[kind],
    window = kind == "frame" and chance:one_in(2) and chance:int(0, 2) or nil,
    needs_clip = kind == "batch" and chance:pick { "none", "all", "sizes" } or nil,
  }
end

return function(case)
  local chance, odd = case.chance, new_odd(case)
  local steps, meddle = pipelines.sound(case, odd), meddler(case, odd)
  if chance:one_in(2) then -- a step of any kind meets what is left
    pipelines.insert(chance, steps, pipelines.any_step(case, odd))
  end
  for _ = 1, chance:int(0, 2) do
    local kind = chance:pick { "run", "run", "frame", "frame", "clip", "batch", "source" }
    local place = (kind == "source" or chance:one_in(2)) and 2 or chance:int(2, #steps + 1)
    case:say("a stage at " .. place, kind)
    table.insert(steps, place, stage_of(chance, kind, meddle) {})
  end
  pipelines.run(case, steps, function(job)
    meddle { job = job, frame = job.frames[1] }
  end)
end
