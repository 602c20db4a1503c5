-- The library trusts its own calls. Where it hands a helper to scripts, the arguments are checked first, so that a
-- slip is reported at the script's line and not from inside the library.
local options = require "atlasrun.options"

---@param label string
---@param work function
---@param signature string such as "items: string[], depth: integer?", in the types that options have
---@return function # it passes on only the arguments that the signature names
local function checked(label, work, signature)
  local parameters = {}
  for name, kind, form in signature:gmatch "([%w_]+): (%a+)([][?]*)" do
    local option = { name = name, type = form == "[]" and "table" or kind }
    local entry = form == "[]" and { name = name .. "[i]", type = kind }
    table.insert(parameters, { option = option, entry = entry, optional = form == "?" })
  end
  return function(...)
    local values = { ... }
    for index, parameter in ipairs(parameters) do
      if values[index] ~= nil or not parameter.optional then
        options.convert(label, parameter.option, values[index])
      end
      for _, entry in ipairs(parameter.entry and values[index] or {}) do
        options.convert(label, parameter.entry, entry)
      end
    end
    return work(table.unpack(values, 1, #parameters))
  end
end

---@generic T: table
---@param label string
---@param functions T
---@param signatures table<string, string> by name, for those that need one
---@return T # a copy
return function(label, functions, signatures)
  local public = {}
  for name, value in pairs(functions) do
    public[name] = signatures[name] and checked(label .. "." .. name, value, signatures[name]) or value
  end
  return public
end
