-- Errors are plain strings, so that a script's pcall sees what it expects. Those that atlasrun has explained
-- are listed with their exit status; any other is a bug in somebody's Lua, and earns a traceback.
local host = require "atlasrun.native.host"
local suggest = require "atlasrun.util.suggest"

local errors = { CHECK = 1, FAULT = 2 }

local MOST_CALLS = 24

local statuses = host.faults
---@type table<string, true> the messages that already say where they arose
local placed = {}

---Stops the run with a message that names the cause and the remedy.
---@param format string
---@param ... any
---@return any never
function errors.raise(format, ...)
  local message = format:format(...)
  statuses[message] = errors.FAULT
  error(message, 0)
end

---Stops the run because a check on the result failed: exit status 1, whatever catches the error.
---@param format string
---@param ... any
---@return any never
function errors.raise_check(format, ...)
  local message = format:format(...)
  statuses[message] = errors.CHECK
  error(message, 0)
end

---@param where string?
---@param message string
---@param status integer
---@return string
local function place(where, message, status)
  message = where and where .. ": " .. message or message
  statuses[message], placed[message] = status, true
  return message
end

---@param where string? "FILE:LINE"; nil for a fault that belongs to no line
---@param format string
---@param ... any
---@return any never
function errors.raise_at(where, format, ...)
  error(place(where, format:format(...), errors.FAULT), 0)
end

---A message that has been placed, with more text after it.
---@param message string
---@param text string
---@return string
function errors.extend(message, text)
  return place(nil, message .. text, statuses[message])
end

---@param message any
---@return integer
function errors.status(message)
  return statuses[message] or errors.FAULT
end

---The innermost place in the user's own code.
---@return string? # "FILE:LINE"
function errors.where()
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return nil
    elseif frame.source:sub(1, 1) == "@" and frame.currentline > 0 then
      return ("%s:%d"):format(frame.source:sub(2), frame.currentline)
    end
  end
end

---The library's own calls are left out, unless the error is its own.
---@param message string
---@return string
local function with_traceback(message)
  local internal, lines = message:find "^atlasrun/", { message, "stack traceback:" }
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
  for _, stage in ipairs(require("atlasrun.stages").names()) do
    names[stage] = "atlas." .. stage
  end
  for level = 3, 5 do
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
    return ("%s; %s"):format(head, suggest.hint(stage, require("atlasrun.stages").names(), "stages"))
  end
  return ("%s; there is no %s.lua in the script's folder, nor along package.path"):format(
    head,
    (name:gsub("%.", "/"))
  )
end

---@class atlasrun.FaultContext
---@field name string the stage
---@field where string? where its step was written
---@field custom boolean whether the user wrote the stage

---A message handler for xpcall: says where the error arose, once.
---@param message any
---@param step atlasrun.FaultContext? the step that was running
---@return string
function errors.explain(message, step)
  if placed[message] then
    return message
  elseif statuses[message] then
    local where = step and not step.custom and step.where or errors.where()
    return place(where, step and step.name .. ": " .. message or message, statuses[message])
  end
  local text = with_module_hint(with_hint(tostring(message)))
  if step then
    text = with_traceback(("%s\nin stage '%s' at %s"):format(text, step.name, step.where or "?"))
  elseif text:find "^atlasrun/" then
    text = with_traceback(text)
  end
  return place(nil, text, errors.FAULT)
end

return errors
