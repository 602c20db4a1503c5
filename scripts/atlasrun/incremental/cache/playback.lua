-- Plays back what a tap wrote down, in place of a source and the steps up to the tap. Frames join the job blank,
-- and wait here for as long as they waited in those steps.
local atlas = require "atlasrun.api"
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local identity = require "atlasrun.incremental.cache.identity"
local images = require "atlasrun.model.images"
local snapshot = require "atlasrun.native.snapshot"

---@class atlasrun.Playback
---@field held table<string, integer>
---@field private supplies atlasrun.Supplies
---@field private clips atlasrun.Clips
---@field private waiting { [integer]: { frame: atlasrun.Frame, clips: string[] }, first: integer, last: integer }
---@field private due atlasrun.Passage?
---@field private pictures atlasrun.Image[] of that passage
local Playback = { hold = true }
Playback.__index = Playback

---@private
---@param index integer in the passage that is due
---@return atlasrun.Frame
function Playback:release(index)
  local waiting, given = self.waiting, self.due.passed[index]
  local frame, clips = waiting[waiting.first].frame, waiting[waiting.first].clips
  waiting[waiting.first], waiting.first = nil, waiting.first + 1
  for _, clip in ipairs(clips) do
    self.held[clip] = self.held[clip] > 1 and self.held[clip] - 1 or nil
  end
  if frame.name ~= given.name then
    frame.name = given.name
  end
  local fields = frames.fields(frame)
  for key, value in pairs(given) do
    fields[key] = value
  end
  images.give(fields, self.pictures[index])
  codec.origins[fields.image] = self.due.origins[index]
  return frame
end

---@param list atlasrun.Frame[]
---@return atlasrun.Frame[]
function Playback:pass(list)
  local waiting, passed, due = self.waiting, {}, self.due
  for _, frame in ipairs(list) do
    local clips = self.clips:of(frame)
    waiting.last = waiting.last + 1
    waiting[waiting.last] = { frame = frame, clips = clips }
    for _, clip in ipairs(clips) do
      self.held[clip] = (self.held[clip] or 0) + 1
    end
  end
  if due and not (due.closing and self.supplies.running) then
    for index in ipairs(due.passed) do
      passed[index] = self:release(index)
    end
    self.due, self.pictures = nil, {}
  end
  return passed
end

---@return boolean
function Playback:is_busy()
  return self.waiting.first <= self.waiting.last
end

---@param batch table[]
---@return atlasrun.FrameSpec[]
local function with_blanks(batch)
  local blank
  for _, spec in ipairs(batch) do
    local width, height = table.unpack(spec.size)
    blank = blank and blank.width == width and blank.height == height and blank or atlas.image(width, height)
    spec.image, spec.size = blank:copy(), nil
  end
  return batch
end

---@param entry atlasrun.Entry
---@param stream atlasrun.Stream
function Playback:play(entry, stream)
  local text, pictures = entry:next()
  while text do
    local passage = snapshot.restore(text, identity.STYLE, {}, {})
    for index = 1, math.max(#passage.added, 1) do
      if index >= #passage.added then
        self.due, self.pictures = passage, pictures
      end
      local batch = passage.added[index] or {}
      stream:give(with_blanks(batch), batch.clips)
    end
    text, pictures = entry:next()
  end
  if pictures then
    errors.raise("cannot read the frames from the cache: %s; run again with --force", pictures)
  end
end

---@param supplies atlasrun.Supplies
---@param clips atlasrun.Clips
---@return atlasrun.Playback
function Playback.new(supplies, clips)
  return setmetatable(
    { held = {}, supplies = supplies, clips = clips, waiting = { first = 1, last = 0 } },
    Playback
  )
end

return Playback
