local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local fs = require "atlasrun.native.fs"
local support = require "support"

local contains = support.contains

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

local function chunk(kind, data)
  return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", crc(kind .. data))
end

-- A PNG of one stored row, with any chunks before it.
local function png(width, height, depth, color_type, row, extra)
  local raw, low, high = "\0" .. row, 1, 0
  for index = 1, #raw do
    low = (low + raw:byte(index)) % 65521
    high = (high + low) % 65521
  end
  local stream = "\x78\1\1"
    .. string.pack("<I2I2", #raw, #raw ~ 0xffff)
    .. raw
    .. string.pack(">I2I2", high, low)
  local header = string.pack(">I4I4BBBBB", width, height, depth, color_type, 0, 0, 0)
  return "\x89PNG\r\n\26\n"
    .. chunk("IHDR", header)
    .. (extra or "")
    .. chunk("IDAT", stream)
    .. chunk("IEND", "")
end

local function files_in(folder, pattern)
  local files = {}
  for _, name in ipairs(assert(fs.list(folder))) do
    files[#files + 1] = name:find(pattern) and folder .. "/" .. name or nil
  end
  table.sort(files)
  return files
end

describe("image files", function()
  it("give one piece for one picture as grey, RGB and palette with tRNS, and as RGBA", function()
    local box = support.sandbox()
    box:write("in/grey.png", png(2, 1, 1, 0, "\x80", chunk("tRNS", "\0\0")))
    box:write("in/rgb.png", png(2, 1, 8, 2, "\255\255\255\1\2\3", chunk("tRNS", "\0\1\0\2\0\3")))
    box:write(
      "in/palette.png",
      png(2, 1, 8, 3, "\1\0", chunk("PLTE", "\9\9\9\255\255\255") .. chunk("tRNS", "\0"))
    )
    box:write("in/rgba.png", png(2, 1, 8, 6, "\255\255\255\255\7\7\7\0"))
    local job = support.job(nil, { atlas.images(box:path "in"), atlas.dedupe {} })
    assert.equal(1, #job.pieces)
    assert.equal("\255\255\255\255\0\0\0\0", job.frames[1].image:bytes())
  end)

  it("keep their stored values whatever their gamma, and round 16 bits", function()
    local gamma = chunk("gAMA", string.pack(">I4", 100000))
    assert.equal("\10\20\30\255", codec.decode(png(1, 1, 8, 2, "\10\20\30", gamma)):bytes())
    assert.equal("\1\1\1\255", codec.decode(png(1, 1, 16, 0, "\0\200")):bytes())
  end)

  it("are written with a palette if they have at most 256 colours, and with no colour chunks", function()
    for colors, color_type in pairs { [2] = 3, [256] = 3, [257] = 6 } do
      local image = support.image(colors, 2, function(x)
        return x % 256, x // 256, 5, x % 251
      end)
      local bytes = image:encode "png"
      assert.equal(color_type, bytes:byte(26))
      assert.is_true(codec.decode(bytes):equals(image))
      assert.is_nil(bytes:find "gAMA" or bytes:find "iCCP" or bytes:find "sRGB")
    end
  end)

  it("are turned upright by a JPEG's EXIF orientation", function()
    local stored = support
      .image(32, 16, function(x, y)
        return x < 16 and 250 or 0, y < 8 and 250 or 0, 0, 255
      end)
      :encode("jpeg", 100)
    local plain = codec.decode(stored)
    for orientation, turn in ipairs { 0, 1, 3, 2, 4, 5, 7, 6 } do
      for mark, order in pairs { II = "<", MM = ">" } do
        local exif = "Exif\0\0"
          .. mark
          .. string.pack(order .. "I2I4I2I2I2I4I2I2I4", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
        local tagged = stored:sub(1, 2)
          .. "\xff\xe1"
          .. string.pack(">I2", #exif + 2)
          .. exif
          .. stored:sub(3)
        assert.is_true(codec.decode(tagged):equals(plain:turned(turn)), "orientation " .. orientation)
      end
    end
  end)

  describe("past a limit", function()
    local SCRIPT = 'local atlas = require "atlasrun"; atlas.pipeline "a" { atlas.images "in", atlas.pack {} }'

    local function refusal(files, width, height, command)
      local box = support.sandbox()
      for index = 1, files do
        box:write(("in/%d.png"):format(index), png(width, height, 8, 6, ""))
      end
      box:write("s.lua", SCRIPT)
      local result = box:shell(command or '"$ATLASRUN" s.lua')
      assert.equal(2, result.status)
      return result.err
    end

    it("are refused by their headers", function()
      contains(refusal(1, 100000, 100000), "in/1.png: 100000x100000 is over the limit")
      contains(refusal(1, 32768, 32768), "268435456 in all")
      contains(
        refusal(30, 1024, 1024, '"$ATLASRUN" s.lua --max-memory 100M'),
        "over the memory limit of 100 MB",
        "--max-memory"
      )
    end)

    it("are refused under ulimit -v too", function()
      if support.sanitized then
        return pending "a sanitizer needs the whole address space"
      end
      contains(refusal(1, 16000, 16000, 'ulimit -v 400000; "$ATLASRUN" s.lua'), "ulimit -v")
    end)
  end)

  describe("of the public suites", function()
    local formats = support.shared "data/formats"
    if not formats then
      return pending "../shared is absent"
    end

    -- FFmpeg has a PNG decoder of its own. It gives 16 bits, which hold every depth exactly.
    it("decode to their stored values, if PngSuite calls them valid", function()
      local box, files, inputs, outputs =
        support.sandbox(), files_in(formats .. "/pngsuite", "^[^x].*%.png$"), {}, {}
      for index, file in ipairs(files) do
        local deep = fs.read(file):byte(25) == 16
        inputs[index] = "-i " .. support.quote(file)
        outputs[index] = ("-map %d -f rawvideo -pix_fmt %s %d.raw"):format(
          index - 1,
          deep and "rgba64be" or "rgba",
          index
        )
      end
      assert.equal(
        0,
        box:shell(("ffmpeg -v error %s %s"):format(table.concat(inputs, " "), table.concat(outputs, " "))).status
      )
      local differing = {}
      for index, file in ipairs(files) do
        local ours, theirs = atlas.load_image(file):bytes(), box:read(index .. ".raw")
        theirs = #theirs == #ours and theirs
          or theirs:gsub("..", function(pair)
            return string.char((string.unpack(">I2", pair) + 128) // 257)
          end)
        differing[#differing + 1] = ours ~= theirs and file:match "[^/]*$" or nil
      end
      assert.is_true(#files > 150)
      -- FFmpeg 5.1 ignores tRNS in grey of under 8 bits. ImageMagick counts 560 visible pixels there.
      assert.same({}, { differing[differing[1] == "tbbn0g04.png" and 2 or 1] })
      assert.equal(560, atlas.load_image(formats .. "/pngsuite/tbbn0g04.png"):ink())
    end)

    it("are refused with their name and the cause, if PngSuite corrupted them", function()
      local files = files_in(formats .. "/pngsuite", "^x.*%.png$")
      assert.equal(14, #files)
      for _, file in ipairs(files) do
        local problem = support.error_of(support.job, nil, { atlas.images(file) })
        assert.is_truthy(
          problem:find(file:match "[^/]*$" .. ": damaged PNG %(.+%)") or problem:find "%.png: not an image",
          problem
        )
      end
    end)

    it("match dwebp", function()
      local box, compared = support.sandbox(), 0
      for _, file in ipairs(files_in(formats .. "/webp", "%.webp$")) do
        if box:shell("dwebp -quiet -pam -o still.pam " .. support.quote(file)).status == 0 then
          assert.is_true(box:read("still.pam"):match "ENDHDR\n(.*)$" == atlas.load_image(file):bytes(), file)
          compared = compared + 1
        end
      end
      assert.is_true(compared > 5)
    end)
  end)
end)
