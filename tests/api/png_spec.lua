local atlas = require "atlasrun"
local support = require "support"

-- Each is over a megabyte of rows, so it is compressed in several bands.
local function picture(kind)
  local random, rows = support.random(7), {}
  local width, colors = kind == "indexed" and 2203 or 701, kind == "indexed" and 11 or 256
  for y = 1, 40 do
    local row = {}
    for x = 1, width do
      local level = (y <= 20 and x // 9 + random(0, 3) or x // 50) % colors
      local blue, alpha = kind == "indexed" and 0 or y, kind == "opaque" and 255 or 255 - level // 2
      row[x] = string.char(level, level // 2, blue, alpha)
    end
    rows[y] = table.concat(row)
  end
  local bytes = {}
  for y = 1, 1101 do
    bytes[y] = rows[(y > 550 and 20 or 0) + random(1, 20)]
  end
  return atlas.image(width, #bytes, table.concat(bytes))
end

describe("a large PNG", function()
  for kind, color_type in pairs { translucent = 6, opaque = 2, indexed = 3 } do
    it("that is " .. kind .. " comes back exactly, and is the same on any number of threads", function()
      local image, box = picture(kind), support.sandbox()
      for _, effort in ipairs { 0, 3 } do
        local bytes = image:encode("png", nil, effort)
        assert.equal(color_type, bytes:byte(26))
        assert.is_true(image:equals(atlas.codec.decode(bytes)))
      end
      box:write("in.png", image)
      local script = 'io.write(atlas.load_image("in.png"):encode "png")'
      assert.is_true(box:script(script, "--jobs=1").out == box:script(script, "--jobs=3").out)
      local other = box:shell "ffmpeg -v error -i in.png -f rawvideo -pix_fmt rgba -"
      assert.is_true(other.out == image:bytes(), other.err)
    end)
  end
end)
