-- Values that a script should not pass, among some that it might. No string here is a path that leads out of
-- the working folder, or the name of a program.
local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local suggest = require "atlasrun.util.suggest"

local Odd = {}
Odd.__index = Odd

-- stylua: ignore
local NUMBERS = {
  -1, 0.5, -0.5, 2.0, 1e-9, 1e-320, 64, 255, 256, 32768, 32769, -32768, 1 << 24, (1 << 31) - 1, 1 << 31, -(1 << 31), 1 << 32,
  math.maxinteger, math.mininteger, 1e15, 1e300, -1e300, math.huge, -math.huge, 0 / 0,
}
-- stylua: ignore
local STRINGS = {
  "", "a", "a/b", "walk", "walk/1", "walk/*", "*", "[", "3", "%", "%s", "a\0b", "\xff", "日", ("long"):rep(80), "bat.png", "png", "webp",
  "jpeg", "nearest", "cubic", "magenta", "#ff00ff80", "mask", "erase", "yuva", "rgba", "auto", "cw", "clip", "pack", "layout",
}
-- stylua: ignore
local KEYS = {
  "name", "image", "clip", "duration", "pivot", "data", "alone", "format", "quality", "x", "y", "width", "height", "frame", "color",
  "colors", "linear", "radial", "stops", "blend", "opacity", "stroke", "radius", "angle", "frames", "type", "default", "input",
}
-- stylua: ignore
local FUNCTIONS = {
  function() end,
  function(...) return ... end,
  function() return 300, -1, 0 / 0, "a" end,
  function() return {} end,
  function() error { "a table" } end,
  function() error(nil) end,
  coroutine.yield,
  type,
}

function Odd:small()
  return self.chance:int(0, self.chance:pick { 1, 4, 12, 40 })
end

function Odd:number()
  return self.chance:one_in(2) and self:small() or self.chance:pick(NUMBERS)
end

function Odd:string()
  return self.chance:pick(STRINGS)
end

function Odd:image()
  local chance = self.chance
  if chance:one_in(3) then
    return atlas
      .image(chance:pick { 1, 2, 9, 300 }, chance:pick { 1, 2, 9 })
      :fill(255, 0, 255, chance:pick { 0, 1, 255 })
  end
  local part = self.bat:crop(chance:int(-4, 8), chance:int(-4, 8), chance:int(1, 32), chance:int(1, 24))
  for _ = 1, chance:int(0, 4) do -- holes and islands
    part:circle(
      self:small(),
      self:small(),
      chance:int(2, 14),
      { color = "black", blend = chance:pick { "erase", "mask" } }
    )
  end
  return part
end

function Odd:numbers(least, most)
  return self.chance:list(least, most, function()
    return self.chance:one_in(6) and self:number() or self:small()
  end)
end

function Odd:paint()
  local chance = self.chance
  local style = chance:pick {
    { color = chance:pick { "red", "#00f8", self:numbers(3, 4) } },
    { linear = self:numbers(4, 4), colors = { "red", "#00f8" } },
    {
      radial = self:numbers(3, 4),
      colors = { "red", "#00f8", "white" },
      stops = { 0, chance:pick { 0, 0.5, 1 }, 1 },
    },
  }
  style.blend = chance:pick { "over", "under", "atop", "add", "multiply", "erase", "mask" }
  for _, key in ipairs { "stroke", "radius", "angle", "width", "opacity" } do
    style[key] = chance:one_in(6) and self:number() or nil
  end
  return chance:one_in(4) and "magenta" or style
end

-- Tables and lists of the right shape, of which one part may be wrong.
function Odd:shaped(depth)
  local function rect()
    return { x = self:small(), y = self:small(), width = 1 + self:small(), height = 1 + self:small() }
  end
  -- stylua: ignore
  local value = self.chance:pick {
    function() return self:numbers(2, 4) end,
    function() return self:numbers(4, 12) end,
    function() return { self:image(), self.chance:one_in(2) and self:image() or nil } end,
    function() return { self:string(), self:string() } end,
    function() return { self.chance:pick(self.kept) } end,
    function() return { color = self:paint() } end,
    function() return { name = self:string(), image = self:image(), clip = self:string(), duration = self:number() } end,
    function() return { { name = "a", image = self:image() } } end,
    rect,
  }()
  if self.chance:one_in(3) then
    self:spoil(value, depth)
  end
  return value
end

function Odd:table(depth)
  local chance, value = self.chance, {}
  for index = 1, chance:int(0, 3) do
    value[chance:pick {
      index,
      index,
      chance:pick(KEYS),
      chance:pick(KEYS),
      chance:pick { 0, -1, 1.5, true, 1 << 40 },
    }] =
      self:value(depth + 1)
  end
  if chance:one_in(10) then
    value[chance:pick { 1, "frames" }] = value
  end
  return value
end

function Odd:value(depth)
  local kind = self.chance:int(1, (depth or 0) < 2 and 16 or 11)
  if kind <= 4 then
    return self:number()
  elseif kind <= 6 then
    return self:string()
  elseif kind == 7 then
    return ({ true, false })[self.chance:int(1, 3)]
  elseif kind == 8 then
    return self.chance:pick(FUNCTIONS)
  elseif kind == 9 then
    return self.chance:pick(self.kept)
  elseif kind <= 11 then
    return self:image()
  end
  return kind <= 14 and self:shaped((depth or 0) + 1) or self:table(depth or 0)
end

-- Changes one field somewhere below a table. A job or a frame may refuse that with an error.
function Odd:spoil(root, depth, more_keys)
  local chance, owner, way = self.chance, root, ""
  for level = 1, 6 do
    local keys = suggest.keys(owner)
    for index = 1, math.min(#owner + (keys[1] and 0 or 1), 9) do
      keys[#keys + 1] = index
    end
    local key = chance:pick(chance:one_in(8) and level > 1 and (more_keys or KEYS) or keys)
    local old = owner[key]
    way = way .. "/" .. key
    if type(old) ~= "table" or level == 6 or chance:one_in(4) then
      local new = type(old) == "number" and chance:one_in(2) and old + chance:pick { -1, 1 }
        or self:value(depth or 1)
      self.case:say("edit " .. way, new)
      owner[key] = new
      return
    end
    owner = old
  end
end

-- Makes a value one of those that may be passed from now on.
function Odd:keep(value)
  self.kept[#self.kept + 1] = value
end

local bat

return function(case)
  local file = case:seed "bat.png"
  case:write("bat.png", file)
  bat = bat or codec.decode(file)
  local kept = { coroutine.create(print), file }
  return setmetatable({ case = case, chance = case.chance, bat = bat, kept = kept }, Odd)
end
