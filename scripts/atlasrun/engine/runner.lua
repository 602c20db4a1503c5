-- Runs steps on a job.
local blame = require "atlasrun.model.diagnose"
local ledger = require "atlasrun.engine.ledger"
local plan = require "atlasrun.engine.plan"
local progress = require "atlasrun.context.progress"
local states = require "atlasrun.model.state"
local stream = require "atlasrun.engine.stream"
local task = require "atlasrun.engine.step_run"

local runner = {}

---@param use atlasrun.Use?
---@return boolean
local function streams(use)
  if not use then
    return false
  end
  local before_layout = use.phase == "pixels" or use.phase == "anywhere"
  return use.stage.source ~= nil or use.stage.per_frame and before_layout
end

---@param tasks atlasrun.Task[]
---@param index integer
---@return atlasrun.Task[]
local function followers_of(tasks, index)
  local followers = {}
  for at = index + 1, #tasks do
    if tasks[at].use.stage.per_frame then
      table.insert(followers, tasks[at])
    end
  end
  return followers
end

---Sources and frame steps that stand together. The frames there already, and then each source's, go through
---the frame steps after them: the same result as one step at a time, in the same order for each step.
---@param tasks atlasrun.Task[]
---@param job atlasrun.Job
local function run_streaming(tasks, job)
  if job.frames[1] then
    stream.pass(job, job.frames, followers_of(tasks, 0))
  end
  for index, source in ipairs(tasks) do
    if source.use.stage.source then
      source:guard(function()
        stream.run(source, followers_of(tasks, index))
      end)
    end
  end
end

---@param job atlasrun.Job
---@param uses atlasrun.Use[] one step, or several that stream
local function run_group(job, uses)
  local tasks = {}
  for index, use in ipairs(uses) do
    tasks[index] = task.open(use, job)
  end
  if uses[1].stage.source or uses[1].stage.per_frame then
    run_streaming(tasks, job)
  else
    tasks[1]:run_whole()
  end
  for _, finished in ipairs(tasks) do
    finished:finish()
  end
end
run_group = blame.guarded(run_group)

---@param steps atlasrun.Use[]
---@param job atlasrun.Job
function runner.run_plan(steps, job)
  local first = 1
  while steps[first] do
    local last, names = first, { steps[first].name }
    while streams(steps[last]) and streams(steps[last + 1]) do
      last = last + 1
      names[#names + 1] = steps[last].name
    end
    progress.begin(job.name, table.concat(names, ", "), first, last, #steps)
    run_group(job, table.move(steps, first, last, 1, {}))
    first = last + 1
  end
end

---Runs one step: inside another, or on a job whose pipeline has ended.
---@param step atlasrun.Step
---@param job atlasrun.Job
function runner.run_step(step, job)
  local state = states[job]
  if state.result and not state.reopened then
    state.reopened = true
    table.insert(ledger.reopened, job)
  end
  rawset(job, "stats", nil)
  run_group(job, { plan.use(step, job.name, state.reference and "layout" or "pixels") })
end

return runner
