-- How a source hands over its frames. Each batch goes through the frame steps that follow at once, so memory
-- follows what is kept and not the source's length.
local SourcePictures = require "atlasrun.engine.source_pictures"
local additions = require "atlasrun.model.additions"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local images = require "atlasrun.model.images"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"
local pixels = require "atlasrun.native.pixels"
local progress = require "atlasrun.context.progress"
local suggest = require "atlasrun.util.suggest"

---A clip that comes with a batch. Its `frames` are positions in that batch.
---@class atlasrun.BatchClip: atlasrun.Clip
---@field open boolean? frames of later batches will join it; otherwise it is whole

---@class atlasrun.Stream
---@field private parts atlasrun.JobParts
---@field private flow atlasrun.Flow
---@field private place integer the source's, in the flow
---@field private lane atlasrun.Lane?
---@field private added integer frames
---@field private passed integer the job's count of added frames when the last batch had gone through
---@field private kept integer their bytes, after the frame steps
---@field private expected integer?
---@field private pictures atlasrun.SourcePictures?
local Stream = {}
Stream.__index = Stream

local stream = {}

-- Fixed, so that what a Lua stage sees cannot depend on the number of threads.
local BATCH_BYTES, MOST_FRAMES = 32 << 20, 4096

---Sends on whatever the source has added to the job, through the stream or not.
---@private
---@param specs atlasrun.FrameSpec[]? those among them that came through the stream
---@param whole table<string, atlasrun.BatchClip>? the clips that came with those
function Stream:flush(specs, whole)
  images.end_loans()
  local roster = self.parts.roster
  local frames = roster:added_since(self.passed)
  self.flow.supplies:note_supplied(frames)
  for _, spec in ipairs(specs or {}) do
    if spec.last and spec.clip then
      self.flow.supplies:end_clip(names.checked("clip", spec.clip))
    end
  end
  for name, clip in pairs(whole or {}) do
    if not clip.open then
      self.flow.supplies:end_clip(names.checked("clip", name))
    end
  end
  if self.pictures then
    self.pictures:take(frames, self.expected)
  end
  frames = self.flow:send(frames, self.place)
  self.passed = roster.added
  for _, frame in ipairs(frames) do
    self.kept = self.kept + 4 * frame.image.width * frame.image.height
    if self.kept > BATCH_BYTES then -- below that, the saving is not worth the page faults
      pixels.release_clear(frame.image)
    end
  end
end

---@param source atlasrun.StepRun
---@param flow atlasrun.Flow
---@param place integer
---@param lane atlasrun.Lane? which may have the frames come from elsewhere, and may want to hear of them
function stream.run(source, flow, place, lane)
  local resumed = lane and lane.resumed or { place = place, source = source.use.stage.source }
  local self = { parts = source.parts, flow = flow, place = resumed.place, lane = lane, added = 0, kept = 0 }
  self.passed = source.parts.roster.added
  self.pictures = source.parts.constraints.source_pictures
      and not (lane and lane.resumed)
      and SourcePictures.new()
    or nil
  setmetatable(self, Stream)
  source:guard(function()
    flow.supplies:set_source(place, true)
    resumed.source(source.job, source.use.options, self)
    self:flush()
    flow.supplies:set_source(place, false)
    self.place = 0
    self:flush()
  end)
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
  if not self.flow:may_shrink(self.place) then
    host.need_memory(bytes)
  end
end

---@param value table
---@return table
local function copy_of(value)
  local copy = {}
  for key, entry in pairs(value) do
    copy[key] = entry
  end
  return copy
end

---@param parts atlasrun.JobParts
---@param owner string
---@param clips table<string, atlasrun.BatchClip> whose frames are positions in `added`
---@param added atlasrun.Frame[]
local function set_clips(parts, owner, clips, added)
  for _, key in ipairs(suggest.keys(options.convert(owner, { name = "clips", type = "table" }, clips))) do
    local name, clip = names.checked("clip", key), {}
    if parts.clips.named[name] then
      errors.raise("there is a clip '%s' already; give one of the two sources a `prefix`", name)
    end
    for field, value in pairs(options.convert(owner, { name = name, type = "table" }, clips[key])) do
      clip[field] = type(value) == "table" and copy_of(value) or value
    end
    for at, position in ipairs(options.convert(owner, { name = "frames", type = "list" }, clip.frames)) do
      clip.frames[at] = added[options.integer(owner, "a clip's frame", position, 1, #added)]
    end
    clip.open = nil
    parts.clips:set(name, clip)
  end
end

---@private
---@param method string
---@param specs atlasrun.FrameSpec[]
---@param clips table<string, atlasrun.BatchClip>?
function Stream:deliver(method, specs, clips)
  if type(specs) ~= "table" or specs[1] == nil and next(specs) ~= nil then
    local text = "stream:%s takes a list of frames, as in { { name =, image = } }, not %s"
    errors.raise(text, method, options.show(specs))
  end
  local added = {}
  for index, spec in ipairs(specs) do
    added[index] = additions.add(self.parts, spec, method == "give")
  end
  set_clips(self.parts, "stream:" .. method, clips or {}, added)
  if self.lane and self.lane.on_supply then
    self.lane.on_supply(specs, added, clips)
  end
  self.parts.log:count("frames", #specs)
  self:flush(specs, clips)
  self.added = self.added + #specs
  progress.advance(self.added, self.expected)
end

---Adds frames, with their images as they are now. The source may paint on those again.
---@param specs atlasrun.FrameSpec[]
---@param clips table<string, atlasrun.BatchClip>?
function Stream:add(specs, clips)
  check_self(self, "add")
  self:deliver("add", specs, clips)
end

---As `add`, for images that the source will not use again. Their memory is freed as soon as a step replaces them.
---@param specs atlasrun.FrameSpec[]
---@param clips table<string, atlasrun.BatchClip>?
function Stream:give(specs, clips)
  check_self(self, "give")
  self:deliver("give", specs, clips)
end

---Says, before its first frame, that all cells of a clip from this source should have one size. One that differs
---withdraws that.
---@param name string
function Stream:even_clip(name)
  check_self(self, "even_clip")
  self.flow.supplies:promise_even(names.checked("clip", name))
end

return stream
