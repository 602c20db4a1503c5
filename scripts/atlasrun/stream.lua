-- How a source hands over its frames. Each batch goes through the frame steps that follow at once, so memory
-- follows what is kept and not the source's length.
local fault = require "atlasrun.fault"
local host = require "atlasrun.native.host"
local jobs = require "atlasrun.job"
local options = require "atlasrun.options"
local pixels = require "atlasrun.native.pixels"
local progress = require "atlasrun.progress"

---@class atlasrun.Stream
---@field private source atlasrun.Task
---@field private followers atlasrun.Task[]
---@field private added integer frames
---@field private kept integer their bytes, after the frame steps
---@field private expected integer?
local Stream = {}
Stream.__index = Stream

local stream = {}

-- Fixed, so that what a Lua stage sees cannot depend on the number of threads.
local BATCH_BYTES, MOST_FRAMES = 32 << 20, 4096

---@param source atlasrun.Task
---@param followers atlasrun.Task[] the frame steps after it
---@return atlasrun.Stream
function stream.new(source, followers)
  return setmetatable({ source = source, followers = followers, added = 0, kept = 0 }, Stream)
end

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= Stream then
    fault.raise("%s is a method of a stream; write stream:%s, with a colon", method, method)
  end
end

---@param method string
---@param name string
---@param value any
---@param low integer
---@param high integer?
---@return integer
local function integer_argument(method, name, value, low, high)
  return options.convert("stream:" .. method, { name = name, type = "integer", min = low, max = high }, value)
end

---How many frames of that size to add at a time.
---@param width integer
---@param height integer
---@return integer
function Stream:batch(width, height)
  check_self(self, "batch")
  width = integer_argument("batch", "width", width, 1, host.limits.side)
  height = integer_argument("batch", "height", height, 1, host.limits.side)
  return math.max(2, math.min(BATCH_BYTES // (4 * width * height), MOST_FRAMES) & ~1)
end

---Says what is coming, for the progress bar, and refuses at once what could never be held.
---@param count integer? frames, if that is known
---@param bytes integer? their size as RGBA
function Stream:expect(count, bytes)
  check_self(self, "expect")
  self.expected = count and integer_argument("expect", "count", count, 0)
  bytes = integer_argument("expect", "bytes", bytes or 0, 0)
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
    fault.raise(
      "stream:add takes a list of frames, as in { { name =, image = } }, not %s",
      options.show(specs)
    )
  end
  local source, frames = self.source, {}
  for index, spec in ipairs(specs) do
    frames[index] = source.use.custom and source.job:add_frame(spec) or jobs.append(source.job, spec)
    if not source.use.custom then
      source:claim(frames[index])
    end
  end
  source.job:count("frames", #frames)
  for _, follower in ipairs(self.followers) do
    follower:run_frames(frames)
  end
  for _, frame in ipairs(frames) do
    self.kept = self.kept + 4 * frame.image.width * frame.image.height
    if self.kept > BATCH_BYTES then -- below that, the saving is not worth the page faults
      pixels.release_clear(frame.image)
    end
  end
  self.added = self.added + #frames
  progress.advance(self.added, self.expected)
end

return stream
