-- Knows a video file by its content, and checks that all of it is there. FFmpeg takes the end of a cut file
-- for the end of the video more often than not, so each container's own lengths are followed here.
local File = require "atlasrun.footage.file"
local mov = require "atlasrun.footage.mov"

---@class atlasrun.Container
---@field path string
---@field name string for messages
---@field demuxer "mov"|"matroska"|"avi"|"gif"|"apng"|"webp"
---@field width? integer where the header gives it plainly
---@field height? integer
---@field durations? number[] of an animated image's frames, in seconds
---@field ending? number when the last frame ends, in seconds, where the container says

local container = {}

local STILL = "this is a still image, not a video; read it with `images`"

---Browsers show a frame that asks for 10 ms or less for 100 ms, and such files are made with that in mind.
---@param seconds number
---@return number
local function as_shown(seconds)
  return seconds <= 0.01 and 0.1 or seconds
end

---@param file atlasrun.footage.File
---@param position integer
---@return integer? value nil for "unknown", which is all ones
---@return integer after
local function ebml_number(file, position)
  local lead, length = file:unpack(position, "B"), 1
  while lead & (256 >> length) == 0 do
    length = length + 1
    if length > 8 then
      file:damaged "a Matroska element is not valid"
    end
  end
  local ones = (1 << 7 * length) - 1
  local value = file:unpack(position, ">I" .. length) & ones
  return value ~= ones and value or nil, position + length
end

local EBML_SEGMENT = 0x08538067

---An element whose size is unknown, as in a live recording, is entered. The others are stepped over.
---@param file atlasrun.footage.File
---@return table
local function check_matroska(file)
  local position = 0
  while position < file.size do
    local id, size_at = ebml_number(file, position)
    local size, body = ebml_number(file, size_at)
    position = body + (size or 0)
    file:need(position)
    if id == EBML_SEGMENT and size then
      break
    end
  end
  return { demuxer = "matroska" }
end

---FFmpeg passes over a frame whose chunk it cannot find, so each is visited. Lists are entered.
---@param file atlasrun.footage.File
---@return table
local function check_avi(file)
  local position = 0
  while file:peek(position, 4) == "RIFF" do
    local ending = position + 8 + file:unpack(position + 4, "<I4")
    file:need(ending)
    position = position + 12
    while position < ending do
      local name, size = file:unpack(position, "<c4I4")
      if not name:find "^[%w ]+$" or position + 8 + size > ending then
        file:damaged "an AVI chunk is not valid"
      end
      position = position + (name == "LIST" and 12 or 8 + size + size % 2)
    end
  end
  return { demuxer = "avi" }
end

---@param flags integer
---@return integer
local function gif_palette_bytes(flags)
  return flags & 128 ~= 0 and 3 << (flags & 7) + 1 or 0
end

---@param file atlasrun.footage.File
---@param position integer
---@return integer after
local function skip_gif_data(file, position)
  repeat
    local size = file:unpack(position, "B")
    position = position + 1 + size
  until size == 0
  return position
end

---Damage can make a frame pass for another's data, or for the end. Its header is still there to be counted.
---@param file atlasrun.footage.File
---@return integer
local function count_gif_headers(file)
  local WINDOW, HEADER_BYTES, count = 1 << 20, 9, 0
  for position = 0, file.size, WINDOW do
    count = count + select(2, file:peek(position, WINDOW + HEADER_BYTES - 1):gsub("!\xF9\4....\0,", ""))
  end
  return count
end

---@param file atlasrun.footage.File
---@return table
local function check_gif(file)
  local width, height, flags = file:unpack(6, "<I2I2B")
  local position, durations, delay = 13 + gif_palette_bytes(flags), {}, 0
  while true do
    local mark = file:unpack(position, "c1")
    if mark == ";" and count_gif_headers(file) > #durations then
      file:damaged "some of its frames cannot be reached"
    elseif mark == ";" then
      return { demuxer = "gif", width = width, height = height, durations = durations }
    elseif mark == "!" then
      if file:unpack(position + 1, "B") == 0xF9 then
        delay = file:unpack(position + 4, "<I2")
      end
      position = skip_gif_data(file, position + 2)
    elseif mark == "," then
      position = skip_gif_data(file, position + 11 + gif_palette_bytes(file:unpack(position + 9, "B")))
      durations[#durations + 1], delay = as_shown(delay / 100), 0
    else
      file:damaged "a GIF block is not valid"
    end
  end
end

---@param file atlasrun.footage.File
---@return table
local function check_apng(file)
  local width, height = file:unpack(16, ">I4I4")
  local position, durations, promised = 8, {}, nil
  repeat
    local size, name = file:unpack(position, ">I4c4")
    if name == "acTL" then
      promised = file:unpack(position + 8, ">I4")
    elseif name == "fcTL" then
      local ticks, rate = file:unpack(position + 28, ">I2I2")
      durations[#durations + 1] = as_shown(ticks / (rate == 0 and 100 or rate))
    end
    position = position + 12 + size
    file:need(position)
  until name == "IEND"
  if not promised then
    file:refuse(STILL)
  elseif promised ~= #durations then
    file:damaged(("it has %d of its %d frames"):format(#durations, promised))
  end
  return { demuxer = "apng", width = width, height = height, durations = durations }
end

---@param file atlasrun.footage.File
---@return table
local function check_webp(file)
  local ending = 8 + file:unpack(4, "<I4")
  file:need(ending)
  local first, flags = file:unpack(12, "c4xxxxB")
  if first ~= "VP8X" or flags & 2 == 0 then
    file:refuse(STILL)
  end
  local width, height = file:unpack(24, "<I3I3")
  local position, durations = 12, {}
  while position < ending do
    local name, size = file:unpack(position, "<c4I4")
    if name == "ANMF" then
      durations[#durations + 1] = as_shown(file:unpack(position + 20, "<I3") / 1000)
    elseif not (name:find "^[%w ]+$" and position + 8 + size <= ending) then
      file:damaged "a WebP chunk is not valid"
    end
    position = position + 8 + size + size % 2
  end
  return { demuxer = "webp", width = width + 1, height = height + 1, durations = durations }
end

local SIGNATURES = {
  { "^\x1A\x45\xDF\xA3", check_matroska },
  { "^GIF8[79]a", check_gif },
  { "^\x89PNG", check_apng },
  { "^RIFF....WEBP", check_webp },
  { "^RIFF....AVI ", check_avi },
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
function container.inspect(path)
  local file <close> = File.open(path)
  local head = file:peek(0, 12)
  local check = checker_of(head)
  if head == "" then
    file:refuse "the file is empty; export or copy it again"
  elseif head:find "^\xFF\xD8\xFF" then
    file:refuse(STILL)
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

return container
