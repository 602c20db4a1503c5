-- Knows a video file by its content, and checks that all of it is there. FFmpeg takes the end of a cut file
-- for the end of the video more often than not, so each container's own lengths are followed here.
local File = require "atlasrun.footage.containers.file"
local animated = require "atlasrun.footage.containers.animated"
local avi = require "atlasrun.footage.containers.avi"
local matroska = require "atlasrun.footage.containers.matroska"
local mov = require "atlasrun.footage.containers.mov"

---@class atlasrun.footage.Count
---@field frames integer
---@field duration number? the seconds that they last
---@field shortest number? the least that one of them lasts

---Which of a file's tracks hold the picture, counted from 0.
---@class atlasrun.footage.Tracks
---@field color integer
---@field alpha integer?
---@field total integer
---@field after_stills boolean the file has still pictures too, which newer FFmpegs list before the tracks

---@class atlasrun.Container
---@field path string
---@field name string for messages
---@field kind "mov"|"matroska"|"avi"|"gif"|"apng"|"webp" the first three are names of FFmpeg's demuxers
---@field count? atlasrun.footage.Count of the stored frames, where the container states it
---@field ending? number when the last frame ends, in seconds, where the container says
---@field once? boolean it asks to be played once
---@field profile? string ICC
---@field tracks? atlasrun.footage.Tracks where the first video stream is not all there is to read
---@field mirrored? boolean it is shown upside down, before any rotation
---@field durations? number[] of an animated image's frames, in seconds; such a file has the next three too
---@field width? integer
---@field height? integer
---@field turn? integer that sets it upright

local containers = {}

local SIGNATURES = {
  { "^\x1A\x45\xDF\xA3", matroska },
  { "^GIF8[79]a", animated.gif },
  { "^\x89PNG", animated.apng },
  { "^RIFF....WEBP", animated.webp },
  { "^RIFF....AVI ", avi },
  { "^\xFF\xD8\xFF", File.still },
}

---@param head string a file's first 12 bytes
---@return (fun(file: atlasrun.footage.File): table)?
local function checker_of(head)
  for _, signature in ipairs(SIGNATURES) do
    if head:find(signature[1]) then
      return signature[2]
    end
  end
  return mov.BOXES[head:sub(5, 8)] and mov.check or nil
end

---Raises a fault unless the file is a whole video in a known container.
---@param path string
---@return atlasrun.Container
function containers.inspect(path)
  local file <close> = File.open(path)
  local head = file:peek(0, 12)
  local check = checker_of(head)
  if head == "" then
    file:refuse "the file is empty; export or copy it again"
  elseif not check then
    file:refuse "not a video of a known kind; export it as MP4, MOV, WebM, MKV, AVI, GIF, APNG or animated WebP"
  end
  local found = assert(check)(file)
  if found.durations and #found.durations == 0 then
    file:damaged "it has no frames"
  end
  found.path, found.name = path, file.name
  return found
end

return containers
