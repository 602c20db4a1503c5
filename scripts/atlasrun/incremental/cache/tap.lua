-- Writes down a lane's frames as they pass one place. The record also says when the source added each frame, so that
-- in a playback the job grows in the same order, whatever the later steps add to it.
local codec = require "atlasrun.native.codec"
local frames = require "atlasrun.model.frame"
local identity = require "atlasrun.incremental.cache.identity"
local snapshot = require "atlasrun.native.snapshot"

---@class atlasrun.Passage one record
---@field added table[][] what the source has added since the last one, batch by batch, with sizes for images
---@field passed table[] the fields of the frames that then came by, without their images
---@field origins table<integer, string>
---@field closing boolean? the source had ended

---@class atlasrun.Tap
---@field draft atlasrun.Draft
---@field private most fun(): number
---@field private supplies atlasrun.Supplies
---@field private added table[][]
---@field private coming atlasrun.Frame[] those that have been added, in order
---@field private count integer how many of them have come by
---@field even table<string, true> the clips whose cells the source said were of one size
local Tap = {}
Tap.__index = Tap

---@param draft atlasrun.Draft
---@param supplies atlasrun.Supplies
---@param most fun(): number the bytes that the entry may have by now
---@return atlasrun.Tap
function Tap.new(draft, supplies, most)
  return setmetatable(
    { draft = draft, supplies = supplies, most = most, added = {}, coming = {}, count = 0, even = {} },
    Tap
  )
end

---@param specs atlasrun.FrameSpec[]
---@param list atlasrun.Frame[]
---@param clips table<string, atlasrun.Clip>?
function Tap:on_supply(specs, list, clips)
  local batch = { clips = clips }
  for index, spec in ipairs(self.draft:is_open() and specs or {}) do
    local fields = frames.fields(list[index])
    batch[index] =
      { name = spec.name, clip = spec.clip, duration = spec.duration, loop = spec.loop, last = spec.last }
    batch[index].size, self.coming[#self.coming + 1] =
      { fields.image.width, fields.image.height }, list[index]
  end
  self.added[#self.added + 1] = batch[1] and batch
  for clip in pairs(self.supplies.even) do
    self.even[clip] = true
  end
end

---@param frame atlasrun.Frame
---@return table? # nil if it has a table of the script's own, which a copy could not stand in for
local function fields_of(frame)
  frames.free_pivot(frame)
  local copy = {}
  for key, value in pairs(frames.fields(frame)) do
    if not frames.is_field(key) and (type(value) == "table" or type(value) == "userdata") then
      return nil
    end
    copy[key] = value
  end
  copy.image = nil
  return copy
end

---@param list atlasrun.Frame[]
---@return atlasrun.Frame[]
function Tap:pass(list)
  local passage, pictures = { added = self.added, passed = {}, origins = {} }, {}
  passage.closing, self.added = not self.supplies.running, {}
  for index, frame in ipairs(self.draft:is_open() and list or {}) do
    self.count, pictures[index] = self.count + 1, frames.fields(frame).image
    passage.passed[index] = self.coming[self.count] == frame and fields_of(frame) or self.draft:abandon()
    passage.origins[index] = codec.origins[pictures[index]]
  end
  local known, text, others = pcall(snapshot.take, passage, identity.STYLE, {})
  if known and not next(others) then
    self.draft:add(text, pictures, self.most())
  else
    self.draft:abandon()
  end
  return list
end

function Tap.is_busy()
  return false
end

---@return boolean # whether every frame has been written down
function Tap:is_complete()
  return self.draft:is_open() and self.count == #self.coming
end

return Tap
