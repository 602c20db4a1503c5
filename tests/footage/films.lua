-- Small videos whose right frames are known.
local atlas = require "atlasrun"
local pictures = require "support.pictures"
local process = require "support.process"
local support = require "support"

local films = {}

local box, made = support.sandbox(), 0

-- A new file with this content; `name` is an ending or a whole name.
function films.write(name, content)
  made = made + 1
  return box:write(made .. "/" .. (name:find "^%.%w+$" and "film" .. name or name), content)
end

function films.bytes(file)
  local handle <close> = assert(io.open(file, "rb"))
  return handle:read "a"
end

-- Runs ffmpeg. Each argument is a string of words, or a list of one word.
function films.ffmpeg(input, ...)
  local command = { "ffmpeg", "-v", "error", "-y", input = input }
  for _, part in ipairs { ... } do
    for word in (part[1] or part):gmatch(part[1] and ".+" or "%S+") do
      command[#command + 1] = word
    end
  end
  local status, output, log = process.run(command)
  assert(status == 0, log)
  return output
end

-- Encodes images, 25 a second unless `rate` says otherwise.
function films.make(name, images, arguments, rate)
  local raw = {}
  for index, image in ipairs(images) do
    raw[index] = image:bytes()
  end
  local file = films.write(name, "")
  local input = ("-f rawvideo -pix_fmt rgba -s %dx%d -r %s -i -"):format(
    images[1].width,
    images[1].height,
    rate or 25
  )
  films.ffmpeg(table.concat(raw), input, arguments or "", { "file:" .. file })
  return file
end

films.H264 = "-c:v libx264 -crf 10 -pix_fmt yuv420p"
films.VP9 = "-c:v libvpx-vp9 -lossless 1 -cpu-used 8 -pix_fmt yuv420p"

-- Frames that show their number in binary, as eight bars.
function films.numbered(count)
  local images = {}
  for number = 1, count do
    images[number] = atlas.image(64, 16):fill(0, 0, 0, 255)
    for bit = 0, 7 do
      images[number]:fill(
        number >> bit & 1 == 1 and 255 or 0,
        number >> bit & 1 == 1 and 255 or 0,
        0,
        255,
        bit * 8,
        0,
        8,
        16
      )
    end
  end
  return images
end

function films.numbers(job)
  local numbers = {}
  for index, frame in ipairs(job.frames) do
    numbers[index] = 0
    for bit = 0, 7 do
      numbers[index] = numbers[index] | frame.image:get(bit * 8 + 4, 8) // 128 << bit
    end
  end
  return numbers
end

function films.range(first, last, step)
  local list = {}
  for number = first, last, step or 1 do
    list[#list + 1] = number
  end
  return list
end

-- The first clip's durations, to a thousandth of a millisecond.
function films.durations(job)
  local rounded = {}
  for index, duration in ipairs(job.clips[job.frames[1].clip].durations) do
    rounded[index] = math.floor(duration * 1000 + 0.5) / 1000
  end
  return rounded
end

function films.read(file, options)
  options = options or {}
  options[1] = file
  return support.job(nil, { atlas.video(options) })
end

-- The message with which a file is refused.
function films.refusal(file, options)
  return support.error_of(films.read, file, options)
end

-- The greatest and the mean difference of a channel between two images of one size.
function films.difference(a, b)
  assert(
    a.width == b.width and a.height == b.height,
    ("%dx%d is not %dx%d"):format(a.width, a.height, b.width, b.height)
  )
  local first, second, most, sum = a:bytes(), b:bytes(), 0, 0
  for index = 1, #first do
    local difference = math.abs(first:byte(index) - second:byte(index))
    most, sum = math.max(most, difference), sum + difference
  end
  return most, sum / #first
end

local function riff_chunk(name, body)
  return body and name .. string.pack("<s4", body) .. ("\0"):rep(#body % 2) or ""
end

-- A lossless animated WebP. A frame is { image =, duration =, x =, y = }, laid over the ones before it.
-- The list may have `plays`, `profile` and `exif` too.
function films.webp(width, height, frames)
  local flags = 0x12 | (frames.profile and 0x20 or 0) | (frames.exif and 0x08 or 0)
  local chunks = {
    riff_chunk("VP8X", string.pack("<I4I3I3", flags, width - 1, height - 1)),
    riff_chunk("ICCP", frames.profile),
    riff_chunk("ANIM", string.pack("<I4I2", 0, frames.plays or 0)),
  }
  for _, frame in ipairs(frames) do
    local image = frame.image
    local place =
      string.pack("<I3I3I3I3", (frame.x or 0) // 2, (frame.y or 0) // 2, image.width - 1, image.height - 1)
    local header = place .. string.pack("<I3B", frame.duration or 40, 0)
    chunks[#chunks + 1] = riff_chunk("ANMF", header .. image:encode("webp"):sub(13))
  end
  return films.write(
    ".webp",
    riff_chunk("RIFF", "WEBP" .. table.concat(chunks) .. riff_chunk("EXIF", frames.exif))
  )
end

local png_chunk = pictures.chunk

-- An APNG with a still for older viewers. A frame is { image =, x =, y =, dispose =, blend = }.
-- The list may have `plays` and more `chunks` too.
function films.apng(still, frames)
  local function pixels(image) -- one stored block of zlib
    local rows = image:bytes():gsub(("."):rep(4 * image.width), "\0%0")
    local low, high = 1, 0
    for index = 1, #rows do
      low = (low + rows:byte(index)) % 65521
      high = (high + low) % 65521
    end
    return "\x78\1\1" .. string.pack("<I2I2", #rows, #rows ~ 65535) .. rows .. string.pack(">I2I2", high, low)
  end
  local chunks = {
    png_chunk("IHDR", string.pack(">I4I4BBxxx", still.width, still.height, 8, 6)),
    png_chunk("acTL", string.pack(">I4I4", #frames, frames.plays or 0)),
    frames.chunks or "",
    png_chunk("IDAT", pixels(still)),
  }
  for index, frame in ipairs(frames) do
    local image = frame.image
    local place =
      string.pack(">I4I4I4I4I4", 2 * index - 2, image.width, image.height, frame.x or 0, frame.y or 0)
    chunks[#chunks + 1] =
      png_chunk("fcTL", place .. string.pack(">I2I2BB", 1, 10, frame.dispose or 0, frame.blend or 0))
    chunks[#chunks + 1] = png_chunk("fdAT", string.pack(">I4", 2 * index - 1) .. pixels(image))
  end
  return films.write(".png", "\x89PNG\r\n\x1A\n" .. table.concat(chunks) .. png_chunk("IEND", ""))
end

local function gif_blocks(bytes)
  return bytes:gsub("..?.?.?.?.?.?.?", function(part)
    return string.pack("s1", part)
  end) .. "\0"
end

function films.gif_extension(name, data)
  return "!\xFF" .. string.pack("s1", name) .. gif_blocks(data)
end

-- A GIF of four colours. A frame is { rows as digits..., x =, y =, dispose =, clear =, interlaced = }. The list may
-- have `colors`, `aspect`, `extensions` and `after` too.
function films.gif(width, height, frames)
  local colors = frames.colors or "\0\0\0\255\0\0\0\255\0\0\0\255"
  local parts = { "GIF89a", string.pack("<I2I2BBB", width, height, 0x81, 3, frames.aspect or 0), colors }
  parts[#parts + 1] = frames.extensions
  for _, frame in ipairs(frames) do
    local flags = (frame.dispose or 0) << 2 | (frame.clear and 1 or 0)
    -- Codes are bytes, and a reset before each pixel keeps them so.
    local codes = table.concat(frame):gsub(".", function(digit)
      return "\x80" .. string.char(tonumber(digit))
    end)
    parts[#parts + 1] = string.pack("<c3BI2Bx", "!\xF9\4", flags, 10, frame.clear or 0)
      .. string.pack("<c1I2I2I2I2", ",", frame.x or 0, frame.y or 0, #frame[1], #frame)
      .. string.char(frame.interlaced and 0x40 or 0, 7)
      .. gif_blocks(codes .. "\x81")
  end
  return films.write(".gif", table.concat(parts) .. ";" .. (frames.after or ""))
end

-- Puts bytes at the end of a box of an MP4 whose index comes last. `names` lead to it from the top.
function films.extend_box(file, names, addition)
  local bytes, at, ending = films.bytes(file), 1, nil
  for name in names:gmatch "%S+" do
    at = bytes:find(name, at, true)
    local size = string.unpack(">I4", bytes, at - 4)
    bytes, ending =
      bytes:sub(1, at - 5) .. string.pack(">I4", size + #addition) .. bytes:sub(at), at - 4 + size
  end
  return films.write(".mp4", bytes:sub(1, ending - 1) .. addition .. bytes:sub(ending))
end

-- A copy of an MP4 or MOV that is to be shown after `turn`, as `image:turned` has it.
function films.turned(file, turn)
  local bytes, x, y = films.bytes(file), turn & 1 == 0 and 65536 or -65536, turn & 2 == 0 and 65536 or -65536
  local at = bytes:find("tkhd", 1, true) + 44
  local matrix = turn & 4 == 0 and string.pack(">i4i4i4i4i4", x, 0, 0, 0, y)
    or string.pack(">i4i4i4i4i4", 0, y, 0, x, 0)
  return films.write(".mp4", bytes:sub(1, at - 1) .. matrix .. bytes:sub(at + #matrix))
end

function films.first(file, options)
  return films.read(file, options).frames[1].image
end

return films
