local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local contains, sheet = support.contains, figures.sheet

-- A part of figure `owner`, which its red channel records.
local function part(owner, x, y, width, height, alpha)
  return { atlas.image(width, height):fill(owner, 90, 90, alpha or 255), x, y }
end

local function split(image, options)
  options = options or {}
  options.islands = true
  return support.job({ { name = "s", image = image } }, { atlas.split(options) })
end

-- Asserts that frame N holds all the ink of figure N, as it lay, and no other.
local function assert_figures(count, image, options)
  local frames = split(image, options).frames
  assert.equal(count, #frames)
  for index, frame in ipairs(frames) do
    local own = image:copy():map(function(r)
      if r ~= index then
        return 0, 0, 0, 0
      end
    end)
    assert.is_true(frame.image:equals(figures.cropped(own)), frame.name)
  end
end

describe("split by islands", function()
  it("reads rows from left to right, however ragged they are", function()
    assert_figures(
      7,
      sheet(200, 140, {
        part(1, 4, 22, 30, 40),
        part(2, 50, 2, 30, 36), -- a jump
        part(3, 95, 50, 44, 14), -- lying down
        part(4, 160, 12, 30, 50),
        part(5, 10, 90, 30, 40),
        part(6, 70, 72, 30, 40),
        part(7, 170, 100, 30, 40),
      })
    )
  end)

  it("reads a column from the top", function()
    assert_figures(
      3,
      sheet(40, 70, { part(1, 12, 0, 20, 20), part(2, 6, 22, 20, 20), part(3, 0, 44, 20, 20) })
    )
  end)

  it("keeps sparks, and a trail of them, with the nearest figure", function()
    assert_figures(
      2,
      sheet(150, 70, {
        part(1, 5, 20, 40, 40),
        part(1, 2, 4, 6, 6),
        part(1, 54, 30, 5, 5),
        part(1, 62, 30, 5, 5),
        part(1, 70, 30, 5, 5), -- nearer to the second figure than to the first, but not than to its trail
        part(2, 90, 20, 40, 40),
        part(2, 136, 2, 8, 8),
      })
    )
  end)

  it("never carries a neighbour's ink, even where boxes overlap", function()
    local first = { part(1, 0, 0, 12, 40), part(1, 0, 0, 44, 10) }
    assert_figures(2, sheet(70, 50, { first[1], first[2], part(2, 46, 2, 12, 40), part(2, 14, 32, 44, 10) }))
  end)

  it("is not joined by a haze, which it shares out", function()
    local haze = { part(1, 30, 10, 5, 4, 20), part(2, 35, 10, 5, 4, 20) }
    assert_figures(2, sheet(80, 40, { part(1, 0, 0, 30, 30), haze[1], haze[2], part(2, 40, 0, 30, 30) }))
  end)

  it("gives a far speck to its nearest figure, and a small figure a frame of its own", function()
    assert_figures(
      3,
      sheet(
        300,
        120,
        { part(1, 0, 0, 40, 40), part(2, 80, 20, 12, 12), part(3, 140, 0, 40, 40), part(3, 298, 118, 1, 1) }
      )
    )
  end)

  it("gathers a burst of debris into one frame", function()
    local parts = { part(1, 0, 0, 50, 50), part(3, 200, 0, 50, 50) }
    for index = 0, 8 do
      parts[#parts + 1] = part(2, 105 + index % 3 * 14, 5 + index // 3 * 14, 6, 6)
    end
    assert_figures(3, sheet(260, 60, parts))
  end)

  it("joins the large parts of a figure by `gap` or by `count`", function()
    local image = sheet(
      90,
      50,
      { part(1, 0, 0, 30, 20), part(1, 0, 26, 30, 14), part(2, 50, 3, 30, 20), part(2, 50, 28, 30, 14) }
    )
    assert_figures(2, image, { gap = 6 })
    assert_figures(2, image, { count = 2 })
    assert.equal(3, #split(image, { gap = 5 }).frames)
    contains(support.error_of(split, image, { count = 5 }), "`count` is 5, but only 4")
  end)

  it("gives every inked pixel of any sheet to exactly one frame", function()
    for seed = 1, 25 do
      local random, parts, ink = support.random(seed), {}, 0
      for index = 1, random(1, 40) do
        parts[index] = part(1, random(0, 79), random(0, 59), random(1, 12), random(1, 12), random(1, 255))
      end
      local image = sheet(80, 60, parts)
      for _, frame in ipairs(split(image).frames) do
        ink = ink + frame.image:ink()
      end
      assert.equal(image:ink(), ink)
    end
  end)

  it("refuses a sheet with no clear ground, or no ink", function()
    contains(support.error_of(split, figures.block(30, 30)), "s has no clear ground", "atlas.key")
    contains(support.error_of(split, atlas.image(30, 30)), "s has no ink")
  end)

  it("cuts the example sheet after keying it", function()
    local box = support.sandbox()
    local result = box:run("--out", "out", support.root .. "/pipelines/sheet.lua")
    assert.equal(0, result.status, result.err)
    local map = box:json "out/sheet.json"
    assert.same({ frames = { 0, 1 }, durations = { 600, 150 }, loop = true }, map.clips.idle)
    assert.same({ 2, 3, 4, 5, 6, 7 }, map.clips.hop.frames)
    for _, frame in ipairs(map.frames) do
      assert.equal(frame.pivot[2], frame.box[2] + frame.box[4])
    end
  end)
end)
