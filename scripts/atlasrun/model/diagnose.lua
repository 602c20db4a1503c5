-- A script may edit a job at any moment, and a check of the whole job before each use would be quadratic. So
-- the library trusts the tables, and only when its own Lua has tripped does it look for the edit to blame.
local native_job = require "atlasrun.native.job"
local reference = require "atlasrun.model.reference"
local states = require "atlasrun.model.state"

local blame = {}

---@param job atlasrun.Job
local function check(job)
  reference.check_lists(job)
  require("atlasrun.model.clips").list(job)
  if states[job].reference then
    native_job.check(job)
  else -- it has no layout yet
    local fields = { border = job.border, edge = job.edge, max_size = job.max_size, pages = job.pages }
    fields.frames, fields.pieces = {}, {}
    native_job.check(fields --[[@as table]])
  end
end

---What is wrong with the job, in place of an error from inside the library. Any other error stays as it is,
---and so does one that the job does not account for.
---@param job any
---@param message any
---@return any
function blame.message(job, message)
  local state = states[job or false]
  if not (state and state.exposed and type(message) == "string" and message:find "^atlasrun/") then
    return message
  end
  local sound, problem = pcall(check, job)
  return not sound and not tostring(problem):find "^atlasrun/" and problem or message
end

---@param job any
---@param done boolean
---@param ... any
---@return any ...
local function conclude(job, done, ...)
  if not done then
    error(blame.message(job, (...)), 0)
  end
  return ...
end

---Wraps a function that takes a job first.
---@generic F: function
---@param work F
---@return F
function blame.guarded(work)
  return function(job, ...)
    return conclude(job, pcall(work, job, ...))
  end
end

return blame
