-- Values as Godot's text resources spell them.
local atlas = require "atlasrun.api"

local values = {}

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---Godot's strings cannot hold a zero byte, so it becomes the replacement character.
---@param text string
---@return string
function values.string(text)
  return '"' .. text:gsub('["\\\n\r\t]', ESCAPES):gsub("\0", "\u{fffd}") .. '"'
end

---@param kind string such as "Vector2"
---@param numbers number[]
---@return string
function values.numbers(kind, numbers)
  local texts = {}
  for index, number in ipairs(numbers) do
    texts[index] = atlas.json.number(number)
  end
  return ("%s(%s)"):format(kind, table.concat(texts, ", "))
end

---@generic T
---@param named table<string, T>
---@param spell fun(entry: T): string
---@return string
function values.dictionary(named, spell)
  local entries = {}
  for index, name in ipairs(atlas.json.keys(named)) do
    entries[index] = values.string(name) .. ": " .. spell(named[name])
  end
  return "{" .. table.concat(entries, ", ") .. "}"
end

---@param value any JSON data
---@return string
function values.json(value)
  if type(value) == "string" then
    return values.string(value)
  elseif type(value) ~= "table" or atlas.json.keys(value)[1] == nil and value[1] == nil then
    return atlas.json.encode(value)
  elseif value[1] == nil then
    return values.dictionary(value, values.json)
  end
  local entries = {}
  for index, entry in ipairs(value) do
    entries[index] = values.json(entry)
  end
  return "[" .. table.concat(entries, ", ") .. "]"
end

---@param kind "pipeline"|"frame"|"clip"
---@param name string
---@return string? # why Godot cannot hold that name
function values.check_name(kind, name)
  return kind == "pipeline" and name:find "\\" and "Godot reads a backslash in a file's name as a folder"
    or nil
end

return values
