-- Mistakes in a script's edits to a job that Lua itself would let pass.
local errors = require "atlasrun.util.errors"
local suggest = require "atlasrun.util.suggest"

local edits = {}

---A script may keep fields of its own beside the known ones, but not under a name that looks like a slip.
---@param owner string "frame", "clip" or "job"
---@param field any
---@param known string[]
---@param remedies table<string, string> for the names that people expect to work
---@param methods table<string, function>? which a field of the same name would hide
function edits.check_own_field(owner, field, known, remedies, methods)
  if methods and methods[field] then
    errors.raise("%s.%s is a method, and cannot be set; data of your own needs another name", owner, field)
  end
  local meant = type(field) == "string" and suggest.slip_for(field, known)
  if remedies[field] or meant then
    local remedy = remedies[field] or ("did you mean '%s'? Data of your own needs another name"):format(meant)
    errors.raise("a %s has no field '%s' to set; %s", owner, field, remedy)
  end
end

---The length of a list that must have no holes, and no entries beyond them.
---@param list table
---@param label string
---@return integer
function edits.length_of(list, label)
  local length = 0
  while list[length + 1] ~= nil do
    length = length + 1
  end
  for key in pairs(list) do
    if math.type(key) == "integer" and key > length then
      errors.raise(
        "%s has a hole at %d; take an entry out with table.remove, not with nil",
        label,
        length + 1
      )
    end
  end
  return length
end

return edits
