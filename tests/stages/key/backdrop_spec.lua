local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local box, disc, figure, check = scene.box, scene.disc, scene.figure, scene.check
local MAGENTA, GENERATED, GREEN = scene.MAGENTA, scene.GENERATED, scene.GREEN
local ORANGE, TEAL = { 224, 96, 40 }, { 30, 110, 120 }
local BALL = figure(64, 64, disc(31.5, 32, 16, ORANGE))

local function refusal(image, options)
  return support.error_of(scene.keyed, image, options)
end

describe("key's backdrop", function()
  it("is measured, whatever form the hint takes", function()
    local film = scene.film(BALL, GENERATED)
    local plain, frame = scene.keyed(film)
    assert.equal(0xc435b8, frame.backdrop)
    assert.is_true(scene.compare(plain, BALL).mean < 0.5)
    for _, color in ipairs { "auto", "magenta", "Magenta", "#FF00FF", "ff00ff", "#c435b8" } do
      assert.is_true(scene.keyed(film, { color = color }):equals(plain))
    end
  end)

  it("is found unasked in any colour, vivid or dull", function()
    for _, shade in ipairs { { 0, 255, 0 }, { 0, 71, 187 }, { 0, 255, 255 }, { 255, 240, 0 }, { 70, 150, 80 } } do
      check(BALL, shade, 1)
    end
    local dull = { 120, 160, 120 }
    check(BALL, dull, 2)
    check(BALL, dull, 2, {}, { color = "green" })
  end)

  it("may be vignetted, sloping, blotchy or grainy", function()
    local art = figure(128, 96, disc(60, 50, 24, ORANGE))
    check(art, GENERATED, 1, {
      light = function(x, y)
        return 1 - 0.17 * (x * x + y * y)
      end,
    })
    check(art, GREEN, 1, {
      light = function(x, y)
        return 1 + 0.2 * x - 0.1 * y
      end,
    })
    check(art, GREEN, 1.5, {
      light = function(x, y)
        return 1 + 0.06 * math.sin(4 * x) * math.cos(3 * y)
      end,
    })
    check(art, GREEN, 1.5, {
      light = function(x, y)
        return 0.9 + 0.15 * math.exp(-4 * ((x - 0.5) ^ 2 + y * y))
      end,
    })
    check(art, GENERATED, 2, { grain = 12 })
  end)

  it("may drift from frame to frame", function()
    local frames = {}
    for index = 1, 4 do
      local shade = { 250 - 22 * index, 12 * index, 245 - 25 * index }
      frames[index] = { name = "f" .. index, clip = "c", image = scene.film(BALL, shade) }
    end
    for _, frame in ipairs(support.job(frames, { atlas.key {} }).frames) do
      assert.is_true(scene.compare(frame.image, BALL).mean < 0.5)
    end
  end)

  it("is measured right where the figure runs off the frame", function()
    for _, color in ipairs { TEAL, { 245, 245, 245 }, { 40, 70, 200 }, { 130, 60, 180 } } do
      local bust = figure(64, 64, box(0, 26, 64, 38, color), disc(32, 20, 14, ORANGE))
      check(bust, MAGENTA, 0.5)
      check(bust, GENERATED, 1, { grain = 2, light = scene.vignette }, { color = "magenta" })
    end
  end)

  it("is remembered through a clip in which the figure comes to hide nearly all of it", function()
    local close = figure(64, 64, box(0, 0, 64, 64, { 40, 200, 60 }))
    close:paste(figure(10, 10), 0, 0)
    local job = support.job({
      { name = "far", clip = "c", image = scene.film(BALL, MAGENTA) },
      { name = "close", clip = "c", image = scene.film(close, MAGENTA) },
      { name = "other", clip = "d", image = scene.film(BALL, GREEN) },
    }, { atlas.key {} })
    assert.is_true(job.frames[2].image:equals(close))
    assert.equal(0x1ebe46, job.frames[3].backdrop)
  end)

  it("leaves an empty frame when there is nothing else", function()
    for _, size in ipairs { { 1, 1 }, { 2, 3 }, { 1, 300 }, { 300, 1 }, { 64, 48 } } do
      local empty = figure(size[1], size[2])
      assert.is_true(scene.keyed(scene.film(empty, GENERATED, { grain = 3 })):equals(empty))
    end
  end)

  it("is found round the smallest figures", function()
    for _, art in ipairs {
      figure(3, 3, box(1, 1, 1, 1, TEAL)),
      figure(10, 9, box(1, 1, 8, 7, TEAL)),
      figure(1, 300, box(0, 100, 1, 20, TEAL)),
      figure(64, 64, box(1, 1, 62, 62, TEAL)),
      figure(200, 200, box(1, 1, 198, 198, TEAL)),
    } do
      assert.is_true(scene.keyed(scene.film(art, MAGENTA)):equals(art), art.width .. "x" .. art.height)
    end
  end)

  it("is never made up for a picture that has none", function()
    local random = support.random(5)
    for _, image in ipairs {
      figure(64, 64, box(0, 0, 64, 30, { 110, 160, 235 }), box(0, 30, 64, 34, { 70, 130, 50 })),
      support.image(64, 64, function()
        return random(0, 255), random(0, 255), random(0, 255), 255
      end),
      support.image(64, 64, function(x, y)
        return 4 * x, 4 * y, 128, 255
      end),
    } do
      support.contains(refusal(image), "f1", "no plain backdrop")
      support.contains(refusal(image, { color = "magenta" }), "no backdrop like #ff00ff")
    end
    support.contains(refusal(scene.film(BALL, GREEN), { color = "magenta" }), "#1ebe46")
  end)

  it("is not looked for in a picture that is cut out already", function()
    for _, art in ipairs {
      figure(48, 48, disc(24, 24, 16, MAGENTA)),
      figure(48, 48, disc(23.5, 23.5, 25, { 40, 200, 60 })),
      figure(48, 48),
    } do
      assert.is_true(scene.keyed(art):equals(art))
      assert.is_true(scene.keyed(art, { color = "magenta" }):equals(art))
    end
  end)

  it("is removed from a picture that has some alpha, which is kept", function()
    local film = scene.film(BALL, MAGENTA)
    film:set(32, 32, 10, 20, 30, 100)
    film:set(2, 2, 9, 9, 9, 0)
    local keyed = scene.keyed(film)
    assert.same({ 10, 20, 30, 100 }, { keyed:get(32, 32) })
    assert.same({ 0, 0, 0, 0 }, { keyed:get(2, 2) })
    local padded = scene.keyed(scene.film(BALL, MAGENTA):padded(8, 8, 8, 8), { color = "magenta" })
    assert.is_true(scene.compare(padded, BALL:padded(8, 8, 8, 8)).mean < 0.5)
  end)
end)
