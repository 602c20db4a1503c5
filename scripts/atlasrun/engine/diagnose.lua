-- Makes an error fit to show: an explained one gets its place in the script, and any other a hint and a traceback.
local errors = require "atlasrun.util.errors"
local registry = require "atlasrun.engine.registry"
local suggest = require "atlasrun.util.suggest"

local diagnose = {}

local MOST_CALLS = 24

---@param message any
---@return boolean # whether the library's own Lua has tripped
function diagnose.is_internal(message)
  return type(message) == "string" and message:find "^atlasrun/" ~= nil
end

---The library's own calls are left out, unless the error is its own.
---@param message string
---@return string
local function with_traceback(message)
  local internal, lines = diagnose.is_internal(message), { message, "stack traceback:" }
  for level = 3, 200 do
    local frame = debug.getinfo(level, "Sln")
    if not frame or #lines > MOST_CALLS then
      break
    elseif frame.source:sub(1, 1) == "@" or internal and frame.currentline > 0 then
      local what = frame.name and ("function '%s'"):format(frame.name)
        or frame.what == "main" and "main chunk"
        or "a function"
      local line = ("\t%s:%d: in %s"):format(frame.source:sub(2), frame.currentline, what)
      if line ~= lines[#lines] then -- a recursion
        table.insert(lines, line)
      end
    end
  end
  return table.concat(lines, "\n")
end

---@param message string
---@return string
local function with_hint(message)
  local name = message:match "attempt to %a+ a nil value %(global '([%w_]+)'%)$"
  if name == "atlas" then
    return message .. '; start the script with: local atlas = require "atlasrun"'
  elseif not name then
    return message
  end
  local names = {}
  for _, stage in ipairs(registry.names()) do
    names[stage] = "atlas." .. stage
  end
  for level = 3, 6 do
    for index = 1, debug.getinfo(level, "l") and 200 or 0 do
      local variable = debug.getlocal(level, index)
      if not variable then
        break
      end
      names[variable] = variable
    end
  end
  local nearest = suggest.nearest(name, suggest.keys(names))
  return nearest and ("%s; did you mean %s?"):format(message, names[nearest]) or message
end

---Lua lists every file that it has tried, most of them in the system's folders.
---@param message string
---@return string
local function with_module_hint(message)
  local head, name = message:match "^([^\n]*module '([^\n]*)' not found):\n"
  if not head then
    return message
  end
  local stage = name:match "^atlasrun%.(.*)"
  if stage then
    return ("%s; %s"):format(head, suggest.hint(stage, registry.names(), "stages"))
  end
  return ("%s; there is no %s.lua in the script's folder, nor along package.path"):format(
    head,
    (name:gsub("%.", "/"))
  )
end

---A message handler: says where the error arose, once. That is the innermost line of the user's code that the step
---was running, or else the line of the step itself.
---@param problem any
---@param step { name: string?, where: string? }?
---@param guard function? the call that runs the step
---@return atlasrun.Error
function diagnose.explain(problem, step, guard)
  if errors.is_explained(problem) then
    local where = errors.where(guard) or step and step.where
    local text = (where and where .. ": " or "")
      .. (step and step.name and step.name .. ": " or "")
      .. problem.text
    return problem.placed and problem or errors.new(text, problem.status, true)
  end
  local text = with_module_hint(with_hint(tostring(problem)))
  if step and step.name then
    text = with_traceback(("%s\nin stage '%s' at %s"):format(text, step.name, step.where or "?"))
  elseif diagnose.is_internal(text) then
    text = with_traceback(text)
  end
  return errors.new(text, errors.FAULT, true)
end

return diagnose
