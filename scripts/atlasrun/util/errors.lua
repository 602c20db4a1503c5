-- Errors that atlasrun has explained. One carries its exit status for as long as the library handles it; a script
-- that catches it gets plain text. Any other error is a bug in somebody's Lua, and earns a traceback.
local native = require "atlasrun.native.errors"

---@class atlasrun.Error
---@field text string names the cause and the remedy
---@field status integer
---@field placed boolean? the text already says where it arose
local Error = {}

---@return string
function Error:__tostring()
  return self.text
end

local errors = { CHECK = 1, FAULT = 2 }

local DEEPEST = 200 -- calls; a search of the stack takes quadratic time

local pcall, xpcall = pcall, xpcall

---@param text string
---@param status integer
---@param placed boolean?
---@return atlasrun.Error
function errors.new(text, status, placed)
  return setmetatable({ text = text, status = status, placed = placed }, Error)
end

---@param value any
---@return boolean
function errors.is_explained(value)
  return getmetatable(value) == Error
end

---@param problem any
---@return integer
function errors.status(problem)
  return errors.is_explained(problem) and problem.status or errors.FAULT
end

---As xpcall, but an explained error arrives with its status.
---@param work function
---@param handler? fun(problem: any): any
---@param ... any
---@return boolean done
---@return any # the work's result, or the problem
function errors.try(work, handler, ...)
  local done, outcome = xpcall(work, handler or function(problem)
    return problem
  end, ...)
  return done, outcome
end

---@return boolean # whether the nearest protected call is `try`
local function is_tried()
  for level = 3, DEEPEST do
    local call = debug.getinfo(level, "f")
    if not call then
      return false
    elseif call.func == pcall or call.func == xpcall then
      return (debug.getinfo(level + 1, "f") or {}).func == errors.try
    end
  end
  return true
end

---Raises what `try` has caught.
---@param problem any
---@return any never
function errors.throw(problem)
  error(errors.is_explained(problem) and not is_tried() and problem.text or problem, 0)
end

function native.raise(text, status)
  errors.throw(errors.new(text, status))
end

---Stops the run with a message that names the cause and the remedy.
---@param format string
---@param ... any
---@return any never
function errors.raise(format, ...)
  errors.throw(errors.new(format:format(...), errors.FAULT))
end

---Stops the run because a check on the result failed: exit status 1, whatever catches the error.
---@param format string
---@param ... any
---@return any never
function errors.raise_check(format, ...)
  errors.throw(errors.new(format:format(...), errors.CHECK))
end

---@param where string? "FILE:LINE"; nil for an error that belongs to no line
---@param format string
---@param ... any
---@return any never
function errors.raise_at(where, format, ...)
  errors.throw(errors.new((where and where .. ": " or "") .. format:format(...), errors.FAULT, true))
end

---The innermost call in the user's own code.
---@param within function? look no further out than a call of this
---@return string? # "FILE:LINE"
---@return debuginfo?
function errors.where(within)
  for level = 2, DEEPEST do
    local call = debug.getinfo(level, "Slf")
    if not call or call.func == within then
      return nil
    elseif call.source:sub(1, 1) == "@" and call.currentline > 0 then
      return ("%s:%d"):format(call.source:sub(2), call.currentline), call
    end
  end
end

return errors
