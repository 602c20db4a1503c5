local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local pictures = require "support.pictures"
local support = require "support"

local chunk, iccp, png = pictures.chunk, pictures.iccp, pictures.png

local P3, ORANGE = pictures.rgb_profile "p3", "\225\120\60"
local P3_CORNERS =
  chunk("cHRM", string.pack(">" .. ("I4"):rep(8), 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))
local SRGB_CORNERS =
  chunk("cHRM", string.pack(">" .. ("I4"):rep(8), 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000))

local function gamma(value)
  return chunk("gAMA", string.pack(">I4", value))
end

-- By the published matrix, apart from littleCMS.
local function from_p3(red, green, blue)
  local r, g, b = pictures.light(red / 255), pictures.light(green / 255), pictures.light(blue / 255)
  return {
    255 * pictures.value(1.2249 * r - 0.2249 * g),
    255 * pictures.value(1.0421 * g - 0.0421 * r),
    255 * pictures.value(1.0983 * b - 0.0197 * r - 0.0786 * g),
  }
end

local function read(bytes, color)
  local box = support.sandbox()
  box:write("picture", bytes)
  return support.job(nil, { atlas.images { box:path "picture", color = color } }).frames[1].image
end

local function assert_color(wanted, image, alpha)
  local pixel = { image:get(0, 0) }
  for channel = 1, 3 do
    assert.near(wanted[channel] or wanted[1], pixel[channel], 1.5)
  end
  assert.equal(alpha or 255, pixel[4])
end

describe("a colour profile", function()
  local converted = from_p3(ORANGE:byte(1, 3))
  local translucent = png(1, 1, 8, 6, ORANGE .. "\77", iccp(P3))

  it("is converted to sRGB in PNG, WebP and JPEG, and alpha is kept", function()
    assert_color(converted, read(translucent), 77)
    assert_color(converted, read(png(1, 1, 8, 3, "\0", iccp(P3) .. chunk("PLTE", ORANGE))))
    assert_color(converted, read(pictures.webp(atlas.image(1, 1, ORANGE .. "\77"), { profile = P3 })), 77)
    local jpeg = pictures.flat_jpeg({ 145, 80, 185 }, pictures.icc_segments(P3, 3))
    assert_color(from_p3(read(jpeg, "stored"):get(0, 0)), read(jpeg))
  end)

  it("may be given by a PNG's cICP, or by cHRM with gAMA, in the standard's order", function()
    local function with(chunks)
      return read(png(1, 1, 8, 2, ORANGE, chunks))
    end
    assert_color(converted, with(chunk("cICP", "\12\13\0\1")))
    assert_color(converted, with(P3_CORNERS .. gamma(45455)))
    assert_color(
      { 255 * pictures.value(60 / 255) },
      read(png(1, 1, 8, 0, "\60", SRGB_CORNERS .. gamma(100000)))
    )
    assert_color(converted, with(chunk("cICP", "\2\2\0\1") .. iccp(P3) .. chunk("sRGB", "\0")))
    for _, chunks in ipairs {
      iccp(P3) .. chunk("cICP", "\1\13\0\1"),
      P3_CORNERS .. gamma(45455) .. chunk("sRGB", "\0"),
      P3_CORNERS,
      gamma(100000),
    } do
      assert.equal(ORANGE .. "\255", with(chunks):bytes())
    end
  end)

  it("is needed by an HDR PNG", function()
    local codes = chunk("cICP", "\9\16\0\1")
    support.contains(support.error_of(read, png(1, 1, 8, 2, ORANGE, codes)), "HDR", 'color = "stored"')
    assert_color(converted, read(png(1, 1, 8, 2, ORANGE, codes .. iccp(P3))))
  end)

  it("changes no value if it is sRGB, however that is written", function()
    local row = ""
    for index = 0, 4095 do
      row = row .. string.char(index % 256, index // 16, index * 7 % 64)
    end
    local wanted = read(png(4096, 1, 8, 2, row))
    for index, chunks in ipairs {
      iccp(pictures.rgb_profile "srgb"),
      iccp(pictures.rgb_profile("srgb", nil, 26)),
      SRGB_CORNERS .. gamma(45455),
      SRGB_CORNERS .. gamma(45000),
    } do
      assert.is_true(wanted:equals(read(png(4096, 1, 8, 2, row, chunks))), "case " .. index)
    end
    assert_color(
      { 255 * pictures.value((20 / 255) ^ 2.2) },
      read(png(1, 1, 8, 0, "\20", iccp(pictures.rgb_profile("srgb", 2.2))))
    )
  end)

  it("is applied to 16 bits before they are rounded", function()
    local wanted = { 255 * pictures.value(120 / 65535) } -- 6, where 8 bits first would give 0
    local rgba = string.pack(">I2I2I2I2", 120, 120, 120, 77 * 257)
    assert_color(wanted, read(png(1, 1, 16, 6, rgba, iccp(pictures.rgb_profile("srgb", 1)))), 77)
    assert_color(wanted, read(png(1, 1, 16, 0, "\0\120", iccp(pictures.grey_profile(1)))))
  end)

  it("may be for grey", function()
    local profile, wanted = pictures.grey_profile(1), { 255 * pictures.value(3 / 255) }
    assert_color(wanted, read(png(1, 1, 8, 4, "\3\77", iccp(profile))), 77)
    assert_color(wanted, read(pictures.flat_jpeg({ 3 }, pictures.icc_segments(profile, 1))))
  end)

  it("may be for inks, as CMYK or YCCK", function()
    local profile = pictures.icc_segments(pictures.ink_profile(), 1)
    local function adobe(transform)
      return pictures.segment(0xee, "Adobe\0\100\0\0\0\0" .. transform)
    end
    local half_lightness = { 119 }
    assert_color(half_lightness, read(pictures.flat_jpeg({ 255, 0, 0, 0 }, profile)))
    assert_color(half_lightness, read(pictures.flat_jpeg({ 0, 255, 255, 255 }, adobe "\0" .. profile)))
    assert_color(half_lightness, read(pictures.flat_jpeg({ 76, 85, 255, 255 }, adobe "\2" .. profile)))
    assert_color({ 0, 255, 255 }, read(pictures.flat_jpeg({ 0, 255, 255, 255 }, adobe "\0")))
  end)

  it("is ignored if it is damaged, or is for other channels", function()
    for _, chunks in ipairs {
      iccp(P3:sub(1, 300)),
      chunk("iCCP", "a name\0\0no stream"),
      iccp(pictures.grey_profile(1)),
      iccp(pictures.ink_profile()),
    } do
      assert.equal(ORANGE .. "\255", read(png(1, 1, 8, 2, ORANGE, chunks)):bytes())
    end
  end)

  it("is each file's own, among more profiles than are cached", function()
    local box = support.sandbox()
    for index = 1, 80 do
      box:write(
        ("in/%d.png"):format(index),
        png(1, 1, 8, 0, "\100", iccp(pictures.grey_profile(1 + index % 40 / 16)))
      )
    end
    local frames = support.job(nil, { atlas.images(box:path "in") }).frames
    for index = 1, 80 do
      assert_color({ 255 * pictures.value((100 / 255) ^ (1 + index % 40 / 16)) }, frames[index].image)
    end
  end)

  it('is not applied with color = "stored", nor to a page that is decoded', function()
    local box = support.sandbox()
    box:write("a.png", translucent)
    assert.equal(ORANGE .. "\77", read(translucent, "stored"):bytes())
    assert.equal(ORANGE .. "\77", atlas.load_image(box:path "a.png", { color = "stored" }):bytes())
    assert.equal(ORANGE .. "\77", codec.decode(translucent):bytes())
    assert_color(converted, atlas.load_image(box:path "a.png"), 77)
  end)

  it("is not applied to a data frame", function()
    local box = support.sandbox()
    box:write("a.png", translucent)
    local result = box:script [[
      local mark = atlas.stage { name = "mark", run = function(job)
        job.frames[1].data = true
        job:add_frame { name = "added", image = atlas.load_image "a.png", data = true }
        job:add_frame { name = "painted", image = atlas.load_image("a.png"):fill(1, 2, 3, 4), data = true }
      end }
      atlas.pipeline "p" { atlas.images "a.png", mark {}, atlas.pack {}, atlas.encode { format = "png" } }]]
    assert.equal(0, result.status, result.err)
    local pages = {}
    for index = 1, 3 do
      pages[index] = box:image(("out/p-%d.png"):format(index)):bytes()
    end
    assert.same({ ORANGE .. "\77", ORANGE .. "\77", "\1\2\3\4" }, pages)
  end)
end)
