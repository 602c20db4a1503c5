local scene = require "stages.key.scene"

local box, disc, figure, check = scene.box, scene.disc, scene.figure, scene.check
local MAGENTA, GENERATED, GREEN = scene.MAGENTA, scene.GENERATED, scene.GREEN
local RED, ORANGE, BLUE = { 196, 54, 38 }, { 224, 96, 40 }, { 40, 70, 200 }
local BLACK, WHITE, PURPLE = { 0, 0, 0 }, { 255, 255, 255 }, { 130, 60, 180 }
local VIDEO = { quality = 90, grain = 3, light = scene.vignette }

local alpha_at = scene.alpha_at

describe("key's matte", function()
  for _, color in ipairs { RED, ORANGE, BLUE, BLACK, WHITE, PURPLE, { 60, 200, 60 }, { 250, 160, 190 } } do
    it(("unmixes the blended rim of solid (%d, %d, %d)"):format(table.unpack(color)), function()
      for _, softness in ipairs { 1, 2, 4 } do
        local result = check(figure(48, 48, disc(23.3, 24.1, 14, color, softness)), MAGENTA, 0.5 * softness)
        assert.is_true(result.worst < 16, ("a pixel is %d out"):format(result.worst // 1))
      end
    end)
  end

  it("gives pixel art back exactly", function()
    local art = figure(40, 40, box(8, 8, 24, 24, BLACK), box(9, 9, 22, 22, RED), box(19, 2, 1, 6, BLUE))
    assert.is_true(scene.keyed(scene.film(art, MAGENTA)):equals(art))
  end)

  it("gives shaded pixel art back exactly", function()
    local shades = { { 96, 64, 64 }, { 104, 56, 72 }, { 80, 64, 56 }, { 88, 72, 56 } }
    local art = require("support").image(40, 40, function(x, y)
      if (x - 20) ^ 2 + (y - 20) ^ 2 < 150 then
        local r, g, b = table.unpack(shades[(x * x + 3 * y) % 7 % 4 + 1])
        return r, g, b, 255
      end
    end)
    assert.is_true(scene.keyed(scene.film(art, MAGENTA)):equals(art))
  end)

  it("keeps the edge of an outlined figure soft and true in footage", function()
    local art = figure(72, 72, disc(36, 36, 24, { 20, 16, 30 }), disc(36, 36, 22, { 240, 200, 90 }))
    for _, shade in ipairs { MAGENTA, GENERATED, GREEN, { 20, 60, 220 } } do
      check(art, shade, 5, VIDEO)
    end
  end)

  it("keeps paint of the backdrop's hue inside a figure", function()
    for _, paint in ipairs { { 230, 30, 220 }, { 128, 0, 128 }, { 255, 120, 255 }, { 255, 60, 160 } } do
      local art = figure(64, 64, disc(32, 32, 25, WHITE), disc(28, 30, 8, paint), box(42, 30, 4, 4, paint))
      check(art, MAGENTA, 0.5)
    end
    check(figure(64, 64, disc(32, 32, 25, RED), disc(32, 32, 10, { 60, 160, 60 })), GREEN, 6, VIDEO)
  end)

  it("keeps such paint behind a thin outline", function()
    local art = figure(64, 64, disc(32, 32, 22, BLACK), disc(32, 32, 20.5, { 150, 20, 140 }))
    check(art, MAGENTA, 2)
    check(art, GENERATED, 6, VIDEO)
  end)

  it("clears the gaps that a figure encloses, down to one pixel", function()
    local art = figure(64, 48, box(8, 8, 48, 32, BLUE))
    for _, gap in ipairs { { 13, 14, 10, 16 }, { 29, 14, 3, 16 }, { 38, 14, 1, 16 }, { 47, 22, 1, 1 } } do
      art:paste(scene.figure(gap[3], gap[4]), gap[1], gap[2])
    end
    assert.equal(0, alpha_at(art, 47, 22))
    assert.is_true(scene.keyed(scene.film(art, MAGENTA)):equals(art))
    local keyed = scene.keyed(scene.film(art, GENERATED, VIDEO))
    assert.equal(0, alpha_at(keyed, 18, 22))
    assert.is_true(alpha_at(keyed, 30, 22) < 40)
  end)

  it("sees through smoke, glow and shadow", function()
    for _, shade in ipairs { MAGENTA, GREEN } do
      check(figure(72, 72, disc(36, 36, 16, { 90, 90, 90 }, 30, 0.7)), shade, 1.5)
      check(figure(72, 72, disc(36, 36, 17, { 255, 140, 20 }, 28), disc(36, 36, 6, WHITE)), shade, 4)
      local shadowed = figure(72, 72, disc(40, 44, 18, BLACK, 1, 0.45), disc(30, 28, 15, ORANGE))
      check(shadowed, shade, 1.5)
      check(shadowed, shade, 6, VIDEO)
    end
  end)

  it("takes tinted parts as `translucent` says", function()
    local glass = scene.film(figure(48, 48, disc(24, 24, 15, WHITE, 1, 0.5)), MAGENTA)
    assert.equal(255, alpha_at(scene.keyed(glass), 24, 24))
    assert.same({ 255, 255, 255, 128 }, { scene.keyed(glass, { translucent = "all" }):get(24, 24) })
    local plum = scene.film(figure(48, 48, disc(24, 24, 15, { 128, 0, 128 })), MAGENTA)
    assert.same({ 0, 0, 0, 127 }, { scene.keyed(plum):get(24, 24) })
    assert.same({ 128, 0, 128, 255 }, { scene.keyed(plum, { translucent = "none" }):get(24, 24) })
  end)

  it("clears a floor shadow up to `tolerance`, and keeps the figure", function()
    local body = disc(32, 26, 14, ORANGE)
    local film = scene.film(figure(64, 64, disc(36, 42, 13, BLACK, 6, 0.2), body), GREEN)
    assert.is_true(alpha_at(scene.keyed(film), 36, 46) > 40)
    local result = scene.compare(scene.keyed(film, { tolerance = 0.25 }), figure(64, 64, body), film)
    assert.same({ 0, 0 }, { result.stray, result.changed })
    assert.is_true(result.mean < 3)
  end)

  it("holds a still figure steady under changing grain", function()
    local art =
      figure(64, 64, disc(38, 42, 15, BLACK, 1, 0.4), disc(30, 28, 18, BLUE), disc(30, 28, 7, PURPLE))
    local last
    for seed = 1, 5 do
      local keyed = scene.keyed(scene.film(art, GENERATED, { grain = 4, seed = seed }))
      local change = last and scene.compare(keyed, last)
      assert.is_true(not change or change.mean < 2 and change.worst < 32)
      last = keyed
    end
  end)
end)
