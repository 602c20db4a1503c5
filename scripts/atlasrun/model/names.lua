-- The names of frames and clips.
local errors = require "atlasrun.util.errors"
local glob = require "atlasrun.util.glob"
local options = require "atlasrun.options"
local text = require "atlasrun.native.text"

local names = {}

---A name must survive JSON, C strings and file names.
---@param kind string what it names, such as "frame"
---@param name any
---@return string # with its accents composed
function names.checked(kind, name)
  if type(name) ~= "string" or name == "" then
    errors.raise("a %s's name must be a string that is not empty, not %s", kind, options.show(name))
  elseif not utf8.len(name) or name:find "%z" then
    local escaped = name:gsub("[%z\x80-\xff]", function(byte)
      return ("\\x%02x"):format(byte:byte())
    end)
    errors.raise(
      "the %s name '%s' is not plain UTF-8 text, so the map cannot hold it; rename it",
      kind,
      escaped
    )
  end
  return text.composed(name)
end

---What to file a name under, so that patterns find it without a look at every name: itself, and each start of it
---that ends in punctuation.
---@param name string
---@return string[]
function names.keys(name)
  local keys = { name }
  for after in name:gmatch "[%p ]()" do
    keys[#keys + 1] = after <= #name and name:sub(1, after --[[@as integer]] - 1) or nil
  end
  return keys
end

---@param pattern string
---@return string? # a key of every name that matches it, if they must have one in common
function names.key_of(pattern)
  pattern = text.composed(pattern)
  return not glob.has_wildcard(pattern) and pattern or pattern:match("^[^*?[{]*"):match "^.*[%p ]"
end

return names
