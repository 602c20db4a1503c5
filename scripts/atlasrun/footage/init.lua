-- Video files as frames. The `video` stage and `atlasrun init` read through this.
local Batch = require "atlasrun.footage.batch"
local Reader = require "atlasrun.footage.reader"
local coding = require "atlasrun.footage.coding"
local container = require "atlasrun.footage.container"
local errors = require "atlasrun.util.errors"
local sampling = require "atlasrun.footage.sampling"
local timing = require "atlasrun.footage.timing"

---@alias atlasrun.footage.Crop { x: integer, y: integer, width: integer, height: integer }

---What is known once the first frame is.
---@class atlasrun.footage.Outlook
---@field width integer before the crop
---@field height integer
---@field crop atlasrun.footage.Crop
---@field frames integer? an estimate of those that the span will give

---How the pictures are to be read. "auto" is the same as no value.
---@class atlasrun.footage.Settings
---@field crop? atlasrun.footage.Crop
---@field matrix? string
---@field range? string
---@field chroma? string

---@class atlasrun.footage.Shot
---@field image atlasrun.Image
---@field start number seconds into the video
---@field duration number seconds

---@class atlasrun.Footage
---@field container atlasrun.Container
---@field settings atlasrun.footage.Settings
---@field guess? string the matrix that was assumed, once frames have been read
---@field hdr? boolean
---@field resized? boolean
---@field private known_extent? atlasrun.footage.Extent
local Footage = {}
Footage.__index = Footage

local footage = {}

-- Short of this many seconds, decoding from the start is quicker than finding where to seek to.
local WORTH_SEEKING = 4

---Raises a fault unless the file is a whole video.
---@param path string
---@param settings? atlasrun.footage.Settings
---@return atlasrun.Footage
function footage.open(path, settings)
  return setmetatable({ container = container.inspect(path), settings = settings or {} }, Footage)
end

---@return atlasrun.footage.Extent
function Footage:extent()
  self.known_extent = self.known_extent or timing.extent(self.container)
  return self.known_extent
end

---@param option "from"|"to"
---@param time number
---@param duration number
function Footage:refuse_time(option, time, duration)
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
---@param layout atlasrun.native.Layout
---@return atlasrun.footage.Crop
function Footage:crop(layout)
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

---@param setting string?
---@return string?
local function chosen(setting)
  return setting ~= "auto" and setting or nil
end

---@private
---@param reader atlasrun.footage.Reader
---@param picture atlasrun.native.Picture the first that is kept
---@return atlasrun.native.Conversion
function Footage:conversion(reader, picture)
  local settings, tags, turns = self.settings, reader.tags, coding.turns(reader.track)
  local matrix = chosen(settings.matrix) or tags.matrix
  if not matrix and reader.layout.model:find "^yuv" then
    self.guess = coding.guess_matrix(reader.track)
  end
  local site = chosen(settings.chroma)
    or tags.site ~= "left" and tags.site
    or coding.measure_site(picture, turns)
  local conversion =
    { crop = self:crop(reader.layout), full_range = (chosen(settings.range) or tags.range) == "full" }
  conversion.red, conversion.blue = coding.shares(matrix or self.guess or "bt709")
  conversion.site_x, conversion.site_y = coding.site(site, turns)
  return conversion
end

---@param reader atlasrun.footage.Reader
---@param span atlasrun.footage.Span
---@param picture atlasrun.native.Picture
---@param ahead integer
---@return atlasrun.footage.Moment moment of the first frame that is not before the span, or else of the last
local function advance(reader, span, picture, ahead)
  local moment
  repeat
    moment = assert(reader:next(picture, ahead))
  until moment.last or not sampling.is_before(span, moment)
  return moment
end

---@param reader atlasrun.footage.Reader
---@param span atlasrun.footage.Span
---@return integer? frames
local function estimate(reader, span)
  local ending, rate = span.to or reader.length, span.step and 1 / span.step or reader.tags.rate
  local frames = ending and rate and math.tointeger(math.floor((ending - span.from) * rate + 0.5))
  return span.count or frames and math.max(1, frames)
end

---Brings the reader to the span's first frame. A seek that lands late, or on a frame that needs earlier ones
---(which ffmpeg reports as damage), is given up for reading from the start.
---@private
---@param reader atlasrun.footage.Reader
---@param span atlasrun.footage.Span
---@param picture atlasrun.native.Picture
---@param batch_of fun(outlook: atlasrun.footage.Outlook): integer how many frames to a batch
---@return atlasrun.footage.Moment
---@return integer batch
function Footage:arrive(reader, span, picture, batch_of)
  local function start(skip)
    reader:start(skip)
    local layout = reader.layout
    local batch = batch_of {
      width = layout.width,
      height = layout.height,
      crop = self:crop(layout),
      frames = estimate(reader, span),
    }
    return advance(reader, span, picture, batch), batch
  end
  if span.from >= WORTH_SEEKING and not self.container.durations then
    local extent = self:extent()
    if span.from >= extent.duration then
      self:refuse_time("from", span.from, extent.duration)
    end
    local sound, moment, batch = pcall(start, { origin = extent.origin, to = span.from - 0.5 })
    if sound and moment.start <= span.from then
      return moment, batch
    end
  end
  return start(nil)
end

---`to` may pass the end by a frame, as a rounded length does.
---@private
---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
function Footage:check_reach(span, moment)
  local ending = moment.start + moment.duration
  if sampling.is_before(span, moment) then
    self:refuse_time("from", span.from, ending)
  elseif moment.last and span.to and span.to > ending + math.min(moment.duration, 0.1) + 0.0015 then
    self:refuse_time("to", span.to, ending)
  end
end

---Gives the span's frames to `deliver`, a batch at a time. Only those are converted.
---@param span atlasrun.footage.Span
---@param batch_of fun(outlook: atlasrun.footage.Outlook): integer how many frames to a batch
---@param deliver fun(shots: atlasrun.footage.Shot[])
function Footage:read(span, batch_of, deliver)
  local reader <close> = Reader.new(self.container)
  local batch <close> = Batch.new(deliver)
  local moment, size = self:arrive(reader, span, batch:picture(), batch_of)
  local taken = 0
  batch.size = size
  while true do
    self:check_reach(span, moment)
    local ends, copies = sampling.ends(span, moment), sampling.copies(span, moment, taken)
    if ends then
      reader:__close()
    end
    if copies > 0 then
      batch.conversion = batch.conversion or self:conversion(reader, batch:picture())
      batch:keep(copies, moment.start, span.step or moment.duration)
    end
    if ends then
      break
    end
    moment, taken = assert(reader:next(batch:picture(), size)), taken + copies
  end
  batch:flush()
  self.hdr, self.resized = reader.tags.hdr, reader.resized
end

---@class atlasrun.footage.Description
---@field width integer upright, with square pixels
---@field height integer
---@field duration number seconds
---@field frames integer as the container counts them
---@field fps number the mean rate
---@field alpha boolean the format has an alpha channel, which may still be solid throughout

---Looks at a video's first frame and its packets, and decodes no more.
---@param path string
---@return atlasrun.footage.Description
function footage.describe(path)
  local video = footage.open(path)
  local reader <close> = Reader.new(video.container)
  reader:start()
  reader:__close()
  local extent = video:extent()
  return {
    width = reader.layout.width,
    height = reader.layout.height,
    duration = extent.duration,
    frames = extent.frames,
    fps = extent.frames / extent.duration,
    alpha = reader.alpha,
  }
end

---The frame that shows at a time.
---@param path string
---@param seconds? number 0 by default
---@return atlasrun.Image
function footage.frame(path, seconds)
  local image
  local span = { from = seconds or 0, to = seconds or 0 }
  footage.open(path):read(span, function()
    return 1
  end, function(shots)
    image = shots[1].image
  end)
  return image
end

return footage
