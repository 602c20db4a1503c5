-- A pipeline's limit on its decoded pages, and what a run that passes it is told.
local errors = require "atlasrun.util.errors"
local jobs = require "atlasrun.model.job"
local layout = require "atlasrun.model.layout"
local ledger = require "atlasrun.engine.ledger"
local memory = require "atlasrun.model.memory"
local progress = require "atlasrun.context.progress"
local registry = require "atlasrun.engine.registry"
local words = require "atlasrun.util.words"

---@class atlasrun.Budget
---@field bytes integer
---@field steps atlasrun.Use[] the pipeline's
---@field rehearse fun(steps: atlasrun.Step[]): atlasrun.Job runs others in their place

---@class atlasrun.Trial
---@field budget integer
---@field bytes integer what the pages take now
---@field steps atlasrun.Use[]
---@field try fun(steps: atlasrun.Step[], what: string): integer? what they take with those steps; nil if one fails

local budget = {}

local MOST_LISTED = 30

---The ordinary pages count, also beside a GPU format, since a device that lacks the format loads them.
---@param job atlasrun.Job
---@return integer
local function bytes_of(job)
  local parts = jobs.parts(job)
  return memory.by_format(parts.reference and layout.check(parts).pages or {})[1].bytes
end

---@param parts atlasrun.JobParts
---@param bytes integer
---@return string[]
local function cost_lines(parts, bytes)
  local costs, lines, rest = memory.by_clip(parts, bytes), {}, 0
  for index, cost in ipairs(costs) do
    local size = words.size(math.floor(cost.bytes + 0.5))
    lines[index] = index <= MOST_LISTED
        and ("  %10s  %s (%s)"):format(size, cost.name, words.counted(cost.frames, "frames"))
      or nil
    rest = rest + (lines[index] and 0 or cost.bytes)
  end
  lines[#lines + 1] = costs[#lines + 1]
    and ("  %10s  %d more"):format(words.size(math.floor(rest)), #costs - #lines)
  return lines
end

---@param job atlasrun.Job
function budget.check(job)
  local parts = jobs.parts(job)
  local limit = parts.budget
  local bytes = limit and bytes_of(job) or 0
  if not limit or bytes <= limit.bytes then
    return
  end
  local trial = { budget = limit.bytes, bytes = bytes, steps = limit.steps }
  function trial.try(steps, what)
    progress.begin(job.name, "over budget; trying " .. what, #limit.steps, #limit.steps, #limit.steps)
    local done, other = errors.try(limit.rehearse, nil, steps)
    local tried = done and bytes_of(other) or 0
    return tried > 0 and tried or nil
  end
  local savings = registry.find_savings(job, trial)
  local text = "%s: the pages take %s decoded, which is over the budget of %s\n%s\n%s"
  ledger.failure = errors.new(
    text:format(
      job.name,
      words.size(bytes),
      words.size(limit.bytes),
      table.concat(cost_lines(parts, bytes), "\n"),
      savings[1] and "Each of these has been tried, and fits:\n  " .. table.concat(savings, "\n  ")
        or "No smaller scale or frame rate was found to fit; move some frames to another pipeline, or raise `budget`"
    ),
    errors.CHECK
  )
  errors.throw(ledger.failure)
end

return budget
