-- Every function of atlasrun.native, and every method of an image or of any other handle that one returns.
-- They are found, not listed. An argument that a call complains of is drawn again, which leads past its checks.
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local new_odd = require "odd"
local suggest = require "atlasrun.suggest"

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
  collect(name, name:find "^atlasrun%.native%." and package.loaded[name] or {})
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
  if target.label:find "loop.pause" and (tonumber(arguments[1]) or 0) <= 60000 then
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

local function call(case, odd, handles)
  local chance = case.chance
  local handle = chance:one_in(2) and chance:pick(handles)
  local target = handle and method_of(chance, handle) or chance:pick(functions)
  local arguments = { n = chance:int(0, 4) + (handle and 1 or 0) }
  for index = 1, arguments.n do
    arguments[index] = index == 1 and handle or odd:value()
  end
  for _ = 1, 16 do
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
end
