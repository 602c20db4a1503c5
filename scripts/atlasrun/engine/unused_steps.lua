-- Steps that a script wrote as statements, as if that ran them. One that is stored or passed on, and then not used,
-- is no mistake.
local script_text = require "atlasrun.context.script_text"
local suggest = require "atlasrun.util.suggest"

local unused_steps = {}

local EXPECTS_VALUE = { ["and"] = true, ["or"] = true, ["return"] = true }

---@type table<atlasrun.Step, { call: debuginfo, callee: string }>
local waiting = {}

---@param step atlasrun.Step
---@param call debuginfo? in the user's code
---@param callee string? what that calls the stage
function unused_steps.made(step, call, callee)
  waiting[step] = call and callee and { call = call, callee = callee }
end

---@param step atlasrun.Step
function unused_steps.used(step)
  waiting[step] = nil
end

---@param call debuginfo
---@param callee string
---@return boolean
local function is_statement(call, callee)
  local before, line = script_text.around(call)
  for at in line:gmatch("()%f[%w_.][%w_.]*" .. callee:gsub("%p", "%%%0") .. "%s*[{(\"']") do
    local last = (before .. line:sub(1, at --[[@as integer]] - 1)):reverse():match "^%s*(%a*%S?)"
    if not last:find "^[,{(=[]" and not EXPECTS_VALUE[last:match("^%a*"):reverse()] then
      return true
    end
  end
  return false
end

---@return string[] # a warning for each
function unused_steps.take()
  local text =
    "%s: this %s step is never run; put it in a pipeline's list, or call it with a job, as in %s {} (job)"
  local warnings = {}
  for step, made in pairs(waiting) do
    warnings[text:format(step.where, step.stage.name, step.stage.name)] = is_statement(made.call, made.callee)
      or nil
  end
  waiting = {}
  return suggest.keys(warnings)
end

return unused_steps
