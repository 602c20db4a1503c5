-- Natural order: numbers by value, of any length, and letters without regard to case.
local text = require "atlasrun.native.text"

local natural = {}

---@param digits string
---@return string
local function number_key(digits)
  digits = digits:match "^0*(.*)$"
  return ("0%05d%s"):format(#digits, digits)
end

---Sorts in place. Names that tie, as `f2` and `f02` do, go by their bytes.
---@generic T
---@param list T[]
---@param name_of? fun(entry: T): string by default the entries are the names
---@return T[]
function natural.sort(list, name_of)
  local keys = {}
  for _, entry in ipairs(list) do
    local name = name_of and name_of(entry) or entry --[[@as string]]
    keys[entry] = text.composed(name):lower():gsub("%d+", number_key):gsub("/", "\2") .. "\1" .. name
  end
  table.sort(list, function(a, b)
    return keys[a] < keys[b]
  end)
  return list
end

return natural
