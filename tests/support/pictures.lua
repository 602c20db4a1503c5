-- Picture files and colour profiles, made byte by byte, since no encoder at hand writes the odd ones.
local pictures = {}

local function crc(text)
  local value = 0xffffffff
  for index = 1, #text do
    value = value ~ text:byte(index)
    for _ = 1, 8 do
      value = value >> 1 ~ (value & 1) * 0xedb88320
    end
  end
  return value ~ 0xffffffff
end

function pictures.chunk(kind, data)
  return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", crc(kind .. data))
end

-- A zlib stream of one stored block.
function pictures.deflated(raw)
  local low, high = 1, 0
  for index = 1, #raw do
    low = (low + raw:byte(index)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\1\1" .. string.pack("<I2I2", #raw, #raw ~ 0xffff) .. raw .. string.pack(">I2I2", high, low)
end

-- A PNG of one stored row, with any chunks before it.
function pictures.png(width, height, depth, color_type, row, extra)
  return "\x89PNG\r\n\26\n"
    .. pictures.chunk("IHDR", string.pack(">I4I4BBBBB", width, height, depth, color_type, 0, 0, 0))
    .. (extra or "")
    .. pictures.chunk("IDAT", pictures.deflated("\0" .. row))
    .. pictures.chunk("IEND", "")
end

function pictures.iccp(profile)
  return pictures.chunk("iCCP", "a name\0\0" .. pictures.deflated(profile))
end

function pictures.segment(marker, data)
  return string.pack(">BBI2", 0xff, marker, #data + 2) .. data
end

-- The JPEG segments that hold a profile, in so many parts and last part first.
function pictures.icc_segments(profile, parts)
  local length, text = #profile // parts + 1, ""
  for part = 1, parts do
    local body = profile:sub((part - 1) * length + 1, part * length)
    text = pictures.segment(0xe2, "ICC_PROFILE\0" .. string.char(part, parts) .. body) .. text
  end
  return text
end

-- A JPEG of one flat block with exactly these stored samples, which may be one, three or four.
function pictures.flat_jpeg(samples, extra)
  local frame, scan, bits = string.pack(">BI2I2B", 8, 8, 8, #samples), string.char(#samples), {}
  local function put(value, count)
    for bit = count - 1, 0, -1 do
      bits[#bits + 1] = value >> bit & 1
    end
  end
  for index, sample in ipairs(samples) do
    frame, scan = frame .. string.char(index, 0x11, 0), scan .. string.char(index, 0)
    local level, size = sample - 128, 0
    while math.abs(level) >> size > 0 do
      size = size + 1
    end
    put(size, 4)
    put(level < 0 and level - 1 or level, size)
    put(0, 1)
  end
  put(255, -#bits % 8)
  local data = table.concat(bits):gsub("........", function(byte)
    return byte == "11111111" and "\xff\0" or string.char(tonumber(byte, 2))
  end)
  return table.concat {
    "\xff\xd8",
    extra or "",
    pictures.segment(0xdb, "\0" .. ("\8"):rep(64)),
    pictures.segment(0xc0, frame),
    pictures.segment(0xc4, "\0\0\0\0\9" .. ("\0"):rep(12) .. "\0\1\2\3\4\5\6\7\8"),
    pictures.segment(0xc4, "\16\1" .. ("\0"):rep(16)),
    pictures.segment(0xda, scan .. "\0\63\0"),
    data,
    "\xff\xd9",
  }
end

local function riff_chunk(kind, data)
  return data and kind .. string.pack("<s4", data) .. ("\0"):rep(#data % 2) or ""
end

-- A lossless WebP with a `profile`, `exif` data, or both.
function pictures.webp(image, with)
  local flags = 0x10 | (with.profile and 0x20 or 0) | (with.exif and 0x08 or 0)
  local body = riff_chunk("VP8X", string.pack("<I4I3I3", flags, image.width - 1, image.height - 1))
    .. riff_chunk("ICCP", with.profile)
    .. image:encode("webp"):sub(13)
    .. riff_chunk("EXIF", with.exif)
  return riff_chunk("RIFF", "WEBP" .. body)
end

-- `mark` is "II" or "MM", the byte order.
function pictures.exif(orientation, mark)
  local layout = (mark == "II" and "<" or ">") .. "I2I4I2I2I2I4I2I2I4"
  return mark .. layout:pack(42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
end

local function fixed(...)
  local text = ""
  for _, value in ipairs { ... } do
    text = text .. string.pack(">i4", math.floor(value * 65536 + 0.5))
  end
  return text
end

-- `tags` has names and bodies in turn.
local function profile_of(kind, tags)
  local start, list, data = 132 + 6 * #tags, "", ""
  for index = 1, #tags, 2 do
    list = list .. tags[index] .. string.pack(">I4I4", start + #data, #tags[index + 1])
    data = data .. tags[index + 1] .. ("\0"):rep(-#tags[index + 1] % 4)
  end
  local head = string.pack(">I4xxxxI4c24c32", start + #data, 0x02100000, kind, "acsp")
    .. fixed(0.9642, 1, 0.8249)
  return string.pack(">c128I4", head, #tags // 2) .. list .. data
end

-- Light from a value of sRGB, and back; both run from 0 to 1.
function pictures.light(value)
  return value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
end

function pictures.value(light)
  return light <= 0.0031308 and math.max(light, 0) * 12.92 or 1.055 * math.min(light, 1) ^ (1 / 2.4) - 0.055
end

-- A gamma, or with none sRGB's curve as a table of so many points.
local function curve_of(gamma, points)
  local values = { gamma and string.pack(">I2", math.floor(gamma * 256 + 0.5)) }
  for index = 1, gamma and 0 or points do
    values[index] = string.pack(">I2", math.floor(pictures.light((index - 1) / (points - 1)) * 65535 + 0.5))
  end
  return "curv" .. string.pack(">xxxxI4", #values) .. table.concat(values)
end

-- As XYZ under D50.
local PRIMARIES = {
  srgb = { 0.4361, 0.2225, 0.0139, 0.3851, 0.7169, 0.0971, 0.1431, 0.0606, 0.7141 },
  p3 = { 0.5151, 0.2412, -0.0011, 0.2920, 0.6922, 0.0419, 0.1571, 0.0666, 0.7841 },
}

function pictures.rgb_profile(primaries, gamma, points)
  local tags, curve = {}, curve_of(gamma, points or 1024)
  for index, letter in ipairs { "r", "g", "b" } do
    local corner = "XYZ \0\0\0\0" .. fixed(table.unpack(PRIMARIES[primaries], 3 * index - 2, 3 * index))
    table.move({ letter .. "XYZ", corner, letter .. "TRC", curve }, 1, 4, #tags + 1, tags)
  end
  return profile_of("mntrRGB XYZ ", tags)
end

function pictures.grey_profile(gamma)
  return profile_of("mntrGRAYXYZ ", { "kTRC", curve_of(gamma, 1024) })
end

-- A press on which cyan prints as a grey of half lightness, black as black, and the other inks not at all.
function pictures.ink_profile()
  local ramp, grid = "", ""
  for value = 0, 255 do
    ramp = ramp .. string.char(value)
  end
  for corner = 0, 15 do
    grid = grid .. string.char(corner & 1 == 1 and 0 or corner & 8 == 8 and 128 or 255, 128, 128)
  end
  local table_of = "mft1\0\0\0\0\4\3\2\0"
    .. fixed(1, 0, 0, 0, 1, 0, 0, 0, 1)
    .. ramp:rep(4)
    .. grid
    .. ramp:rep(3)
  return profile_of("scnrCMYKLab ", { "A2B0", table_of })
end

return pictures
