-- Small videos whose right frames are known.
local atlas = require "atlasrun"
local native = require "atlasrun.native.video"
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
  return name .. string.pack("<s4", body) .. ("\0"):rep(#body % 2)
end

-- A lossless animated WebP. A frame is { image =, duration =, x =, y = }, laid over the ones before it.
function films.webp(width, height, frames)
  local chunks = {
    riff_chunk("VP8X", string.pack("<I4I3I3", 0x12, width - 1, height - 1)),
    riff_chunk("ANIM", string.pack("<I4I2", 0, 0)),
  }
  for _, frame in ipairs(frames) do
    local image = frame.image
    local place =
      string.pack("<I3I3I3I3", (frame.x or 0) // 2, (frame.y or 0) // 2, image.width - 1, image.height - 1)
    local header = place .. string.pack("<I3B", frame.duration or 40, 0)
    chunks[#chunks + 1] = riff_chunk("ANMF", header .. image:encode("webp"):sub(13))
  end
  return films.write(".webp", riff_chunk("RIFF", "WEBP" .. table.concat(chunks)))
end

local function png_chunk(name, body)
  return string.pack(">I4", #body) .. name .. body .. string.pack(">I4", native.crc32(name .. body))
end

-- An APNG with a still for older viewers. A frame is { image =, x =, y =, dispose =, blend = }.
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
    png_chunk("acTL", string.pack(">I4I4", #frames, 0)),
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

return films
