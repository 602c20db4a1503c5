-- Names as they must be spelt to stay the same text in each kind of file.
local atlas = require "atlasrun.api"

local escape = {}

---@param text string
---@param pattern string
---@param format string for a byte's number
---@return string
local function bytes_as(text, pattern, format)
  return (text:gsub(pattern, function(byte)
    return format:format(byte:byte())
  end))
end

---A file's name as a relative URL. Only what a browser would misread is changed.
---@param name string
---@return string
function escape.url(name)
  return (bytes_as(name, "[%c%%#?:\\]", "%%%02X"):gsub("^ ", "%%20"))
end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---For text or a quoted attribute, in XML or HTML.
---@param text string
---@return string
function escape.markup(text)
  return bytes_as(text:gsub('[&<>"]', ENTITIES), "[\t\n\r]", "&#%d;")
end

---@param text string
---@return string # with its quotes; safe in a <style> element too
function escape.css_string(text)
  return '"' .. bytes_as(text, '[%c"\\<]', "\\%x ") .. '"'
end

---@param text string
---@return string # for an identifier, after its first letter
function escape.css_name(text)
  return bytes_as(text, "[^%w_\x80-\xff-]", "\\%06x ")
end

---@param text string
---@return string # with its quotes; for Lua 5.1 too
function escape.lua_string(text)
  return '"' .. bytes_as(text:gsub('["\\]', "\\%0"), "%c", "\\%03d") .. '"'
end

---@param text string JSON
---@return string # the same value, safe in a <script> element
function escape.script_json(text)
  return (text:gsub("<", "\\u003c"))
end

---@param number number
---@return string # to a thousandth
function escape.number(number)
  return atlas.json.number(math.floor(number * 1000 + 0.5) / 1000)
end

return escape
