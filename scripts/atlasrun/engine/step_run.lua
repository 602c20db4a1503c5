-- One step at work: its native state, its line in the report, and the guard round its errors.
local blame = require "atlasrun.model.diagnose"
local errors = require "atlasrun.util.errors"
local glob = require "atlasrun.util.glob"
local host = require "atlasrun.native.host"
local ledger = require "atlasrun.engine.ledger"
local native_image = require "atlasrun.native.image"
local native_job = require "atlasrun.native.job"
local order = require "atlasrun.engine.order"
local pixels = require "atlasrun.native.pixels"
local reference = require "atlasrun.model.reference"
local states = require "atlasrun.model.state"

---@class atlasrun.Task
---@field use atlasrun.Use
---@field job atlasrun.Job
---@field state atlasrun.JobState
---@field line atlasrun.Line
---@field handle atlasrun.NativeStep?
---@field selects? fun(name: string): boolean
---@field selected integer
local Task = {}
Task.__index = Task

local task = {}

---A step that runs inside another reports on that one's line.
---@param use atlasrun.Use
---@param job atlasrun.Job
---@return atlasrun.Task
function task.open(use, job)
  local state = states[job]
  local line = state.line
  if not line then
    line = { name = use.name, seconds = 0, counts = {}, labels = {}, error_sum = 0, error_pixels = 0 }
    table.insert(state.lines, line)
  end
  state.exposed = state.exposed or use.custom
  local selects = use.stage.per_frame and use.options.only and glob.matcher(use.options.only) or nil
  return setmetatable(
    { use = use, job = job, state = state, line = line, selects = selects, selected = 0 },
    Task
  )
end

---A check fails in a later step than the one at fault, so the commonest cause is named with it.
---@param problem string
---@param job atlasrun.Job
---@return string
local function with_late_change(problem, job)
  local name = reference.first_changed(job)
  if not name then
    return problem
  end
  local cause = " was changed after the first layout step; move the step that changes it before that one"
  return errors.extend(problem, "\n" .. name .. cause)
end

---Runs the work on this step's time, and under its name if it fails.
---@param work fun()
function Task:guard(work)
  local state, outer, started = self.state, self.state.line, host.clock()
  local keeps_proof = self.use.role == "verify" and not self.use.custom
  state.line, state.fresh = self.line, state.fresh and keeps_proof
  local done, problem = xpcall(work, function(message)
    return errors.explain(blame.message(self.job, message), self.use)
  end)
  local seconds = host.clock() - started
  state.line, state.fresh = outer, state.fresh and keeps_proof
  self.line.seconds = self.line.seconds + seconds
  if outer then
    outer.seconds = outer.seconds - seconds
  end
  if done then
    return
  elseif errors.status(problem) == errors.CHECK and not ledger.failure then
    problem = with_late_change(problem, self.job)
    ledger.failure = problem
  end
  error(problem, 0)
end

---@return atlasrun.NativeStep
function Task:native()
  self.handle = self.handle or self.use.stage.native.open(self.use.options)
  return self.handle
end

---A script's stage may have packed or encoded without saying that it `provides` that.
---@param job atlasrun.Job
---@param role string
---@return boolean
local function shows_work_of(job, role)
  local page = job.pages[1]
  if role == "pack" then
    return page ~= nil
  end
  return type(page) == "table" and page.bytes ~= nil
end

---What every step needs before it works.
function Task:prepare()
  local use, job, state = self.use, self.job, self.state
  local needed = order.needs(use.role)
  if needed and not state.done[needed] and not shows_work_of(job, needed) then
    errors.raise("it needs atlas.%s {} before it", needed)
  end
  if use.phase == "layout" or use.phase == "output" then
    reference.freeze(job)
  end
  if state.edited and state.reference and use.role and use.phase == "layout" and not job.pages[1] then
    state.edited = false
    reference.drop_unused_pieces(job)
  end
end

---@param frames atlasrun.Frame[]
---@return atlasrun.Frame[]
function Task:select(frames)
  local selected, with_data = {}, self.use.stage.batch ~= nil
  for _, frame in ipairs(frames) do
    if (with_data or not frame.data) and (not self.selects or self.selects(frame.name)) then
      selected[#selected + 1] = frame
    end
  end
  self.selected = self.selected + #selected
  return selected
end

---A frame step works on an image that belongs to its frame alone: one that a script supplied may be in use
---for other frames and pipelines.
---@param frames atlasrun.Frame[]
function Task:detach(frames)
  for _, frame in ipairs(frames) do
    if not self.state.private_images[frame.image] or self.state.holders[frame.image] ~= frame then
      frame.image = frame.image:copy()
    end
  end
end

---@param frame atlasrun.Frame
function Task:claim(frame)
  self.state.holders[frame.image], self.state.private_images[frame.image] = frame, true
end

---@param frame atlasrun.Frame
function Task:run_frame_in_lua(frame)
  local before = frame.image:copy()
  self:claim(frame)
  local returned = self.use.stage.frame(frame, self.use.options, self.job)
  if native_image.is_image(returned) and returned ~= frame.image then
    errors.raise "`frame` returned an image, which would be lost; assign it to frame.image"
  end
  native_job.check_frames { frame }
  local sum, count = pixels.solid_error(before, frame.image)
  self.line.error_sum, self.line.error_pixels = self.line.error_sum + sum, self.line.error_pixels + count
end

---@param frames atlasrun.Frame[]
function Task:run_frames(frames)
  self:guard(function()
    self:prepare()
    local selected = self:select(frames)
    if self.use.stage.batch then
      return self.use.stage.batch(selected, self.use.options, self.job)
    end
    self:detach(selected)
    if self.use.stage.frame then
      for _, frame in ipairs(selected) do
        self:run_frame_in_lua(frame)
      end
    else
      self:native():frames(selected)
      for _, frame in ipairs(selected) do
        self:claim(frame)
      end
    end
  end)
end

function Task:run_whole()
  local use, job = self.use, self.job
  local function native(target)
    self:native():run(target or job)
    return self:native():results()
  end
  self:guard(function()
    self:prepare()
    if use.stage.run then
      use.stage.run(job, use.options, use.stage.native and native --[[@as function]])
    else
      native()
    end
    if use.custom then
      reference.check_lists(job)
    end
  end)
end

---Ends a step that has done its work.
function Task:finish()
  local use, state, outer = self.use, self.state, self.state.line
  if self.handle then
    local results = self.handle:results()
    state.line = self.line
    for index, label in ipairs(use.stage.native.counters) do
      self.job:count(label, results[index])
    end
    state.line = outer
    self.line.error_sum = self.line.error_sum + results.error_sum
    self.line.error_pixels = self.line.error_pixels + results.error_pixels
    local _ <close> = self.handle
  end
  if self.selects and self.selected == 0 then
    self.job:warn(
      ("%s: no frame's name matches `only` at %s, so the step did nothing"):format(use.name, use.where)
    )
  end
  state.edited = state.edited or use.custom
  state.done[use.role or ""] = true
end

return task
