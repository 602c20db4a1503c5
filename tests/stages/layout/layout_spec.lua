local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local support = require "support"

local function build(frames, options)
  options = options or {}
  return support.job(frames, {
    border = options.border,
    atlas.trim {},
    options.dice and atlas.dice(options.dice) or false,
    atlas.dedupe(options.dedupe),
    atlas.pack(options.pack),
    atlas.bleed(options.bleed),
    atlas.encode(options.encode),
  })
end

local function dot(x, y)
  return atlas.image(9, 7):fill(250, 0, 0, 255, x, y, 1, 1)
end

describe("trim", function()
  it("keeps a dot in each corner, and the pivot still", function()
    local map = support.map(build { dot(0, 0), dot(8, 0), dot(0, 6), dot(8, 6) })
    for index, corner in ipairs { { 0, 0 }, { 8, 0 }, { 0, 6 }, { 8, 6 } } do
      assert.same({ corner[1], corner[2], 1, 1 }, map.frames[index].box)
      assert.same({ 4.5, 3.5 }, map.frames[index].pivot)
    end
    assert.equal(1, #map.pieces)
  end)

  it("keeps clear frames in their places, first, last or alone", function()
    local clear = atlas.image(9, 7):fill(80, 80, 80, 0)
    local map = support.map(build { clear, dot(1, 1), clear })
    for _, index in ipairs { 1, 3 } do
      assert.same(
        { name = "f" .. index, size = { 9, 7 }, box = { 0, 0, 0, 0 }, pivot = { 4.5, 3.5 }, draws = {} },
        map.frames[index]
      )
    end
    map = support.map(build({ clear }, { dice = {} }))
    assert.same({ 1, 0, 0 }, { #map.frames, #map.pages, #map.pieces })
  end)
end)

describe("dedupe", function()
  it("gives three equal frames three names, three time slots and one piece", function()
    local frames = {}
    for index = 1, 3 do
      frames[index] = { name = "idle/" .. index, clip = "idle", image = support.sprite(12, 12) }
    end
    local map = support.map(build(frames))
    assert.same({ 3, 1 }, { #map.frames, #map.pieces })
    assert.same({ frames = { 0, 1, 2 }, durations = { 41.667, 41.667, 41.667 }, loop = true }, map.clips.idle)
  end)

  it("keeps pieces apart that differ in one bit", function()
    local a = support.sprite(12, 12)
    local b, r, g, blue, alpha = a:copy(), a:get(6, 6)
    b:set(6, 6, r, g, blue ~ 1, alpha)
    assert.equal(2, #build({ a, b }).pieces)
  end)

  it("counts the border's surroundings, and what lies beyond the cell", function()
    local strip = { atlas.image(16, 4):fill(5, 5, 5, 255) }
    assert.equal(3, #build(strip, { dice = { cell = 4 }, bleed = { edge = "clear" } }).pieces)
    assert.equal(1, #build(strip, { dice = { cell = 4 }, border = 0 }).pieces)
    assert.equal(1, #build(strip, { dice = { cell = 4 }, bleed = { edge = "extend" } }).pieces)
  end)

  it("finds mirror images only when asked, also on a page that turns them", function()
    local a = support.sprite(30, 11)
    local frames = { a, a:turned(1), a:turned(2), a:turned(3), support.sprite(11, 30, 2) }
    assert.equal(5, #build(frames).pieces)
    for _, rotate in ipairs { false, "cw", "ccw" } do
      local job = build(frames, { dedupe = { flips = true }, pack = { rotate = rotate } })
      assert.equal(2, #job.pieces)
      assert.is_true(support.map(job).pages[1].bled)
    end
  end)
end)

describe("bleed", function()
  local tile = support.image(4, 4, function(x, y)
    return 60 * x, 60 * y, 9, 255
  end)

  it("fills a border with the piece's true surroundings", function()
    local job = build({ tile }, { dice = { cell = 2 }, border = 2, bleed = { edge = "clear" } })
    assert.equal(4, #job.pieces)
    for _, piece in ipairs(job.pieces) do
      assert.is_true(
        job.pages[1].image
          :crop(piece.page_x - 2, piece.page_y - 2, 6, 6)
          :equals(tile:crop(piece.x - 2, piece.y - 2, 6, 6))
      )
    end
  end)

  it("extends a tile's edge when asked", function()
    local page = build({ tile }, { bleed = { edge = "extend" } }).pages[1].image
    assert.same({ { 0, 0, 9, 255 }, { 180, 60, 9, 255 } }, { { page:get(0, 0) }, { page:get(5, 2) } })
  end)

  for _, format in ipairs { "png", "webp" } do
    it("leaves a white disc no dark colour to mix with, in " .. format, function()
      local disc = support.image(20, 20, function(x, y)
        if (x - 9.5) ^ 2 + (y - 9.5) ^ 2 < 60 then
          return 255, 255, 255, 255
        end
      end)
      local function darkest(color)
        local least = 255
        codec
          .decode(build({ disc }, { bleed = { color = color }, encode = { format = format } }).pages[1].bytes)
          :map(function(r, g, b)
            least = math.min(least, r, g, b)
          end)
        return least
      end
      assert.same({ 0, 255 }, { darkest(false), darkest(true) })
    end)
  end
end)

describe("lossy WebP", function()
  local no_bleed = atlas.stage { name = "no_bleed", provides = "bleed", run = function() end }

  local function edge_error(bleed)
    local frames = {}
    for index, color in ipairs { { 220, 30, 30 }, { 30, 200, 40 }, { 40, 50, 230 } } do
      frames[index] = atlas.image(45, 45):fill(color[1], color[2], color[3], 255)
    end
    local job = support.job(frames, {
      atlas.dice { cell = 15 },
      atlas.pack {},
      bleed and atlas.bleed { edge = "extend" } or no_bleed {},
      atlas.encode { quality = 95 },
      atlas.verify { tolerance = 255 },
    })
    return job:report().lossy_error.edge
  end

  it("keeps a piece's edge from the colour of the piece beside it, with bleed", function()
    local bled, unbled = edge_error(true), edge_error(false)
    assert.is_true(bled < 3 and unbled > 2 * bled, ("%s and %s"):format(bled, unbled))
  end)
end)

describe("scale", function()
  local function scaled(frames, options)
    return support.job(frames, { atlas.scale(options) }).frames
  end

  it("never mixes in the colour under clear pixels, and keeps a solid solid", function()
    local image = atlas.image(40, 40):fill(0, 255, 0, 0):fill(200, 100, 50, 255, 0, 0, 27, 27)
    for _, filter in ipairs { "cubic", "linear", "area" } do
      for _, factor in ipairs { 0.3, 0.5, 1.7 } do
        local result, soft = scaled({ image }, { factor = factor, filter = filter })[1].image, 0
        result:map(function(r, g, b, a)
          soft = soft + (a > 0 and a < 255 and 1 or 0)
          assert(a == 0 or r == 200 and g == 100 and b == 50, filter)
        end)
        assert.is_true(soft > 0)
        assert.same({ 200, 100, 50, 255 }, { result:get(0, 0) })
      end
    end
  end)

  it("averages when it shrinks", function()
    local checks = support.image(64, 64, function(x, y)
      return (x + y) % 2 * 254, 0, 0, 255
    end)
    assert.near(127, scaled({ checks }, { width = 13 })[1].image:get(6, 6), 1)
  end)

  it("repeats pixels exactly with nearest", function()
    local image = support.sprite(5, 4)
    assert.is_true(
      scaled({ image }, { factor = 3, filter = "nearest" })[1].image:equals(
        support.image(15, 12, function(x, y)
          return image:get(x // 3, y // 3)
        end)
      )
    )
  end)

  it("uses one factor for a clip, and moves the pivot with it", function()
    local frames = scaled({
      { name = "a1", clip = "a", image = atlas.image(20, 20), pivot = { 4, 20 } },
      { name = "a2", clip = "a", image = atlas.image(30, 40) },
      { name = "b", image = atlas.image(300, 1) },
    }, { height = 10 })
    assert.same(
      { "image 5x5", "image 8x10", "image 3000x10" },
      { tostring(frames[1].image), tostring(frames[2].image), tostring(frames[3].image) }
    )
    assert.same({ 1, 5 }, frames[1].pivot)
  end)

  it("finds that factor across a long folder", function()
    local box, large = support.sandbox(), atlas.image(2048, 2048):encode "png"
    box:write("in/1.png", large)
    box:write("in/2.png", large)
    box:write("in/3.png", atlas.image(16, 4096))
    local frames = support.job(nil, { atlas.images(box:path "in"), atlas.scale { height = 8 } }).frames
    assert.same({ 4, 4, 8 }, { frames[1].image.height, frames[2].image.height, frames[3].image.height })
  end)
end)

describe("alpha_floor", function()
  it("clears up to its limit and no further", function()
    local ramp = support.image(3, 1, function(x)
      return 9, 9, 9, x + 2
    end)
    assert.equal(
      "\0\0\0\0\0\0\0\0\9\9\9\4",
      support.job({ ramp }, { atlas.alpha_floor {} }).frames[1].image:bytes()
    )
  end)
end)
