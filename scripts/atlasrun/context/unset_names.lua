-- In `{ filter = nearest }`, Lua reads a variable that has no value and leaves the field out, so the table cannot
-- show the mistake. Reads of such globals are kept here until a step or a pipeline is handed its table.
local errors = require "atlasrun.util.errors"
local script_text = require "atlasrun.context.script_text"

local unset_names = {}

---@type table<string, debuginfo> the last read of each name
local reads = {}

function unset_names.watch()
  setmetatable(_G, {
    __index = function(_, name)
      if type(name) == "string" and name:find "^[%a_][%w_]*$" then
        reads[name] = debug.getinfo(2, "Slf")
      end
    end,
  })
end

---Only a name that is a whole value counts: `size or 2` is what its writer meant.
---@param name string
---@param read debuginfo Lua may date a read to the line of the brace after it
---@param missing table<string, boolean> the fields that the table could have, and has not
---@return string? # the remedy
local function misuse(name, read, missing)
  local text = table.concat { script_text.around(read) }
  local field = text:match("[{,;]%s*([%a_][%w_]*)%s*=%s*" .. name .. "%s*[,;}]")
  if field and missing[field] then
    return ('did you mean %s = "%s"? If it may be unset, write `%s or nil`'):format(field, name, name)
  elseif text:find("[{,;]%s*" .. name .. "%s*[,;]?%s*}") then
    return "check its spelling, or put it in quotes if it is text"
  end
end

---Refuses the table of the call that the script is making, if an entry of it came out nil in that way.
---@param owner string what is called
---@param declared { name: string }[] the fields that it takes
---@param given table
function unset_names.check(owner, declared, given)
  local missing = {}
  for _, field in ipairs(next(reads) and declared or {}) do
    missing[field.name] = given[field.name] == nil
  end
  local where, call = errors.where()
  local first, remedy
  for name, read in pairs(reads) do
    if call and read.func == call.func and read.currentline >= call.currentline then
      local found = (not first or name < first) and misuse(name, read, missing)
      first, remedy, reads[name] = found and name or first, found or remedy, nil
    end
  end
  if first then
    errors.raise_at(where, "%s: the variable '%s' has no value; %s", owner, first, remedy)
  end
end

return unset_names
