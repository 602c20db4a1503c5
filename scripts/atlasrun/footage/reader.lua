-- A video's pictures in order, with their times, from ffmpeg, libpng or libwebp.
local apng = require "atlasrun.footage.apng"
local coding = require "atlasrun.footage.coding"
local errors = require "atlasrun.util.errors"
local ffmpeg = require "atlasrun.footage.ffmpeg"
local native = require "atlasrun.native.video"
local timing = require "atlasrun.footage.timing"

---@class atlasrun.footage.Moment
---@field start number seconds from the first frame
---@field duration number
---@field last boolean

---@class atlasrun.footage.Reader
---@field container atlasrun.Container
---@field layout atlasrun.native.Layout upright, with square pixels
---@field alpha boolean the format has an alpha channel
---@field track? atlasrun.footage.Track
---@field tags atlasrun.footage.Tags
---@field length? number roughly how many seconds it lasts
---@field resized? boolean the frame size changed on the way, and ffmpeg scaled it back
---@field private animation? atlasrun.native.Animation|atlasrun.footage.Apng
---@field private run? atlasrun.footage.Run
---@field private clock atlasrun.footage.Clock
---@field private origin number
---@field private time? number when the next frame starts, on the file's own clock; nil after the last
---@field private count integer the frames given so far
---@field private started? boolean
local Reader = {}
Reader.__index = Reader

local ALPHA_DECODERS = { vp8 = "libvpx", vp9 = "libvpx-vp9" }

-- Scaling to an even width leaves ratios such as 1280:1281, which are not worth a blur.
local NEARLY_SQUARE = 0.01

---@param name string
---@param width integer
---@param height integer
local function check_size(name, width, height)
  local fits, excess = native.size_fits(width, height)
  if not fits then
    errors.raise("%s: %s", name, excess)
  end
end

---The stored rows are stretched, which after a quarter turn are columns.
---@param run atlasrun.footage.Run
---@param first atlasrun.footage.Announcement
---@return string filter
local function squaring_filter(run, first)
  local width, height = first.width, first.height
  if math.abs(first.aspect - 1) > NEARLY_SQUARE and coding.turns(run.track) % 2 == 0 then
    width = math.max(1, math.floor(width * first.aspect + 0.5))
  elseif math.abs(first.aspect - 1) > NEARLY_SQUARE then
    height = math.max(1, math.floor(height / first.aspect + 0.5))
  end
  check_size(run.name, width, height)
  local range = coding.tags(run.track).range == "full" and "pc" or "tv"
  local filter = "scale=%d:%d:in_range=%s:out_range=%s:flags=bicubic+accurate_rnd+full_chroma_int+bitexact"
  return filter:format(width, height, range, range)
end

---Most videos come through as they are. The first frame shows which need another start, and with what.
---@param request atlasrun.footage.Request changed in place
---@param run atlasrun.footage.Run
---@param first atlasrun.footage.Announcement
---@return boolean changed
local function amend(request, run, first)
  local decoder = run.track.side_alpha and ALPHA_DECODERS[run.track.summary:match "^%w+"]
  if decoder and not request.decoder then
    request.decoder = decoder -- ffmpeg's own decoders drop the alpha without a word
    return true
  end
  local known = coding.layout(first)
  if (known and math.abs(first.aspect - 1) <= NEARLY_SQUARE) or #request.filters > 1 then
    return false
  end
  local format = known and "format=" .. first.format or coding.filter_for(first.format)
  request.filters = { squaring_filter(run, first), format }
  return true
end

---@private
---@param seek number?
function Reader:start_ffmpeg(seek)
  local request = { seek = seek, filters = { self.container.durations and coding.TO_RGBA or nil } }
  local run, first
  repeat
    self:__close()
    run, first = ffmpeg.start(self.container, request)
    self.run = run
    if not first then
      run:finish()
    end
    if not (first and run.track) then
      run:refuse "the video has no frames that can be decoded; export it again"
    end
    assert(first)
    check_size(run.name, first.width, first.height)
    if #request.filters < 2 then -- the format is still the file's own
      self.alpha = coding.has_alpha(first.format)
    end
  until not amend(request, run, first)
  local layout = coding.layout(first)
  if not layout then
    run:refuse("ffmpeg gives its frames as %s; export it again", first.format)
  end
  self.layout = assert(layout)
  self.track, self.tags = run.track, coding.tags(run.track)
  self.clock = timing.clock(run.tick, self.tags.rate)
  self.time, self.length = first.time or 0, run.duration
end

---@private
function Reader:start_animation()
  local animation, cause
  if self.container.demuxer == "apng" then
    animation = apng.open(self.container)
  else
    animation, cause = native.animation(self.container.path)
  end
  if not animation then
    errors.raise("%s: %s", self.container.name, cause)
  end
  self.animation, self.alpha, self.tags, self.time = animation, true, {}, 0
  self.layout = { width = self.container.width, height = self.container.height, model = "rgba", depth = 8 }
end

---@param container atlasrun.Container
---@return atlasrun.footage.Reader reader to be closed; it reads nothing before `start`
function Reader.new(container)
  return setmetatable({ container = container }, Reader)
end

---Starts, or starts again.
---@param skip? { origin: number, to: number } begin at the key frame before `to`, not at the first frame
function Reader:start(skip)
  local container = self.container
  self:__close()
  self.count, self.started = 0, false
  check_size(container.name, container.width or 1, container.height or 1)
  if container.demuxer == "webp" or container.demuxer == "apng" then
    self:start_animation()
  else
    self:start_ffmpeg(skip and skip.origin + skip.to)
  end
  self.origin = skip and skip.origin or self.time --[[@as number]]
end

function Reader:__close()
  local _ <close> = self.run
  local _ <close> = self.animation
  self.run, self.animation = nil, nil
end

---@private
---@param picture atlasrun.native.Picture
---@param ahead integer
---@return number? time of the frame after this one
---@return number? duration of this one, if it is the last
function Reader:take_from_ffmpeg(picture, ahead)
  local run = assert(self.run)
  if not self.started then
    run.decoder:expect(self.layout, ahead)
    self.started = true
  end
  local got = run.decoder:take(picture)
  local following = run:next_frame()
  while following and not got do
    following = run:next_frame() -- the log may yet say why
  end
  if following then
    self.resized = self.resized
      or following.width ~= self.layout.width
      or following.height ~= self.layout.height
    return math.max(following.time or self.time + self.clock.period, self.time)
  end
  local packets = run:finish()
  if not got then
    run:refuse("ffmpeg stopped in the middle of frame %d; check that ffmpeg can play it", self.count)
  end
  return nil, self.clock:last_duration(self.container, packets, self.time)
end

---A GIF's own delays are used too, since versions of ffmpeg differ on them.
---@private
---@param picture atlasrun.native.Picture
---@param ahead integer
---@return number? time of the frame after this one
---@return number duration
function Reader:take_from_animation(picture, ahead)
  local name, durations = self.container.name, assert(self.container.durations)
  local last = self.count == #durations
  if self.animation then
    local got, cause = self.animation:take(picture)
    if not got then
      errors.raise("%s: %s", name, cause)
    end
  elseif (self:take_from_ffmpeg(picture, ahead) == nil) ~= last then
    errors.raise(
      "%s: the video is damaged (it does not decode to its %d frames); export or copy it again",
      name,
      #durations
    )
  end
  return not last and self.time + durations[self.count] or nil, durations[self.count]
end

---Reads the next frame. The last comes only once the whole video is known to be sound.
---@param picture atlasrun.native.Picture
---@param ahead integer how many frames may be decoded before they are asked for
---@return atlasrun.footage.Moment?
function Reader:next(picture, ahead)
  local time = self.time
  if not time then
    return nil
  end
  self.count = self.count + 1
  local take = self.container.durations and self.take_from_animation or self.take_from_ffmpeg
  local following, duration = take(self, picture, ahead)
  self.time = following
  return {
    start = time - self.origin,
    duration = duration or self.clock:duration(following - time),
    last = not following,
  }
end

return Reader
