-- JSON with a fixed key order. lua-cjson parses, and encodes the strings; its own tables come out in a
-- different order on each run.
local errors = require "atlasrun.util.errors"
local suggest = require "atlasrun.util.suggest"

local cjson = require("cjson").new()
cjson.decode_invalid_numbers(false)

local DEEPEST = 100

---JSON with a fixed order of keys.
---@class atlasrun.json
local json = { null = cjson.null }

---Marks a table as an object, even if it is empty. The keys listed come first, and the rest sorted.
---@generic T: table
---@param fields T
---@param order string[]?
---@return T
function json.object(fields, order)
  return setmetatable(fields, { order = order or {} })
end

---@param text string
---@return string
function json.string(text)
  local encoded = cjson.encode(text)
  return encoded:find("\\/", 1, true) and encoded:gsub("\\(.)", { ["/"] = "/" }) or encoded
end

---The shortest form that reads back as the same number.
---@param number number
---@return string
function json.number(number)
  local whole = math.tointeger(number)
  if whole then
    return ("%d"):format(whole)
  elseif number ~= number or math.abs(number) == math.huge then
    errors.raise("JSON cannot hold the number %s", number)
  end
  local text = ("%.15g"):format(number)
  return ((tonumber(text) == number and text or ("%.17g"):format(number)):gsub(",", "."))
end

---@param value table
---@return string[]? # nil for a list
local function keys_of(value)
  local order = (getmetatable(value) or {}).order
  if not order and (value[1] ~= nil or next(value) == nil) then
    return nil
  end
  local keys, listed = {}, {}
  for _, group in ipairs { order or {}, suggest.keys(value) } do
    for _, key in ipairs(group) do
      if value[key] ~= nil and not listed[key] then
        table.insert(keys, key)
      end
      listed[key] = true
    end
  end
  return keys
end

---@param object table
---@return string[] # in the order in which `encode` writes them
function json.keys(object)
  return keys_of(object) or {}
end

---@param value any
---@param depth integer
---@param indent string
---@return string
local function encode(value, depth, indent)
  if type(value) == "string" then
    return json.string(value)
  elseif type(value) == "number" then
    return json.number(value)
  elseif value == nil or value == json.null or type(value) == "boolean" then
    return cjson.encode(value)
  elseif type(value) ~= "table" then
    errors.raise("JSON cannot hold a %s; leave it out", type(value))
  elseif #indent > 2 * DEEPEST then
    errors.raise("JSON cannot hold a table that holds itself, or over %d levels; leave it out", DEEPEST)
  end
  local keys, parts, inner = keys_of(value), {}, indent .. "  "
  for index, entry in ipairs(keys or value) do
    parts[index] = keys and json.string(entry) .. ": " .. encode(value[entry], depth - 1, inner)
      or encode(entry, depth - 1, inner)
  end
  local body = table.concat(parts, depth > 0 and ",\n" .. inner or ", ")
  if depth > 0 and #parts > 0 then
    body = "\n" .. inner .. body .. "\n" .. indent
  end
  return keys and "{" .. body .. "}" or "[" .. body .. "]"
end

---@param value any
---@param depth integer? how many levels get a line for each entry; 2 by default
---@return string
function json.encode(value, depth)
  return encode(value, math.tointeger(depth) or 2, "")
end

---@param value any
---@return any
local function with_integers(value)
  if type(value) == "table" then
    for key, entry in pairs(value) do
      value[key] = with_integers(entry)
    end
  end
  return type(value) == "number" and math.tointeger(value) or value
end

---@param text string
---@param from integer a string's opening quote
---@return integer # its closing one
local function end_of_string(text, from)
  local at = assert(text:find('["\\]', from + 1))
  while text:sub(at, at) ~= '"' do
    at = assert(text:find('["\\]', at + 2))
  end
  return at
end

---lua-cjson forgets the order of keys, and which empty tables were objects, so the text is gone through for those.
---@param text string valid JSON
---@param root any what it decodes to
local function mark_objects(text, root)
  local open, at = { { value = { root }, key = 1 } }, text:find '["{[]'
  while at do
    local sign, top = text:sub(at, at), open[#open]
    if sign == '"' then
      local from = at
      at = end_of_string(text, from)
      if top.order and not top.key then
        top.key = cjson.decode(text:sub(from, at))
        table.insert(top.order, top.key)
      end
    elseif sign == "," then
      top.key = not top.order and top.key + 1 or nil
    elseif sign == "{" or sign == "[" then
      local value, order = top.value[top.key], sign == "{" and {} or nil
      value = type(value) == "table" and value or {} -- a key may come twice
      open[#open + 1] =
        { value = setmetatable(value, order and { order = order }), order = order, key = not order and 1 }
    else
      open[#open] = nil
    end
    at = open[2] and text:find('["{}[%],]', at + 1)
  end
end

---Whole numbers come back as integers.
---@param text string
---@param ordered boolean? objects come back as `object` makes them, with their keys in the text's order
---@return any value nil if the text is not JSON
---@return string? problem
function json.decode(text, ordered)
  local parsed, value = pcall(cjson.decode, (text:gsub("^\xef\xbb\xbf", "")))
  if not parsed then
    return nil, value
  elseif ordered and type(value) == "table" then
    mark_objects(text, value)
  end
  return with_integers(value)
end

return json
