-- Passes over a video: from its pictures in order to the images of the frames that a span takes.
local Animation = require "atlasrun.footage.animation"
local Batch = require "atlasrun.footage.batch"
local Ffmpeg = require "atlasrun.footage.ffmpeg"
local coding = require "atlasrun.footage.coding"
local errors = require "atlasrun.util.errors"
local sampling = require "atlasrun.footage.sampling"

---@class atlasrun.footage.Extent: atlasrun.footage.Count
---@field duration number

---Gives a video's pictures, upright and with square pixels; the last only once the whole video is known to be
---sound. The fields from `layout` on are set by `start`.
---@class atlasrun.footage.Source
---@field start fun(self, seek: number?) starts again; `seek` is a time on the file's clock, and not for the first start
---@field take fun(self, picture: atlasrun.native.Picture, ahead: integer): number the next frame, and its duration
---@field close fun(self)
---@field extent fun(self): atlasrun.footage.Extent without decoding
---@field seeks? boolean
---@field straight? boolean the format allows no premultiplied alpha
---@field layout atlasrun.native.Layout
---@field time? number when the next frame starts, on the file's own clock; nil after the last
---@field alpha boolean the format has an alpha channel
---@field tags? atlasrun.footage.Tags
---@field length? number roughly how many seconds it lasts
---@field is_srgb? boolean it has converted the colour
---@field guess? string the matrix that was assumed
---@field resized? boolean the frame size changed on the way, and was scaled back

---@class atlasrun.footage.Moment
---@field start number seconds from the first frame
---@field duration number
---@field last boolean

---@class atlasrun.footage.Outlook
---@field width integer before the crop
---@field height integer
---@field crop atlasrun.footage.Crop
---@field frames integer? an estimate of those that the span will give

---@class atlasrun.footage.Reader
---@field container atlasrun.Container
---@field source atlasrun.footage.Source
---@field private settings atlasrun.footage.Settings
---@field private origin? number the first frame's time on the file's own clock
---@field private known_extent? atlasrun.footage.Extent
local Reader = {}
Reader.__index = Reader

-- Short of this many seconds, decoding from the start is quicker than finding where to seek to.
local WORTH_SEEKING = 4

---@param container atlasrun.Container
---@param settings atlasrun.footage.Settings
---@return atlasrun.footage.Reader reader to be closed after each use
function Reader.new(container, settings)
  local source = container.durations and Animation.new(container) or Ffmpeg.new(container, settings)
  return setmetatable({ container = container, settings = settings, source = source }, Reader)
end

function Reader:__close()
  self.source:close()
end

---@return atlasrun.footage.Extent
function Reader:extent()
  self.known_extent = self.known_extent or self.source:extent()
  return self.known_extent
end

---@param option "from"|"to"
---@param time number
---@param duration number
function Reader:refuse_time(option, time, duration)
  local remedy = option == "to" and "lower it, or leave it out to read to the end"
    or "lower it (it is in seconds)"
  errors.raise(
    "%s: %s = %g is beyond the video's end, at %.3f s; %s",
    self.container.name,
    option,
    time,
    duration,
    remedy
  )
end

---@private
---@return atlasrun.footage.Crop
function Reader:crop()
  local layout = self.source.layout
  local crop = self.settings.crop or { x = 0, y = 0, width = layout.width, height = layout.height }
  if crop.x + crop.width > layout.width or crop.y + crop.height > layout.height then
    errors.raise(
      "%s: crop = { %d, %d, %d, %d } reaches outside the %dx%d picture; give { x, y, width, height } within it",
      self.container.name,
      crop.x,
      crop.y,
      crop.width,
      crop.height,
      layout.width,
      layout.height
    )
  end
  return crop
end

---@private
---@param span atlasrun.footage.Span
---@return atlasrun.footage.Outlook
function Reader:outlook(span)
  local source = self.source
  local ending, rate = span.to or source.length, span.step and 1 / span.step or (source.tags or {}).rate
  local frames = ending and rate and math.tointeger(math.floor((ending - span.from) * rate + 0.5))
  return {
    width = source.layout.width,
    height = source.layout.height,
    crop = self:crop(),
    frames = span.count or frames and math.max(1, frames),
  }
end

---@private
---@param picture atlasrun.native.Picture the first that is kept
---@return atlasrun.native.Conversion
function Reader:conversion(picture)
  local source = self.source
  if source.layout.model == "rgba" then
    return coding.conversion(self:crop())
  end
  local used = coding.of(self.settings, assert(source.tags), picture)
  source.guess = used.guessed and source.layout.model ~= "gray" and used.matrix or nil
  return coding.conversion(self:crop(), used, source.tags.turns)
end

---@private
---@param picture atlasrun.native.Picture
---@param ahead integer how many frames may be decoded before they are asked for
---@return atlasrun.footage.Moment
function Reader:next(picture, ahead)
  local start = self.source.time - self.origin
  return { start = start, duration = self.source:take(picture, ahead), last = not self.source.time }
end

---From the video's start to the first frame that is not before the span, or else to the last. A seek that lands
---late, or on a frame that needs earlier ones (which ffmpeg reports as damage), is given up for reading it all.
---@private
---@param span atlasrun.footage.Span
---@param picture atlasrun.native.Picture
---@param ahead integer
---@return atlasrun.footage.Moment
function Reader:arrive(span, picture, ahead)
  local function advance()
    local moment
    repeat
      moment = self:next(picture, ahead)
    until moment.last or not sampling.is_before(span, moment)
    return moment
  end
  if span.from >= WORTH_SEEKING and self.source.seeks then
    local sound, moment = pcall(function()
      self.source:start(self.origin + span.from - 0.5)
      return advance()
    end)
    if sound and moment.start <= span.from then
      return moment
    elseif span.from >= self:extent().duration then
      self:refuse_time("from", span.from, self:extent().duration)
    end
    self.source:start()
  end
  return advance()
end

---`to` may pass the end by a frame, as a rounded length does.
---@private
---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
function Reader:check_reach(span, moment)
  local ending = moment.start + moment.duration
  if sampling.is_before(span, moment) then
    self:refuse_time("from", span.from, ending)
  elseif moment.last and span.to and span.to > ending + math.min(moment.duration, 0.1) + 0.0015 then
    self:refuse_time("to", span.to, ending)
  end
end

---Gives the span's frames to `deliver`, a batch at a time. Only those are converted. Their alpha is as it was
---stored, and no profile is applied.
---@param span atlasrun.footage.Span
---@param batch_of fun(outlook: atlasrun.footage.Outlook): integer how many frames to a batch
---@param deliver fun(shots: atlasrun.footage.Shot[])
function Reader:pass(span, batch_of, deliver)
  local _ <close> = self
  self.source:start()
  -- The first packet's time will not do: in AVI, reordered frames come out later than that.
  self.origin = self.source.time
  local size, taken = batch_of(self:outlook(span)), 0
  local batch <close> = Batch.new(deliver, size)
  local moment = self:arrive(span, batch:picture(), size)
  while true do
    self:check_reach(span, moment)
    local ends, copies = sampling.ends(span, moment), sampling.copies(span, moment, taken)
    if ends then
      self.source:close()
    end
    if copies > 0 then
      batch.conversion = batch.conversion or self:conversion(batch:picture())
      batch:keep(copies, moment.start, span.step or moment.duration)
    end
    if ends then
      return batch:flush()
    end
    moment, taken = self:next(batch:picture(), size), taken + copies
  end
end

return Reader
