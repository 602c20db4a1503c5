-- One run of the ffmpeg program: its arguments, and what its log says about the frames and their faults.
-- The log stands in for ffprobe, which would take as long to start as thirty frames take to decode.
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.video"

---What the log says of the file's first video stream, before any frame.
---@class atlasrun.footage.Track
---@field summary string as in "h264 (High), yuv420p(tv, bt709, left), 1280x720, 25 fps, 25 tbr"
---@field side_alpha? boolean alpha is stored beside the stream, as in WebM
---@field rotation? number degrees counter-clockwise, by which ffmpeg turns the frames

---@class atlasrun.footage.Announcement
---@field time? number seconds, on the file's own clock
---@field format string ffmpeg's name for the pixel format
---@field width integer
---@field height integer
---@field aspect number a pixel's width over its height

---@class atlasrun.footage.Packet
---@field time number
---@field duration number

---@class atlasrun.footage.Request
---@field packets_only? boolean list the packets, and decode nothing
---@field decoder? string
---@field filters? string[]
---@field seek? number start at the key frame before this time of the file's own clock

---@class atlasrun.footage.Run
---@field decoder atlasrun.native.Decoder
---@field name string the file, for messages
---@field duration? number roughly, in seconds, and of the longest stream
---@field track? atlasrun.footage.Track
---@field tick number the unit of the frames' times, in seconds
---@field private phase "opening"|"describing"|"decoding"
---@field private current? atlasrun.footage.Track the stream that the log is describing
---@field package complaint? string the first error that did not stop the run by itself
---@field private refers_elsewhere? boolean
---@field private last_line? string
local Run = {}
Run.__index = Run

local ffmpeg = {}

-- Each costs ffmpeg several frames of memory.
local MOST_THREADS = 4

-- FFmpeg 5.1 renamed -vsync.
local timing_option = "-fps_mode"

---@param list string[]
---@param words string
---@param ... string values that may hold spaces
local function append(list, words, ...)
  for word in words:gmatch "%S+" do
    list[#list + 1] = word
  end
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

---@param container atlasrun.Container
---@param request atlasrun.footage.Request
---@return string[]
local function arguments_of(container, request)
  local list = {}
  append(list, "ffmpeg -nostdin -hide_banner -nostats -loglevel repeat+level+verbose -copyts")
  append(list, "-max_error_rate 0 -err_detect crccheck+explode -max_pixels " .. native.most_pixels())
  -- The one demuxer is named, so no playlist or script can pass for a video and lead to other files.
  append(
    list,
    ("-protocol_whitelist file -format_whitelist %s -f %s"):format(container.demuxer, container.demuxer)
  )
  if container.demuxer == "mov" then
    append(list, "-enable_drefs 0")
  end
  if request.decoder then
    append(list, "-c:v", request.decoder)
  end
  if request.seek then
    append(list, ("-noaccurate_seek -seek_timestamp 1 -ss %dms"):format(math.floor(request.seek * 1000)))
  end
  append(list, "-threads " .. math.min(host.usage().threads, MOST_THREADS))
  append(list, "-i", "file:" .. container.path)
  local video_only = "-map 0:V:0 -map_metadata -1 -map_chapters -1"
  if not request.packets_only then
    local filters = table.concat(request.filters or {}, ",")
    append(list, video_only .. " -vf", (filters == "" and "" or filters .. ",") .. "showinfo=checksum=0")
    append(list, timing_option .. " passthrough -enc_time_base 1/1000000 -threads 1")
    append(list, "-avioflags direct -f rawvideo pipe:1")
  end
  append(list, video_only .. " -c copy -f framecrc pipe:3")
  return list
end

---FFmpeg's own are 32-bit, but threads share the log, and two numbers can run into one.
---@param digits string?
---@return integer?
local function number_of(digits)
  return digits and math.tointeger(math.min(assert(tonumber(digits)), 1 << 31))
end

---@param part string?
---@param whole string?
---@return number? ratio nil unless it is positive
local function ratio_of(part, whole)
  local above, below = number_of(part) or 0, number_of(whole) or 0
  return above > 0 and below > 0 and above / below or nil
end

function Run:__close()
  self.decoder:close()
end

---@param format string
---@param ... any
function Run:refuse(format, ...)
  errors.raise("%s: %s", self.name, format:format(...))
end

---@param text string
---@return boolean
local function tells_of_memory(text)
  return (
    text:find "Cannot allocate memory"
    or text:find "temporarily unavailable"
    or text:find "failed to map segment"
  ) ~= nil
end

---@param text string ffmpeg's words
function Run:refuse_for(text)
  local width, height = text:match "Picture size (%d+)x(%d+)"
  local fits, excess = native.size_fits(number_of(width) or 1, number_of(height) or 1)
  if not fits then
    self:refuse("%s", excess)
  elseif self.phase ~= "opening" and not self.track then
    self:refuse "the file has no video in it (only sound, say); check the path"
  elseif self.refers_elsewhere then
    self:refuse "the video refers to another file for its data, which is never opened; export it self-contained"
  elseif
    text:find "Unknown decoder"
    or text:find "[Dd]ecoder.* not found"
    or text:find "no decoder found"
  then
    self:refuse(
      "this ffmpeg cannot decode the video (%s); install a fuller build, or export it as H.264",
      text
    )
  elseif tells_of_memory(text) then
    self:refuse("ffmpeg ran out of memory (%s); free some, or raise `ulimit -v`", text)
  elseif text:find "Unrecognized option" then
    self:refuse("ffmpeg is too old (%s); install FFmpeg 4.4 or later", text)
  end
  self:refuse("the video is damaged (ffmpeg: %s); export or copy it again", text)
end

---@param line string
---@return string source the part of ffmpeg that speaks, or ""
---@return string? level
---@return string text
local function split(line)
  local source, rest = "", line
  while true do
    local name, after = rest:match "^%[([^%]]*) @ %w+%] (.*)"
    if not name then
      break
    end
    source, rest = name, after
  end
  local level, text = rest:match "^%[(%l+)%] (.*)"
  return source, level, text or rest
end

local ERROR_LEVELS = { error = true, fatal = true, panic = true }

-- Damage that ffmpeg patches over, and mentions in passing.
local SIGNS_OF_DAMAGE = {
  "corrupt decoded frame",
  "corrupt input packet",
  "^Packet corrupt",
  "^Frame marked corrupted",
  "^concealing %d+ DC",
}

---@param source string
---@param level string?
---@param text string
---@return boolean
local function tells_of_damage(source, level, text)
  if ERROR_LEVELS[level] then
    return not text:find "non monotonically increasing dts" -- that is about our pipe, which has no times
  end
  if level == "warning" or (level == "info" and source ~= "") then
    for _, sign in ipairs(SIGNS_OF_DAMAGE) do
      if text:find(sign) then
        return true
      end
    end
  end
  return false
end

---@param source string
---@return boolean
local function is_demuxer(source)
  return (source:find "^mov," or source:find "^matroska," or source:find "^in#" or source == "avi") and true
    or false
end

---@private
---@param text string
function Run:note_description(text)
  local hours, minutes, seconds = text:match "^  Duration: (%d+):(%d+):(%d+%.%d+)"
  self.duration = hours and 3600 * number_of(hours) + 60 * number_of(minutes) + tonumber(seconds)
    or self.duration
  local kind, summary = text:match "^  Stream #0:%d+%S*: (%a+): (.*)"
  if kind then
    local wanted = kind == "Video" and not self.track and not summary:find "%(attached pic%)"
    self.current = wanted and { summary = summary } or nil
    self.track = self.track or self.current
  elseif self.current and text:lower():find "^ +alpha_mode *: 1" then
    self.current.side_alpha = true
  elseif self.current then
    self.current.rotation = tonumber(text:match "^ +[Dd]isplay ?[Mm]atrix: rotation of (%-?%d+)")
      or self.current.rotation
  end
end

---Threads share the log, so another's words may stand before these on the line.
---@private
---@param text string
---@return atlasrun.footage.Announcement?
function Run:note_frame(text)
  local ticks, format, across, down, width, height =
    text:match "n: *%d+ pts: *(%S+) .-fmt:(%S+) .-sar:(%d+)/(%d+) s:(%d+)x(%d+) "
  if not ticks then
    self.tick = ratio_of(text:match "config in time_base: (%d+)/(%d+)") or self.tick
    return nil
  end
  return {
    time = math.tointeger(tonumber(ticks)) and tonumber(ticks) * self.tick,
    format = format,
    width = number_of(width),
    height = number_of(height),
    aspect = ratio_of(across, down) or 1,
  }
end

---@private
---@param line string
---@return atlasrun.footage.Announcement?
function Run:note(line)
  local source, level, text = split(line:find "\27" and line:gsub("\27%[[%d;]*m", "") or line)
  if tells_of_damage(source, level, text) then
    -- While it opens the file, ffmpeg tries every stream's decoder. A fault of the video's comes up again.
    if self.phase == "decoding" or (self.phase == "opening" and is_demuxer(source)) then
      self:refuse_for(self.complaint and self.complaint:match "Picture size.*" or text)
    end
    self.complaint = self.complaint or text
  elseif self.phase == "decoding" then
    return self:note_frame(text)
  elseif text == "Stream mapping:" then
    self.phase = "decoding"
  elseif self.phase == "describing" then
    self:note_description(text)
  elseif text:find "^Input #0" then
    self.phase = "describing"
  elseif is_demuxer(source) and text:find "^Skipped opening external track" then
    self.refers_elsewhere = true
  elseif text ~= "" then
    self.last_line = text
  end
  return nil
end

---Reads the log up to the next frame, whose picture is then the next that the decoder gives.
---@return atlasrun.footage.Announcement? frame nil at the log's end
function Run:next_frame()
  for line in self.decoder.line, self.decoder do
    local frame = self:note(line)
    if frame then
      return frame
    end
  end
  return nil
end

---@param listing string in the framecrc format
---@return atlasrun.footage.Packet[] packets those that are shown, in the order in which they are stored
---@return number tick
local function packets_of(listing)
  local packets, tick = {}, ratio_of(listing:match "#tb 0: (%d+)/(%d+)") or 0
  for stored, shown, duration, rest in listing:gmatch "\n0, *(%-?%d+), *(%-?%d+), *(%-?%d+),([^\n]*)" do
    local ticks = tonumber(shown) > -2 ^ 62 and shown or stored -- AVI has no times of showing
    if tonumber(rest:match "F=0x(%x+)" or "0", 16) & 4 == 0 then
      packets[#packets + 1] = { time = tonumber(ticks) * tick, duration = tonumber(duration) * tick }
    end
  end
  return packets, tick
end

---After the log's end. Raises a fault unless ffmpeg ended well.
---@return atlasrun.footage.Packet[] packets
---@return number tick
function Run:finish()
  local status, listing = self.decoder:finish()
  if status < 0 then
    self:refuse(
      "ffmpeg was killed by signal %d before the video's end; run again, with more free memory",
      -status
    )
  elseif status ~= 0 and self.complaint and self.phase ~= "decoding" then
    self:refuse_for(self.complaint)
  elseif self.phase == "opening" and tells_of_memory(self.last_line or "") then
    self:refuse_for(self.last_line)
  elseif status ~= 0 or not self.track then
    local words = self.phase == "opening" and self.last_line and " (" .. self.last_line .. ")" or ""
    self:refuse(
      "ffmpeg ended with status %d before the video's end%s; check that ffmpeg can play it",
      status,
      words
    )
  end
  return packets_of(listing)
end

---Starts ffmpeg, and waits for its first frame or its end.
---@param container atlasrun.Container
---@param request atlasrun.footage.Request
---@return atlasrun.footage.Run run to be closed
---@return atlasrun.footage.Announcement? first
function ffmpeg.start(container, request)
  dependencies.add("program", "ffmpeg")
  local decoder = native.decoder(arguments_of(container, request))
  if not decoder then
    errors.raise(
      "reading %s needs the ffmpeg program, which is not on PATH; install it with `sudo apt install ffmpeg` "
        .. "(Debian, Ubuntu), or from https://ffmpeg.org/download.html",
      container.name
    )
  end
  local run = setmetatable({ decoder = decoder, name = container.name, phase = "opening", tick = 0 }, Run)
  local started, first = pcall(run.next_frame, run)
  if not started then
    run:__close()
    error(first, 0)
  elseif
    not first
    and (run.complaint or ""):find "Unrecognized option 'fps_mode'"
    and timing_option ~= "-vsync"
  then
    run:__close()
    timing_option = "-vsync"
    return ffmpeg.start(container, request)
  end
  return run, first
end

return ffmpeg
