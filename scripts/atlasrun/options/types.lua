-- The kinds of value that an option can take: how each is checked, described, and read from text.
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local native_image = require "atlasrun.native.image"
local settings = require "atlasrun.context.settings"
local sizes = require "atlasrun.util.sizes"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.OptionType
---@field describe fun(option: atlasrun.Option): string finishes "it must be ..."
---@field convert fun(value: any, option: atlasrun.Option): any, string? the value in its one form; or nil, and a hint
---@field parse? fun(text: string, option: atlasrun.Option): any from --set's text; by default the text itself

---@type table<string, atlasrun.OptionType>
local types = {}

local COLORS = {
  black = "000000",
  blue = "0000ff",
  cyan = "00ffff",
  gray = "808080",
  green = "00ff00",
  grey = "808080",
  magenta = "ff00ff",
  red = "ff0000",
  white = "ffffff",
  yellow = "ffff00",
}

---@param description string
---@return fun(): string
local function always(description)
  return function()
    return description
  end
end

---@param option atlasrun.Option
---@return string
local function range_of(option)
  if option.min and option.max then
    return (" from %s to %s"):format(option.min, option.max)
  end
  return option.min and " of at least " .. option.min or option.max and " of at most " .. option.max or ""
end

---@param value any
---@param low number?
---@param high number?
---@return number?
local function number_within(value, low, high)
  local finite = type(value) == "number" and math.abs(value) < math.huge
  if finite and value >= (low or value) and value <= (high or value) then
    return value
  end
end

---@param value any
---@param low number?
---@param high number?
---@return integer?
local function integer_within(value, low, high)
  return number_within(value, low, high) and math.tointeger(value) or nil
end

---@param text string
---@return any
local function parse_number(text)
  return tonumber(text) or text
end

---@param text string
---@return any[]
local function parse_numbers(text)
  local list = {}
  for part in text:gmatch "[^%s{},x]+" do
    list[#list + 1] = parse_number(part)
  end
  return list
end

---A list of numbers that may also be given by name, and comes back as both.
---@param value any
---@param names string[]
---@param check fun(entry: any, index: integer): number?
---@return table?
local function tuple(value, names, check)
  if type(value) ~= "table" or #value > #names then
    return nil
  end
  local result = {}
  for index, name in ipairs(names) do
    local entry = check(value[index] or value[name], index)
    if not entry then
      return nil
    end
    result[index], result[name] = entry, entry
  end
  return result
end

---@param value any
---@return string?
local function text_of(value)
  return type(value) == "string" and value ~= "" and not value:find "%z" and value or nil
end

---@param text string
---@return any
local function parse_boolean(text)
  local word = text:lower()
  if word == "true" or word == "false" then
    return word == "true"
  end
  return text
end

---@param word string
---@param known string[]
---@return string?
local function hint_for(word, known)
  local nearest = suggest.nearest(word, known)
  return nearest and ('did you mean "%s"?'):format(nearest)
end

types.boolean = {
  describe = always "true or false",
  convert = function(value)
    if type(value) == "boolean" then
      return value
    end
  end,
  parse = parse_boolean,
}

types.integer = {
  describe = function(option)
    return "a whole number" .. range_of(option)
  end,
  convert = function(value, option)
    return integer_within(value, option.min, option.max)
  end,
  parse = parse_number,
}

types.number = {
  describe = function(option)
    return "a number" .. range_of(option)
  end,
  convert = function(value, option)
    return number_within(value, option.min, option.max)
  end,
  parse = parse_number,
}

types.choice = {
  describe = function(option)
    local words = option.switchable and { "false", "true" } or {}
    for _, choice in ipairs(option.choices) do
      words[#words + 1] = ('"%s"'):format(choice)
    end
    local last = table.remove(words)
    return #words > 0 and table.concat(words, ", ") .. " or " .. last or last
  end,
  convert = function(value, option)
    if option.switchable and type(value) == "boolean" then
      return option.choices[value and 2 or 1]
    elseif type(value) ~= "string" then
      return nil
    end
    local found
    for _, choice in ipairs(option.choices) do
      if choice == value then
        return choice
      elseif not found and tostring(choice):lower() == value:lower() then
        found = choice
      end
    end
    if found then
      return found
    end
    return nil, hint_for(value, option.choices)
  end,
  parse = function(text, option)
    if option.switchable then
      return parse_boolean(text)
    end
    return text
  end,
}

---@param digits string
---@return integer[]?
local function hex_channels(digits)
  digits = #digits == 3 and digits:gsub(".", "%0%0") or digits
  local channels = {}
  for pair in digits:gmatch ".." do
    channels[#channels + 1] = tonumber(pair, 16)
  end
  return (#digits == 6 or #digits == 8) and channels or nil
end

types.color = {
  describe = function(option)
    return (option.automatic and '"auto", ' or "") .. 'a colour\'s name, "#rrggbb" or {r, g, b}'
  end,
  convert = function(value, option)
    local word = type(value) == "string" and value:lower():match "^%s*(.-)%s*$"
    if word == "auto" and option.automatic then
      return word
    end
    local digits = word and (COLORS[word] or word:match "^#?(%x+)$")
    local color = tuple(
      digits and hex_channels(digits) or value,
      { "r", "g", "b", "a" },
      function(entry, index)
        return integer_within(entry or index == 4 and 255, 0, 255)
      end
    )
    if not color then
      return nil, word and hint_for(word, suggest.keys(COLORS)) or nil
    end
    local name = word or value.name -- a colour keeps its name when it is converted again
    color.name = COLORS[name] and name
    return color
  end,
  parse = function(text)
    return text:find "," and parse_numbers(text) or text
  end,
}

types.size = {
  describe = function(option)
    return "{width, height}, or one number for both, each a whole number" .. range_of(option)
  end,
  convert = function(value, option)
    return tuple(type(value) == "number" and { value, value } or value, { "width", "height" }, function(entry)
      return integer_within(entry, option.min or 1, option.max)
    end)
  end,
  parse = function(text)
    return text:find "^%d+$" and tonumber(text) or parse_numbers(text)
  end,
}

types.point = {
  describe = function(option)
    return "{x, y}, each a number" .. range_of(option)
  end,
  convert = function(value, option)
    return tuple(value, { "x", "y" }, function(entry)
      return number_within(entry, option.min, option.max)
    end)
  end,
  parse = parse_numbers,
}

types.rect = {
  describe = always "{x, y, width, height} in whole pixels, with a width and height of at least 1",
  convert = function(value, option)
    return tuple(value, { "x", "y", "width", "height" }, function(entry, index)
      return integer_within(entry, index > 2 and 1 or 0, option.max)
    end)
  end,
  parse = parse_numbers,
}

types.rects = {
  describe = always "{x, y, width, height} in whole pixels, or a list of them",
  convert = function(value, option)
    local list = {}
    for index, entry in ipairs(type(value) == "table" and type(value[1]) == "table" and value or { value }) do
      list[index] = types.rect.convert(entry, { max = option.max or host.limits.side })
      if not list[index] then
        return nil
      end
    end
    return list[1] and list
  end,
  parse = function(text)
    local numbers, list = parse_numbers(text), {}
    for first = 1, #numbers, 4 do
      list[#list + 1] = { table.unpack(numbers, first, first + 3) }
    end
    return list
  end,
}

types.bounds = {
  describe = function(option)
    return "true, false, or { min = A, max = B } with one or both, each a number" .. range_of(option)
  end,
  convert = function(value, option)
    if type(value) ~= "table" then
      return types.boolean.convert(value, option)
    end
    local bounds, names = {}, { "min", "max", min = "min", max = "max" }
    for key, entry in pairs(value) do
      if not names[key] or bounds[names[key]] or not number_within(entry, option.min, option.max) then
        return nil
      end
      bounds[names[key]] = entry
    end
    if bounds.min and bounds.max and bounds.min > bounds.max then
      return nil, "its min is more than its max"
    end
    return bounds
  end,
  parse = function(text)
    return text:find "," and parse_numbers(text) or parse_boolean(text)
  end,
}

types.bytes = {
  describe = always 'a size such as "16MB"',
  convert = function(value)
    local bytes = type(value) == "string" and sizes.parse(value) or math.tointeger(value)
    return bytes and bytes >= 1000 and bytes or nil -- a smaller number was surely meant in some unit
  end,
}

types.string = {
  describe = always "a string",
  convert = function(value)
    return type(value) == "string" and value or nil
  end,
}

types.path = {
  describe = always "a path",
  convert = function(value)
    if text_of(value) and value:find "[\a\b\t\n\v\f\r]" and not fs.lstat(settings.resolve(value)) then
      return nil, "a backslash in it was read as an escape, so write / between its folders"
    end
    return text_of(value) and settings.resolve(value)
  end,
}

types.glob = {
  describe = always 'a pattern such as "walk/*", or a list of them',
  convert = function(value)
    for _, pattern in ipairs(type(value) == "table" and value[1] and value or { value }) do
      if not text_of(pattern) then
        return nil
      end
    end
    return value
  end,
}

types.list = {
  describe = always "a list",
  convert = function(value)
    return type(value) == "table" and value or type(value) == "string" and { value } or nil
  end,
  parse = function(text)
    local list = {}
    for part in text:gmatch "[^,]+" do
      list[#list + 1] = parse_number(part:match "^%s*(.-)%s*$")
    end
    return list
  end,
}

for _, name in ipairs { "table", "function" } do
  types[name] = {
    describe = always("a " .. name),
    convert = function(value)
      return type(value) == name and value or nil
    end,
  }
end

types.image = {
  describe = always "an image",
  convert = function(value)
    return native_image.is_image(value) and value or nil
  end,
}

types.any = {
  describe = always "any value",
  convert = function(value)
    return value
  end,
  parse = function(text)
    return tonumber(text) or parse_boolean(text)
  end,
}

return types
