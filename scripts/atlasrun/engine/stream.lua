-- How a source hands over its frames. Each batch goes through the frame steps that follow at once, so memory
-- follows what is kept and not the source's length.
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local jobs = require "atlasrun.model.job"
local options = require "atlasrun.options"
local pixels = require "atlasrun.native.pixels"
local progress = require "atlasrun.context.progress"
local states = require "atlasrun.model.state"

---@class atlasrun.Stream
---@field private source atlasrun.Task
---@field private followers atlasrun.Task[]
---@field private added integer frames
---@field private passed integer the job's count of added frames when the last batch had gone through
---@field private kept integer their bytes, after the frame steps
---@field private expected integer?
local Stream = {}
Stream.__index = Stream

local stream = {}

-- Fixed, so that what a Lua stage sees cannot depend on the number of threads.
local BATCH_BYTES, MOST_FRAMES = 32 << 20, 4096

---@param job atlasrun.Job
---@param mark integer the job's count of added frames at some moment
---@return atlasrun.Frame[] # those that have come since
local function added_since(job, mark)
  local state, frames = states[job], {}
  for index = math.max(#job.frames - (state.added - mark), 0) + 1, #job.frames do
    if (state.serials[job.frames[index]] or 0) > mark then
      table.insert(frames, job.frames[index])
    end
  end
  return frames
end

---Takes frames through frame steps. Those that a step adds go on with them, and those that it removes stay out.
---@param job atlasrun.Job
---@param frames atlasrun.Frame[]
---@param followers atlasrun.Task[]
---@return atlasrun.Frame[] # what has come through
function stream.pass(job, frames, followers)
  local state = states[job]
  for _, follower in ipairs(followers) do
    local mark, kept = state.added, {}
    for _, frame in ipairs(frames) do
      if state.serials[frame] ~= false then
        table.insert(kept, frame)
      end
    end
    follower:run_frames(kept)
    local added = added_since(job, mark)
    frames = table.move(added, 1, #added, #kept + 1, kept)
  end
  return frames
end

---Runs a source. Frames that it adds to the job by other means go through the frame steps too.
---@param source atlasrun.Task
---@param followers atlasrun.Task[] the frame steps after it
function stream.run(source, followers)
  local job, use = source.job, source.use
  local self = { source = source, followers = followers, added = 0, kept = 0, passed = states[job].added }
  use.stage.source(job, use.options, setmetatable(self, Stream))
  local rest = added_since(job, self.passed)
  if rest[1] then
    stream.pass(job, rest, followers)
  end
end

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= Stream then
    errors.raise("%s is a method of a stream; write stream:%s, with a colon", method, method)
  end
end

---How many frames of that size to add at a time.
---@param width integer
---@param height integer
---@return integer
function Stream:batch(width, height)
  check_self(self, "batch")
  width = options.integer("stream:batch", "width", width, 1, host.limits.side)
  height = options.integer("stream:batch", "height", height, 1, host.limits.side)
  return math.max(2, math.min(BATCH_BYTES // (4 * width * height), MOST_FRAMES) & ~1)
end

---Says what is coming, for the progress bar, and refuses at once what could never be held.
---@param count integer? frames, if that is known
---@param bytes integer? their size as RGBA
function Stream:expect(count, bytes)
  check_self(self, "expect")
  self.expected = count and options.integer("stream:expect", "count", count, 0)
  bytes = options.integer("stream:expect", "bytes", bytes or 0, 0)
  for _, follower in ipairs(self.followers) do
    if follower.use.custom or follower.use.role == "scale" then
      return
    end
  end
  host.need_memory(bytes)
end

---@param specs atlasrun.FrameSpec[] their images are the job's from now on
function Stream:add(specs)
  check_self(self, "add")
  if type(specs) ~= "table" or specs[1] == nil and next(specs) ~= nil then
    errors.raise(
      "stream:add takes a list of frames, as in { { name =, image = } }, not %s",
      options.show(specs)
    )
  end
  local source, job = self.source, self.source.job
  for _, spec in ipairs(specs) do
    if source.use.custom then
      job:add_frame(spec)
    else
      source:claim(jobs.append(job, spec))
    end
  end
  job:count("frames", #specs)
  local frames = stream.pass(job, added_since(job, self.passed), self.followers)
  self.passed = states[job].added
  for _, frame in ipairs(frames) do
    self.kept = self.kept + 4 * frame.image.width * frame.image.height
    if self.kept > BATCH_BYTES then -- below that, the saving is not worth the page faults
      pixels.release_clear(frame.image)
    end
  end
  self.added = self.added + #specs
  progress.advance(self.added, self.expected)
end

return stream
