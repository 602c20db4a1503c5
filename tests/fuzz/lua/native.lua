-- Every function of atlasrun.native, and every method of an image or of any other handle that one returns.
-- They are found, not listed. An argument that a call complains of is drawn again, which leads past its checks.
local atlas = require "atlasrun"
local catalog = require "atlasrun.stages"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local jobs = require "atlasrun.model.job"
local layout = require "atlasrun.model.layout"
local natives = require "atlasrun.native.stages"
local new_odd = require "odd"
local pipelines = require "pipelines"
local shape = require "atlasrun.native.shape"
local suggest = require "atlasrun.util.suggest"
local video = require "atlasrun.native.video"

local functions = {}
local function collect(label, owner)
  for _, key in ipairs(suggest.keys(owner)) do
    if type(owner[key]) == "function" then
      functions[#functions + 1] = { label = label .. "." .. key, call = owner[key] }
    elseif type(owner[key]) == "table" then
      collect(label .. "." .. key, owner[key])
    end
  end
end
for _, name in ipairs(suggest.keys(package.loaded)) do
  local in_c = name:find "^atlasrun%.native%." and name ~= "atlasrun.native.errors"
  collect(name, in_c and package.loaded[name] or {})
end

local function method_of(chance, handle)
  local metatable = debug.getmetatable(handle)
  local methods = type(metatable.__index) == "table" and metatable.__index
    or require("atlasrun.native.image").methods
  local name = chance:pick(suggest.keys(methods))
  if not name or chance:one_in(10) then
    name, methods = chance:pick { "__close", "__index", "__newindex" }, metatable
  end
  return { label = metatable.__name .. ":" .. name, call = methods[name] or type }
end

local function draw(odd, problem)
  if problem:find "number expected" or problem:find "out of range" or problem:find "integer" then
    return odd.chance:one_in(4) and odd:number() or odd:small()
  elseif problem:find "image expected" then
    return odd:image()
  end
  return odd:value()
end

local function attempt(case, odd, target, arguments, handles)
  if target.label:find "host.pause" and (tonumber(arguments[1]) or 0) <= 60000 then
    arguments[1] = tonumber(arguments[1]) and 0 -- waiting is its job
  end
  local done, result = case:call(target.label, target.call, table.unpack(arguments, 1, arguments.n))
  if done and type(result) == "userdata" then
    odd:keep(result)
    handles[#handles + 1] = result
    local _ <close> = target.call == fs.lock and result or nil -- a second lock would wait for it
  end
  return not done and tostring(result) or nil
end

-- Half the time they have the form that painting takes: numbers or points, and then a paint.
local function first_arguments(odd, handle)
  local chance, paints = odd.chance, odd.chance:one_in(2)
  local arguments =
    { n = (paints and chance:pick { 4, 4, 5, 5, 6, 8 } or chance:int(0, 6)) + (handle and 1 or 0) }
  for index = 1, arguments.n do
    arguments[index] = paints and odd:numbers(1, 1)[1] or odd:value()
  end
  if paints and not chance:one_in(4) then
    arguments = chance:one_in(3) and { n = 3, handle, odd:numbers(4, 12) } or arguments
    arguments[math.max(arguments.n, 1)] = odd:paint()
  end
  arguments[1] = handle or arguments[1]
  return arguments
end

-- A native stage, with none of the library's checks before it, on a job of any phase.
local function call_stage(case, odd)
  local chance, steps = case.chance, pipelines.sound(case, odd)
  local name = chance:pick(suggest.keys(natives))
  local step = pipelines.odd_step(case, odd, catalog.find(name))
  local parts = jobs.parts(atlas.pipeline "bat"(table.move(steps, 1, chance:int(1, #steps), 1, {})))
  local job = layout.native_view(parts)
  local arguments =
    { clips = odd:numbers(0, 4), positions = odd:numbers(0, 4), skipped = {}, neighbours = {} }
  for index in ipairs(job.frames) do
    arguments.neighbours[index] =
      { [-1] = job.frames[index - 1], [0] = job.frames[index], job.frames[index + 1] }
  end
  for _ = 1, step and chance:int(0, 2) or 0 do
    case:try(odd.spoil, odd, chance:pick { step.options, arguments, job, job })
  end
  case:call("job.check", require("atlasrun.native.job").check, job)
  local opened, handle = case:call(name .. ".open", natives[name].open, step and step.options)
  if opened then
    case:call(name .. ":run", handle.run, handle, job, arguments)
    case:call(name .. ":frames", handle.frames, handle, job.frames, arguments)
    case:call(name .. ":finish", handle.finish, handle)
    case:call(name .. ":results", handle.results, handle)
  end
end

local function picture_of(odd)
  local picture = video.picture()
  picture:load(odd:image())
  return picture
end

-- Calls whose arguments must agree with each other, which chance alone seldom reaches. Each gives a function
-- and a sound list of arguments.
local EXAMPLES = {
  function(odd)
    local crop = { x = odd:small(), y = odd:small(), width = 1 + odd:small(), height = 1 + odd:small() }
    return video.convert,
      { { picture_of(odd) }, { red = 0.2, blue = 0.1, site_x = -1, site_y = 0, crop = crop } }
  end,
  function(odd, case)
    local kind = odd:small() % 2 == 0 and "gif" or "webp"
    local animation =
      require("atlasrun.native.animation")[kind](case:write("a", case:seed("animation/layers." .. kind)))
    return animation.take, { animation }
  end,
  function(odd)
    return video.finish, { { odd:image(), odd:image() }, true, "" }
  end,
  function(odd)
    local decoder = video.decoder { "/bin/echo", ("picture"):rep(odd:small()) }
    local function read(planes, ahead, picture)
      local _ <close> = decoder
      decoder:expect(planes, ahead)
      return decoder:take(picture), decoder:line(), decoder:finish()
    end
    return read, { { model = "yuva", width = 3, height = 3, depth = 10, half_x = true }, 2, picture_of(odd) }
  end,
  function(odd)
    local image = odd:image()
    local labels, islands = shape.find_islands(image, 8, 1000)
    return shape.copy_island, { odd:image(), odd:small(), odd:small(), image, labels, islands[1] }
  end,
  function(odd)
    local skin = { image = odd:image(), x = odd:small(), y = -odd:small(), r = 0, g = 9, b = 255 }
    return shape.add_skins, { { skin }, odd:image(), 0, 0, 0, 255 }
  end,
  function(odd)
    local search = { fixed = odd:image(), moving = odd:image(), x = odd:small(), y = 0, window = odd:small() }
    return odd.chance:pick { shape.overlaps, shape.matches }, { { search }, 8 }
  end,
}

local function call_example(case, odd)
  local index = case.chance:int(1, #EXAMPLES)
  local work, arguments = EXAMPLES[index](odd, case)
  for _ = 1, case.chance:int(0, 2) do
    odd:spoil(arguments)
  end
  case:call("example " .. index, work, table.unpack(arguments, 1, 6))
end

local function call(case, odd, handles)
  local chance = case.chance
  local handle = chance:one_in(2) and chance:pick(handles)
  handle = chance:one_in(4) and handles[1] or handle
  local target = handle and method_of(chance, handle) or chance:pick(functions)
  local arguments = first_arguments(odd, handle)
  for _ = 1, 12 do
    local problem = attempt(case, odd, target, arguments, handles)
    if not problem then
      return
    end
    local index = math.tointeger(tonumber(problem:match "bad argument #(%d+)"))
      or chance:int(1, arguments.n + 1)
    arguments[index], arguments.n = draw(odd, problem), math.max(arguments.n, index)
  end
end

return function(case)
  local odd = new_odd(case)
  local handles = { odd:image() }
  for _ = 1, 12 do
    call(case, odd, handles)
    host.set_memory_limit(16 << 20)
    host.set_threads(2)
    host.hold_signals(false)
  end
  call_example(case, odd)
  call_stage(case, odd)
end
