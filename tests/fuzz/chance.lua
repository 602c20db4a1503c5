-- Random choices and mutations that depend only on a case's number.
local Chance = {}
Chance.__index = Chance

-- SplitMix64, since neighbouring numbers must give unrelated cases.
function Chance:int(low, high)
  self.state = self.state + 0x9e3779b97f4a7c15
  local bits = (self.state ~ self.state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return low + ((bits ~ bits >> 31) >> 1) % math.max(high - low + 1, 1)
end

function Chance:one_in(count)
  return self:int(1, count) == 1
end

function Chance:pick(list)
  return list[self:int(1, #list)]
end

function Chance:list(least, most, make)
  local list = {}
  for index = 1, self:int(least, most) do
    list[index] = make(index)
  end
  return list
end

-- stylua: ignore
local NUMERALS = {
  "0", "00", "1", "-1", "7", "17", "0.5", "255", "32769", "2147483648", "9223372036854775807", "-9223372036854775808",
  ("9"):rep(25), ("9"):rep(400), "1e308", "1e999", "1e-320", "0x10", "nan", "", ".",
}
local FIELDS = {
  0,
  1,
  2,
  7,
  8,
  12,
  16,
  127,
  128,
  255,
  0x7fff,
  0x7fffffff,
  0x80000000,
  -1,
  -2,
  -8,
  -12,
  math.maxinteger,
  math.mininteger,
}
local SIGNS = {
  "\0",
  "\n",
  " ",
  "%",
  "%s",
  "\xff",
  "\x80",
  "é",
  "日",
  '"',
  "\\",
  "/",
  "=",
  ":",
  ".",
  ",",
  "-",
  "[",
  "]",
  "*",
}

-- Each gives what to put in at a place, and how many bytes to take out there.
local EDITS = {
  function(self, text, at)
    return string.char((text:byte(at) or 0) ~ 1 << self:int(0, 7)), 1
  end,
  function(self)
    local size = self:pick { 1, 2, 4, 4, 8 }
    local field = ("<i8"):pack(self:pick(FIELDS)):sub(1, size)
    return self:one_in(2) and field or field:reverse(), size
  end,
  function(self, text)
    return "", self:one_in(8) and #text or self:int(1, 16)
  end,
  function(self, text)
    local from = self:int(1, #text + 1)
    local part = text:sub(from, from + self:int(0, 40))
    return part, self:one_in(2) and #part or 0
  end,
  function(self)
    return self:pick(SIGNS):rep(self:one_in(20) and 300 or 1), self:int(0, 1)
  end,
  function(self, _, _, words)
    local word = self:pick(words or SIGNS)
    return word, self:one_in(2) and #word or 0
  end,
}

-- Replaces one match of a pattern.
function Chance:replace(text, pattern, make)
  local wanted, seen = self:int(1, math.max(1, select(2, text:gsub(pattern, "")))), 0
  return (
    text:gsub(pattern, function(found)
      seen = seen + 1
      return seen == wanted and make(found) or nil
    end)
  )
end

function Chance:renumber(text)
  return self:replace(text, "%d+", function()
    return self:pick(NUMERALS)
  end)
end

-- A few edits. `words` are those that mean something in the format.
function Chance:mutate(text, words)
  for _ = 1, self:pick { 1, 1, 1, 2, 3, 6 } do
    if self:one_in(8) then
      text = self:renumber(text)
    else
      local at = self:int(1, (self:one_in(4) and math.min(#text, 64) or #text) + 1)
      local put, taken = self:pick(EDITS)(self, text, at, words)
      text = text:sub(1, at - 1) .. put .. text:sub(at + taken)
    end
  end
  return text
end

-- One of the samples, most often changed.
function Chance:text(samples, words)
  local text = self:pick(samples)
  return self:one_in(4) and text or self:mutate(text, words or samples)
end

return function(number)
  return setmetatable({ state = number * 0x2545f4914f6cdd1d }, Chance)
end
