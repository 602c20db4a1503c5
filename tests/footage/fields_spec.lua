local atlas = require "atlasrun"
local films = require "footage.films"

local LOSSLESS = " -c:v ffv1 -pix_fmt yuv422p"

-- A bar that moves four pixels a picture.
local function moving(count)
  local images = {}
  for index = 1, count do
    images[index] = atlas.image(96, 32):fill(20, 20, 20, 255):fill(230, 230, 230, 255, 4 * index, 0, 16, 32)
  end
  return images
end

describe("a video with fields", function()
  local images = moving(12)

  local function interlaced(scan, ending, codec)
    return films.make(
      ending,
      images,
      ("-vf interlace=scan=%s:lowpass=off -flags +ildct %s"):format(scan, codec),
      50
    )
  end

  for _, scan in ipairs { "tff", "bff" } do
    it("shows the first field of each frame, without combs: " .. scan, function()
      local job = films.read(interlaced(scan, ".mkv", LOSSLESS))
      assert.same({ 40, 40, 40, 40, 40, 40 }, films.durations(job))
      for index = 2, 5 do
        local _, mean = films.difference(images[2 * index - 1], job.frames[index].image)
        assert.is_true(mean < 1, mean)
      end
    end)
  end

  it("keeps the exact colour and alpha of RGB", function()
    local function bar(time)
      return atlas.image(96, 32):fill(200, 60, 40, 255, 4 * time, 0, 16, 32)
    end
    local woven = {}
    for index = 1, 4 do
      woven[index] = bar(2 * index)
      for y = 0, 30, 2 do
        woven[index]:paste(bar(2 * index + 1), 0, y, 0, y, 96, 1)
      end
    end
    local file = films.make(".mov", woven, "-vf setfield=bff -field_order bb -c:v qtrle")
    assert.is_true(bar(4):equals(films.read(file).frames[2].image))
  end)

  it("is turned after that", function()
    local file = films.turned(interlaced("tff", ".mp4", "-c:v libx264 -crf 4 -pix_fmt yuv420p"), 5)
    local _, mean = films.difference(images[5]:turned(5), films.read(file).frames[3].image)
    assert.is_true(mean < 1, mean)
  end)

  it("is left as it is where it is only marked so", function()
    local art = {}
    for index = 1, 4 do
      art[index] =
        atlas.image(96, 64):fill(200, 30, 180, 255):circle(20 + 5 * index, 32, 17, { color = "yellow" })
    end
    local plain = films.read(films.make(".mkv", art, "-c:v ffv1 -pix_fmt yuv420p"))
    local marked =
      films.read(films.make(".mkv", art, "-vf setfield=tff -field_order tt -c:v ffv1 -pix_fmt yuv420p"))
    for index, frame in ipairs(marked.frames) do
      assert.is_true(frame.image:equals(plain.frames[index].image), index)
    end
  end)
end)
