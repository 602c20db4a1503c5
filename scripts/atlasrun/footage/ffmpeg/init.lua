-- The pictures of a video that the ffmpeg program decodes. Most come through as they are. The first frame of a
-- plain run shows which need another start, and with what.
local Run = require "atlasrun.footage.ffmpeg.run"
local coding = require "atlasrun.footage.coding"
local filters = require "atlasrun.footage.ffmpeg.filters"
local formats = require "atlasrun.footage.ffmpeg.formats"
local gamut = require "atlasrun.footage.ffmpeg.gamut"
local limits = require "atlasrun.footage.limits"
local native = require "atlasrun.native.video"
local tags_of = require "atlasrun.footage.ffmpeg.tags"
local timing = require "atlasrun.footage.ffmpeg.timing"

-- FFmpeg's own decoders drop the alpha without a word.
local ALPHA_DECODERS = { vp8 = "libvpx", vp9 = "libvpx-vp9" }

---@class atlasrun.footage.Ffmpeg: atlasrun.footage.Source
---@field private container atlasrun.Container
---@field private settings atlasrun.footage.Settings
---@field private request? atlasrun.footage.Request once it is known
---@field private tick number the unit of the file's times, which a filter may divide
---@field private run? atlasrun.footage.Run
---@field private clock atlasrun.footage.Clock
---@field private taken integer
local Ffmpeg = {}
Ffmpeg.__index = Ffmpeg

---@param container atlasrun.Container
---@param settings atlasrun.footage.Settings
---@return atlasrun.footage.Source
function Ffmpeg.new(container, settings)
  return setmetatable({ container = container, settings = settings, seeks = true }, Ffmpeg)
end

function Ffmpeg:close()
  local _ <close> = self.run
  self.run = nil
end

---@private
---@param request atlasrun.footage.Request
---@return atlasrun.footage.Announcement first
---@return atlasrun.footage.Log
function Ffmpeg:launch(request)
  self:close()
  local run, first = Run.start(self.container, request)
  self.run = run
  if not first then
    run:finish()
  end
  if not (first and run.log.track) then
    run:refuse "the video has no frames that can be decoded; export it again"
  end
  assert(first)
  limits.check_size(run.name, first.width, first.height)
  return first, run.log
end

---Filters that convert the colour need to be told how the samples stand for it, which takes a look at a picture.
---@private
---@param first atlasrun.footage.Announcement
---@return string filters
function Ffmpeg:gamut_filters(first)
  local picture <close> = native.picture()
  local layout, used = formats.layout(first.format, first.width, first.height), nil
  if layout then
    self.run.decoder:expect(layout, 1)
    self.run.decoder:take(picture)
  end
  if formats.is_yuv(self.tags.format) or self.tags.format:find "^gray" then
    used = coding.of(self.settings, self.tags, picture)
    self.guess = used.guessed and not self.tags.matrix and used.matrix or nil
  end
  return gamut.filters(self.tags, used, self.settings, self.alpha)
end

---@private
---@return atlasrun.footage.Announcement first of the run that it leaves running
function Ffmpeg:plan()
  local container, request = self.container, {}
  local tracks, first, log = container.tracks, self:launch(request)
  local skipped = tracks and tracks.after_stills and math.max(#log.streams - tracks.total, 0) or 0
  request.stream = tracks and skipped + tracks.color
  request.decoder = log.track.side_alpha and ALPHA_DECODERS[log.track.summary:match "^%w+"]
  if request.decoder or request.stream and log.streams[request.stream + 1] ~= log.track then
    first, log = self:launch(request)
  end
  local alpha_stream = tracks and tracks.alpha and skipped + tracks.alpha
  local alpha_track = alpha_stream and log.streams[alpha_stream + 1]
  self.tags, self.tick, self.length = tags_of(log.track), log.tick, log.duration
  self.alpha = formats.has_alpha(first.format) or alpha_track ~= nil
  -- A profile says more than the tags do, unless the video is HDR, which no profile here describes.
  local by_tags = not self.settings.color
    and (gamut.is_hdr(self.tags) or not container.profile and gamut.differs(self.tags))
  self.is_srgb = by_tags
  local alpha_filters
  request.filters, request.unturned, alpha_filters = filters.plan {
    container = container,
    tags = self.tags,
    first = first,
    alpha_tags = alpha_track and tags_of(alpha_track),
    gamut = by_tags and self:gamut_filters(first) or nil,
  }
  request.alpha = alpha_filters and { stream = alpha_stream, filters = alpha_filters }
  self.request = request
  return request.filters[1] and self:launch(request) or first
end

function Ffmpeg:start(seek)
  local first
  if self.request then
    self.request.seek = seek
    first = self:launch(self.request)
  else
    first = self:plan()
  end
  self.layout = formats.layout(first.format, first.width, first.height)
    or self.run:refuse("ffmpeg gives its frames as %s; export it again", first.format)
  self.clock = timing.clock(self.tick, self.tags.rate)
  self.time, self.taken = first.time or 0, 0
end

function Ffmpeg:take(picture, ahead)
  local run, time = assert(self.run), assert(self.time)
  if self.taken == 0 then
    run.decoder:expect(self.layout, ahead)
  end
  self.taken = self.taken + 1
  local got = run.decoder:take(picture)
  local following = run:next_frame()
  while following and not got do
    following = run:next_frame() -- the log may yet say why
  end
  if following then
    self.resized = self.resized
      or following.width ~= self.layout.width
      or following.height ~= self.layout.height
    self.time = math.max(following.time or time + self.clock.period, time)
    return self.clock:duration(self.time - time)
  end
  local packets = run:finish()
  if not got then
    run:refuse("ffmpeg stopped in the middle of frame %d; check that ffmpeg can play it", self.taken)
  end
  self.time = nil
  return self.clock:last_duration(self.container, packets, time)
end

function Ffmpeg:extent()
  if self.container.tracks and not self.request then -- which stream it is takes a first look
    self:start()
    self:close()
  end
  local run <close> = Run.start(self.container, { packets_only = true, stream = (self.request or {}).stream })
  local packets, tick = run:finish()
  if #packets == 0 then
    run:refuse "the video has no frames; export it again"
  end
  return timing.extent(self.container, packets, timing.clock(tick, tags_of(run.log.track).rate))
end

return Ffmpeg
