-- One step at work: its native state, its line in the report, and the guard round its errors.
local dependencies = require "atlasrun.context.dependencies"
local diagnose = require "atlasrun.engine.diagnose"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local images = require "atlasrun.model.images"
local jobs = require "atlasrun.model.job"
local layout = require "atlasrun.model.layout"
local ledger = require "atlasrun.engine.ledger"
local reference = require "atlasrun.model.reference"
local registry = require "atlasrun.engine.registry"

---@class atlasrun.StepRun
---@field use atlasrun.Use
---@field job atlasrun.Job
---@field parts atlasrun.JobParts
---@field line atlasrun.Line
---@field private handle atlasrun.NativeStep?
---@field private edited boolean? it has had the job's frames or clips in its hands
local StepRun = {}
StepRun.__index = StepRun

---@param use atlasrun.Use
---@param job atlasrun.Job
---@return atlasrun.StepRun
function StepRun.open(use, job)
  local parts = jobs.parts(job)
  return setmetatable({ use = use, job = job, parts = parts, line = parts.log:line_for(use.name) }, StepRun)
end

---The library trusts a job's tables between its checks. If it has tripped, a script's edit may be to blame.
---@param parts atlasrun.JobParts
---@param problem any
---@return any
local function with_cause(parts, problem)
  if not diagnose.is_internal(problem) then
    return problem
  end
  local sound, cause = errors.try(function()
    jobs.check(parts, true)
    layout.check(parts)
  end)
  return not sound and errors.is_explained(cause) and cause or problem
end

---A check fails in a later step than the one at fault, so the commonest cause is named with it.
---@param parts atlasrun.JobParts
---@param problem atlasrun.Error
local function record_failure(parts, problem)
  local name = reference.first_changed(parts.reference, parts.roster.list)
  local cause = "\n%s was changed after the first layout step; move the step that changes it before that one"
  problem.text = problem.text .. (name and cause:format(name) or "")
  ledger.failure = problem
end

---Runs the work on this step's time and account, and under its name if it fails.
---@param work fun()
function StepRun:guard(work)
  local parts, log, line = self.parts, self.parts.log, self.line
  local outer, outer_step, started = log.line, log.step, host.clock()
  local frames_stale, clips_stale = parts.roster.stale, parts.clips.stale
  local _ <close> = dependencies.listen(function(kind, name)
    line.inputs[#line.inputs + 1] = log.step == self.use and kind ~= "effect" and { kind = kind, name = name }
      or nil
  end)
  log.line, log.step = line, self.use
  local done, problem = errors.try(work, function(problem)
    return diagnose.explain(with_cause(parts, problem), self.use, StepRun.guard)
  end)
  images.end_loans()
  os.setlocale "C" -- a stage may have changed it, and it decides how numbers are read and names are sorted
  local seconds = host.clock() - started
  log.line, log.step, line.seconds = outer, outer_step, line.seconds + seconds
  self.edited = self.edited
    or parts.roster.stale and not frames_stale
    or parts.clips.stale and not clips_stale
  if outer then
    outer.seconds = outer.seconds - seconds
  end
  if not done and errors.status(problem) == errors.CHECK and not ledger.failure then
    record_failure(parts, problem)
  end
  if not done then
    errors.throw(problem)
  end
end

---@return atlasrun.NativeStep
function StepRun:native()
  self.handle = self.handle or self.use.stage.native.open(self.use.options)
  return self.handle
end

---What every step needs before it works.
function StepRun:prepare()
  local use, parts, needed = self.use, self.parts, self.use.stage.needs
  images.end_loans()
  if needed and not parts.done[needed] then
    local other = registry.find(needed)
    if not (other and other.is_done and other.is_done(self.job)) then
      errors.raise("it needs %s%s {} before it", other and "atlas." or "", needed)
    end
  end
  if use.phase == "layout" or use.phase == "output" then
    jobs.freeze(parts)
  end
  if use.phase == "layout" and use.stage.provides and not parts.fields.pages[1] then
    layout.drop_unused_pieces(parts)
  end
end

---@private
---@param given { frames: atlasrun.Frame[]?, groups: atlasrun.Frame[][]? }
---@return atlasrun.NativeResults
function StepRun:run_native(given)
  local view, chosen, group_of = layout.native_view(self.parts), {}, {}
  for _, frame in ipairs(given.frames or {}) do
    chosen[frame] = true
  end
  for number, group in ipairs(given.groups or {}) do
    for _, frame in ipairs(group) do
      group_of[frame] = number
    end
  end
  local arguments = { clips = {}, skipped = {} }
  for index, frame in ipairs(self.parts.roster.list) do
    arguments.clips[index], arguments.skipped[index] = group_of[frame], given.frames and not chosen[frame]
  end
  self:native():run(view, arguments)
  return self:native():results()
end

---@param pages atlasrun.Page[]
---@return string?
local function first_bytes(pages)
  return type(pages[1]) == "table" and pages[1].bytes or nil
end

---Runs a stage that takes the whole job.
function StepRun:run_whole()
  local use, fields = self.use, self.parts.fields
  local was_packed, bytes = fields.pages[1] ~= nil, first_bytes(fields.pages)
  local function native(given)
    return self:run_native(given or {})
  end
  self:guard(function()
    self:prepare()
    if use.stage.run then
      use.stage.run(self.job, use.options, use.stage.native and native --[[@as function]])
    else
      native()
    end
  end)
  self.line.packed = self.line.packed or not was_packed and fields.pages[1] ~= nil
  self.parts.log.encoder = first_bytes(fields.pages) ~= bytes and self.line or self.parts.log.encoder
end

---Reports what its native half has done so far. If more frames come, that starts afresh.
function StepRun:close_native()
  local log, handle <close> = self.parts.log, self.handle
  if not handle then
    return
  end
  self.handle = nil
  handle:finish()
  local results = handle:results()
  for index, label in ipairs(self.use.stage.native.counters) do
    log:count(label, results[index])
  end
  log:count_error(results.error_sum, results.error_pixels)
  for _, note in ipairs(results.notes) do
    log:note(note)
  end
  for _, warning in ipairs(results.warnings) do
    log:warn(warning)
  end
  for _, mark in ipairs(results.marks) do
    log:mark(mark)
  end
end

---Ends a step that has done its work, and checks what it may have edited.
function StepRun:finish()
  self:guard(function()
    self:close_native()
    if self.edited then
      jobs.check(self.parts)
    end
  end)
  self.parts.done[self.use.role] = true
end

return StepRun
