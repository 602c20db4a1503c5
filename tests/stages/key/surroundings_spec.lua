local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local box, disc, figure = scene.box, scene.disc, scene.figure
local ORANGE = { 224, 96, 40 }
local BALL = figure(120, 96, disc(60, 50, 22, ORANGE))

local function over(film, ...)
  local top = figure(film.width, film.height, ...)
  return film:copy():map(function(r, g, b, a, x, y)
    if scene.alpha_at(top, x, y) > 0 then
      return top:get(x, y)
    end
    return r, g, b, a
  end)
end

local function assert_keyed(film, truth, limit)
  local result = scene.compare(scene.keyed(film), truth)
  assert.equal(0, result.stray)
  assert.is_true(result.mean < limit, ("mean error %.2f"):format(result.mean))
end

describe("key clears", function()
  it("bars beside the picture, and keeps the frame's size", function()
    for _, shade in ipairs { scene.GREEN, scene.GREY, scene.WHITE } do
      local film = scene.film(BALL, shade)
      assert_keyed(over(film, box(0, 0, 20, 96, scene.BLACK), box(100, 0, 20, 96, scene.BLACK)), BALL, 1)
      assert_keyed(over(film, box(0, 0, 120, 12, scene.BLACK), box(0, 84, 120, 12, scene.BLACK)), BALL, 1)
    end
  end)

  it("a sheet's frame, with its gutters and labels", function()
    local art, navy = figure(240, 130, disc(62, 56, 22, ORANGE), disc(178, 56, 22, ORANGE)), { 14, 20, 34 }
    local sides = { box(0, 0, 240, 6, navy), box(0, 0, 6, 130, navy), box(234, 0, 6, 130, navy) }
    local rest = { box(117, 0, 6, 130, navy), box(0, 106, 240, 24, navy), box(12, 114, 30, 5, scene.WHITE) }
    assert_keyed(over(scene.film(art, scene.MAGENTA), sides, rest), art, 1)
  end)

  it("a dithered backdrop", function()
    local pattern = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 }
    local film = scene.film(BALL, { 22, 200, 40 }, { light = scene.vignette }):map(function(r, g, b, a, x, y)
      local function dithered(value)
        return math.min(math.floor(value / 36 + (pattern[y % 4 * 4 + x % 4 + 1] + 0.5) / 16) * 36, 255)
      end
      return dithered(r), dithered(g), dithered(b), a
    end)
    assert_keyed(film, BALL, 14)
  end)

  it("a dull, unevenly lit screen behind a figure that the edge cuts", function()
    local bust = figure(120, 96, disc(60, 100, 42, { 60, 50, 110 }), disc(60, 44, 18, ORANGE))
    local function light(x, y)
      return 0.9 - 0.25 * x - 0.06 * y * y
    end
    assert_keyed(scene.film(bust, { 72, 150, 88 }, { light = light, grain = 3 }), bust, 2)
  end)
end)

describe("key refuses", function()
  local function painted(shade, swing)
    return support.image(120, 96, function(x, y)
      local change = math.floor(swing(x, y))
      return shade[1] + change, shade[2] + change, shade[3] + change, 255
    end)
  end

  it("a sky, a lawn and a night, whatever stands in them", function()
    local function clouds(x, y)
      return math.max(0, 40 * math.sin(x / 9) * math.sin(y / 5) - 10)
    end
    local function blades(x, y)
      return 9 * math.sin(x / 2.3 + y / 7) + 6 * math.sin(y / 1.9)
    end
    for _, picture in ipairs {
      painted({ 150, 190, 220 }, clouds),
      painted({ 50, 100, 30 }, blades),
      painted({ 8, 8, 14 }, clouds),
    } do
      local message = support.error_of(scene.keyed, over(picture, disc(60, 50, 12, ORANGE)))
      support.contains(message, "no plain backdrop", "give it as `color`")
    end
  end)

  it("a plain tile, and a clip of them, but not a clip that starts empty", function()
    local empty, ball = scene.film(figure(120, 96), scene.GREY), scene.film(BALL, scene.GREY)
    local function run(second)
      local frames = { { name = "a", clip = "c", image = empty }, { name = "b", clip = "c", image = second } }
      return support.job(frames, { atlas.key {} }).frames
    end
    support.contains(support.error_of(scene.keyed, empty), "no plain backdrop round a figure")
    support.contains(support.error_of(run, empty), "no figure stands out")
    assert.equal(0, run(ball)[1].image:ink())
  end)
end)
