-- A step that works frame by frame, as frames pass through it. One that looks across frames has a queue, in which
-- they wait in order until what it needs has come.
local Study = require "atlasrun.engine.study"
local WholeClips = require "atlasrun.engine.whole_clips"
local Window = require "atlasrun.engine.window"
local declaration = require "atlasrun.engine.declaration"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local glob = require "atlasrun.util.glob"
local images = require "atlasrun.model.images"
local native_image = require "atlasrun.native.image"
local pixels = require "atlasrun.native.pixels"

---@alias atlasrun.Waiting { frame: atlasrun.Frame, clips: string[], chosen: boolean?, index: integer }
---@alias atlasrun.Queue { [integer]: atlasrun.Waiting, first: integer, last: integer }

---What is known of the frames that are still to come to a step.
---@class atlasrun.Supply
---@field is_open fun(clip: string): boolean whether more of the clip may come
---@field even_size fun(clip: string): string? the size that its source has promised for all its cells

---How little of a clip will do for a stage that waits for it.
---@class atlasrun.Need
---@field sizes_only boolean its first frames, if all cells have one size
---@field enough integer? its first frames, if so many of them have ink

---@class atlasrun.Hold
---@field admit fun(self: atlasrun.Hold, entries: atlasrun.Waiting[])
---@field ready fun(self: atlasrun.Hold, queue: atlasrun.Queue, supply: atlasrun.Supply): integer the last that can go

---@class atlasrun.FrameStep
---@field run atlasrun.StepRun
---@field patterns string[]? its `only`, unless it must see the other frames too
---@field hold atlasrun.Hold?
---@field held table<string, integer> how many frames of each clip wait
---@field package window atlasrun.Window?
---@field studies boolean? all its frames wait for one clip
---@field state table a `batch` stage's own, for one run of the step
---@field private waiting integer the bytes of the frames that have had to wait
---@field private queue atlasrun.Queue
---@field private only { pattern: string, matches: (fun(name: string): boolean) }[]?
---@field private numbers table<string, integer> of clips, for a native stage
local FrameStep = {}
FrameStep.__index = FrameStep

-- A stage with a window works on this many bytes of frames at a time, so that their copies can be freed on the way.
local CHUNK_BYTES = 64 << 20
-- Up to this many bytes of waiting frames, giving back their clear rows is not worth the page faults.
local SMALL_BYTES = 32 << 20

---@param run atlasrun.StepRun
---@return atlasrun.FrameStep
function FrameStep.new(run)
  local stage, options = run.use.stage, run.use.options
  local self = setmetatable(
    { run = run, queue = { first = 1, last = 0 }, held = {}, state = {}, waiting = 0, numbers = {} },
    FrameStep
  )
  self.patterns = type(options.only) == "string" and { options.only } or options.only
  for index, pattern in ipairs(self.patterns or {}) do
    self.only = self.only or {}
    self.only[index] = { pattern = pattern, matches = glob.matcher(pattern) }
  end
  run:guard(function()
    local reach = declaration.resolved(stage, "window", options) or stage.native and stage.native.window
    local needs = stage.clip and "all" or declaration.resolved(stage, "needs_clip", options) or "none"
    if reach and (reach > 0 or not stage.native) then
      self.window, self.patterns = Window.new(reach, run.parts.clips), nil
    end
    local need = { sizes_only = needs == "sizes", enough = declaration.resolved(stage, "enough", options) }
    self.hold = self.window or needs ~= "none" and WholeClips.new(need) or nil
    local studied = declaration.resolved(stage, "studies", options)
    if studied then
      self.studies = true
      self.hold, self.patterns = Study.new(run, studied, self.state, need, self.hold), nil
    end
  end)
  return self
end

---@private
---@param frame atlasrun.Frame
---@return boolean
function FrameStep:chooses(frame)
  local chosen, matched = not self.only, self.run.line.matched
  for _, entry in ipairs(self.only or {}) do
    if not (chosen and matched[entry.pattern]) and entry.matches(frame.name) then
      chosen, matched[entry.pattern] = true, true
    end
  end
  return chosen and (not frame.data or self.run.use.stage.batch ~= nil)
end

---Calls a Lua function that may change the frames, and measures the colour error that it adds.
---@private
---@param list atlasrun.Frame[]
---@param field "frame"|"clip"
---@param subject any its first argument
---@param context any its last
function FrameStep:call(list, field, subject, context)
  local run, before = self.run, {}
  for index, frame in ipairs(list) do
    before[index] = frame.image:copy()
  end
  local returned = run.use.stage[field](subject, run.use.options, run.job, context)
  if native_image.is_image(returned) and returned ~= list[1].image then
    errors.raise("`%s` returned an image, which would be lost; assign it to frame.image", field)
  end
  images.end_loans()
  for index, frame in ipairs(list) do
    frames.check(frame)
    run.parts.log:count_error(pixels.solid_error(before[index], frame.image))
  end
end

---@private
---@param list atlasrun.Frame[] whole clips
function FrameStep:work_on_clips(list)
  local clips, chosen, calls, seen = self.run.parts.clips, {}, {}, {}
  for _, frame in ipairs(list) do
    local names = clips:of(frame)
    chosen[frame], calls[#calls + 1] = true, not names[1] and { frames = { frame } } or nil
    for _, name in ipairs(names) do
      calls[#calls + 1] = not seen[name] and { name = name, frames = assert(clips:get(name)).frames } or nil
      seen[name] = true
    end
  end
  for _, call in ipairs(calls) do
    local members, taken = {}, {}
    for _, frame in ipairs(call.frames) do
      members[#members + 1] = chosen[frame]
          and not taken[frame]
          and self.run.parts.roster:holds(frame)
          and frame
        or nil
      taken[frame] = true
    end
    if members[1] then
      self:call(members, "clip", table.move(members, 1, #members, 1, {}), call.name)
    end
  end
end

---The report has a mark as the step saw it. On its frame it follows the pixels.
---@param list table[] the fields of frames
---@param marks atlasrun.Mark[]
local function add_suspects(list, marks)
  local named = {}
  for _, fields in ipairs(marks[1] and list or {}) do
    named[fields.name] = fields
  end
  for _, mark in ipairs(marks) do
    local fields = named[mark.frame]
    fields.suspects = fields.suspects or {}
    table.insert(fields.suspects, { x = mark.x, y = mark.y, width = mark.width, height = mark.height })
  end
end

---@private
---@param list atlasrun.Frame[]
function FrameStep:work_natively(list)
  local fields, arguments, numbers = {}, { clips = {}, positions = {}, neighbours = {} }, self.numbers
  for index, frame in ipairs(list) do
    local clip = frame.clip
    if clip and not numbers[clip] then
      numbers[clip], numbers[0] = (numbers[0] or 0) + 1, (numbers[0] or 0) + 1
    end
    fields[index], arguments.clips[index] = frames.fields(frame), numbers[clip]
    if self.window then
      local near, at = self.window:take(frame)
      for offset, neighbour in pairs(near) do
        near[offset] = frames.fields(neighbour)
      end
      arguments.neighbours[index], arguments.positions[index] = near, at - 1
    end
  end
  add_suspects(fields, self.run:native():frames(fields, arguments))
end

---@private
---@param list atlasrun.Frame[] those that it has chosen
function FrameStep:work(list)
  local run, stage = self.run, self.run.use.stage
  if stage.batch then
    stage.batch(list, run.use.options, run.job, self.state)
  elseif stage.clip then
    self:work_on_clips(list)
  elseif not stage.frame then
    self:work_natively(list)
  end
  for _, frame in ipairs(stage.frame and list or {}) do
    local near = self.window and self.window:take(frame)
    if run.parts.roster:holds(frame) then
      self:call({ frame }, "frame", frame, near)
    end
  end
end

---@private
---@param list atlasrun.Frame[]
function FrameStep:enqueue(list)
  local queue, entries = self.queue, {}
  for at, frame in ipairs(list) do
    queue.last = queue.last + 1
    entries[at] = { frame = frame, clips = self.run.parts.clips:of(frame), index = queue.last }
    queue[queue.last], entries[at].chosen = entries[at], self:chooses(frame)
    for _, name in ipairs(entries[at].clips) do
      self.held[name] = (self.held[name] or 0) + 1
    end
  end
  self.hold:admit(entries)
end

---@private
---@param last integer
---@return atlasrun.Frame[] # the queue's frames up to there, worked on
function FrameStep:dequeue(last)
  local queue, passed, chosen, bytes = self.queue, {}, {}, 0
  for index = queue.first, last do
    local entry = queue[index]
    queue[index], queue.first, passed[#passed + 1] = nil, index + 1, entry.frame
    for _, name in ipairs(entry.clips) do
      self.held[name] = self.held[name] > 1 and self.held[name] - 1 or nil
    end
    chosen[#chosen + 1] = entry.chosen and entry.frame or nil
    bytes = bytes + (self.window and 4 * entry.frame.image.width * entry.frame.image.height or 0)
    if chosen[1] and (index == last or bytes > CHUNK_BYTES and chosen[2]) then
      self:work(chosen)
      chosen, bytes = {}, 0
    end
  end
  return passed
end

---Frames that wait for a whole clip give back the memory behind their clear rows, as kept ones do.
---@private
---@param first integer the place in the queue of the first that is new
function FrameStep:lighten(first)
  for index = math.max(first, self.queue.first), self.window and 0 or self.queue.last do
    local image = self.queue[index].frame.image
    self.waiting = self.waiting + 4 * image.width * image.height
    if self.waiting > SMALL_BYTES then
      pixels.release_clear(image)
    end
  end
end

---@param list atlasrun.Frame[] the frames that have come
---@param supply atlasrun.Supply
---@return atlasrun.Frame[] # those that go on
function FrameStep:pass(list, supply)
  self.run:guard(function()
    self.run:prepare()
    if self.hold then
      local first = self.queue.last + 1
      self:enqueue(list)
      list = self:dequeue(self.hold:ready(self.queue, supply))
      self:lighten(first)
      return
    end
    local chosen = {}
    for _, frame in ipairs(list) do
      chosen[#chosen + 1] = self:chooses(frame) and frame or nil
    end
    if chosen[1] then
      self:work(chosen)
    end
  end)
  if self.window then
    self.window:tidy(supply)
  end
  return list
end

---@return boolean
function FrameStep:is_busy()
  return self.queue.first <= self.queue.last
end

function FrameStep:finish()
  local idle = {}
  for _, entry in ipairs(self.only or {}) do
    idle[#idle + 1] = not self.run.line.matched[entry.pattern] and entry.pattern or nil
  end
  self.run:guard(function()
    self.run.parts.log:warn_of_idle("only", idle)
    if self.run.use.stage.finish then
      self.run.use.stage.finish(self.run.use.options, self.run.job, self.state)
    end
  end)
  self.run:finish()
end

return FrameStep
