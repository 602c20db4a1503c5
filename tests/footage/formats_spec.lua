local atlas = require "atlasrun"
local films = require "footage.films"
local footage = require "atlasrun.footage"
local pictures = require "support.pictures"
local support = require "support"

local first_image = films.first

-- Smooth colour that no turn or mirror maps to itself.
local function ramp(width, height, clear)
  return support.image(width, height, function(x, y)
    return 40 + 160 * x // width, 40 + 160 * y // height, 120, clear and 255 * x // (width - 1) or 255
  end)
end

describe("a video's pixels", function()
  local picture, translucent = ramp(47, 33), ramp(48, 32, true)

  for _, format in ipairs { "yuv420p", "yuv422p10le", "yuv444p12le", "yuv440p", "yuv411p", "gbrp10le" } do
    it("come through " .. format .. " at an odd size", function()
      local file = films.make(
        ".mkv",
        { picture },
        "-c:v ffv1 -sws_flags accurate_rnd+full_chroma_inp -pix_fmt " .. format
      )
      local most, mean = films.difference(picture, first_image(file))
      assert.is_true(most <= 9 and mean < 1, most .. " " .. mean)
    end)
  end

  for _, case in ipairs {
    { "VP9", ".webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p" },
    { "VP8", ".webm", "-c:v libvpx -auto-alt-ref 0 -crf 4 -b:v 4M -pix_fmt yuva420p" },
    { "ProRes 4444", ".mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le" },
  } do
    it("keep their alpha in " .. case[1], function()
      local file = films.make(case[2], { translucent }, case[3])
      local most, mean = films.difference(translucent, first_image(file))
      assert.is_true(most <= 8 and mean < 1.5, most .. " " .. mean)
      assert.is_true(footage.describe(file).alpha)
    end)
  end

  it("are exact where the format is, and it is known by content", function()
    for _, arguments in ipairs { "-f apng", "-c:v qtrle -f mov", "-c:v png -f avi" } do
      assert.is_true(
        translucent:equals(first_image(films.make(".mp4", { translucent, translucent }, arguments)))
      )
    end
  end)

  it("are laid over the frame before in WebP", function()
    local dot = atlas.image(2, 2):fill(9, 8, 7, 255)
    local job = films.read(films.webp(47, 33, { { image = picture }, { image = dot, x = 4, y = 6 } }))
    assert.is_true(picture:equals(job.frames[1].image))
    assert.is_true(picture:copy():paste(dot, 4, 6):equals(job.frames[2].image))
  end)

  it("are blended and disposed of as an APNG says", function()
    local function row(...)
      return require("atlasrun.native.image").new(select("#", ...), 1, table.concat { ... })
    end
    local RED, GLASS, MIX, CLEAR = "\255\0\0\255", "\0\0\255\51", "\204\0\51\255", "\0\0\0\0"
    local frames = {
      { image = row(RED, RED, CLEAR) },
      { image = row(GLASS, GLASS), x = 1, blend = 1, dispose = 2 },
      { image = row(GLASS), dispose = 1 },
      { image = row(CLEAR), x = 1, blend = 1 },
    }
    local shown = {}
    for index, frame in ipairs(films.read(films.apng(row(MIX, MIX, MIX), frames)).frames) do
      shown[index] = frame.image:bytes()
    end
    assert.same(
      { RED .. RED .. CLEAR, RED .. MIX .. GLASS, GLASS .. RED .. CLEAR, CLEAR .. RED .. CLEAR },
      shown
    )
    support.contains(
      films.refusal(films.apng(row(RED), { { image = row(RED), x = 1 } })),
      "outside the picture"
    )
  end)

  it("are turned upright, and cropped after that", function()
    local stored = ramp(48, 32)
    local file = films.turned(films.make(".mp4", { stored }, films.H264), 5)
    local upright = first_image(file)
    assert.is_true(films.difference(stored:turned(5), upright) <= 8)
    assert.is_true(upright:crop(3, 35, 21, 13):equals(first_image(file, { crop = { 3, 35, 21, 13 } })))
    support.contains(films.refusal(file, { crop = { 0, 0, 48, 32 } }), "outside the 32x48 picture")
  end)

  it("keep their full range when halved chroma is turned", function()
    local stored = ramp(48, 32)
    local arguments = "-vf scale=out_range=pc,format=yuv422p10le -c:v libx264 -color_range pc -qp 0"
    local file = films.make(".mp4", { stored }, arguments)
    for turn = 4, 7 do
      assert.is_true(films.difference(stored:turned(turn), first_image(films.turned(file, turn))) <= 5, turn)
    end
  end)

  it("are turned as an animation's EXIF data says", function()
    local exif = pictures.exif(6, "MM")
    local webp = films.webp(47, 33, { { image = picture }, exif = exif })
    local apng = films.apng(picture, { { image = picture }, chunks = pictures.chunk("eXIf", exif) })
    assert.is_true(
      picture:turned(5):equals(first_image(webp)) and picture:turned(5):equals(first_image(apng))
    )
  end)

  it("are made square", function()
    local file = films.make(".mp4", { ramp(32, 32) }, films.H264 .. " -vf setsar=3/2")
    local most, mean = films.difference(ramp(48, 32), first_image(file))
    assert.is_true(most <= 10 and mean < 2, most .. " " .. mean)
  end)

  it("are read from a real GIF", function()
    local file = support.shared "data/formats/gif/cast.gif" or pending "../shared is absent"
    local job, about = films.read(file), footage.describe(file)
    assert.equal(about.frames, #job.frames)
    assert.is_true(about.frames > 1 and job.frames[2].image:ink() > 0)
  end)
end)
