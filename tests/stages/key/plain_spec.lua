local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local box, disc, figure, check, alpha_at = scene.box, scene.disc, scene.figure, scene.check, scene.alpha_at
local WHITE, GREY, BLACK = scene.WHITE, scene.GREY, scene.BLACK
local INK, SKIN, COAT = { 4, 4, 6 }, { 228, 180, 150 }, { 200, 70, 40 }
local VIDEO = { quality = 92, grain = 1 }

local function eye(x, y)
  return { disc(x, y, 7, INK), disc(x, y, 5.8, WHITE), disc(x + 1, y, 2.5, INK) }
end

-- An outlined doll with two eyes, and a gap inside its arm at (38, 84).
local function doll()
  return figure(
    140,
    150,
    scene.outlined(INK, 3, 56, 66, 22, 84, 4, SKIN),
    scene.outlined(INK, 3, 22, 84, 56, 106, 4, SKIN),
    scene.outlined(INK, 3, 72, 76, 72, 116, 17, COAT),
    scene.outlined(INK, 3, 72, 76, 72, 112, 4, SKIN),
    scene.outlined(INK, 3, 72, 38, 72, 38, 24, SKIN),
    eye(63, 35),
    eye(81, 35)
  )
end

describe("key on a backdrop with no hue", function()
  for name, shade in pairs { white = WHITE, grey = GREY, black = BLACK, beige = { 222, 196, 160 } } do
    it("unmixes a blended rim from " .. name, function()
      local ball = figure(64, 64, disc(31.3, 32, 17, { 40, 110, 200 }))
      local _, keyed = check(ball, shade, 1)
      check(ball, shade, 9, VIDEO)
      local hint = name == "beige" and "#dec4a0" or name
      assert.is_true(scene.keyed(scene.film(ball, shade), { color = hint }):equals(keyed))
    end)

    it("clears the gap inside an arm, and keeps the eyes, on " .. name, function()
      for _, flaws in ipairs { {}, VIDEO } do
        local keyed = scene.keyed(scene.film(doll(), shade, flaws))
        assert.same(
          { 0, 255, 255 },
          { alpha_at(keyed, 42, 85), alpha_at(keyed, 59, 35), alpha_at(keyed, 82, 35) }
        )
      end
    end)
  end

  it("gives despill nothing to do", function()
    local film = scene.film(doll(), GREY, VIDEO)
    assert.is_true(scene.keyed(film):equals(support.job({ film }, { atlas.key {} }).frames[1].image))
  end)

  it("gives a black outline on black back, as wide as the figure's other lines", function()
    local art = doll()
    local film = scene.film(art, INK)
    assert.is_true(scene.compare(scene.keyed(film), art).mean < 4)
    assert.equal(255, alpha_at(scene.keyed(film), 72, 13))
    assert.equal(0, alpha_at(scene.keyed(film, { outline = 0 }), 72, 13))
    assert.equal(255, alpha_at(scene.keyed(film, { outline = 6 }), 72, 9))
    support.contains(
      table.concat(support.notes(support.job({ film }, { atlas.key {} })), "\n"),
      "keeps an outline of"
    )
  end)

  it("makes up no outline for a figure that has no lines", function()
    local art = figure(140, 150, disc(70, 50, 30, SKIN), box(45, 78, 50, 55, COAT), eye(60, 45), eye(80, 45))
    check(art, BLACK, 2)
  end)

  it("does not run into white paint through a break in its outline", function()
    local art =
      figure(160, 160, box(40, 30, 80, 100, INK), box(42, 32, 76, 96, WHITE), box(40, 70, 2, 4, WHITE))
    assert.equal(255, alpha_at(scene.keyed(scene.film(art, WHITE)), 80, 80))
  end)

  it("clears a smear beside the figure, and keeps faint paint that has an edge", function()
    local body, smear = disc(50, 60, 24, COAT), disc(86, 50, 9, { 146, 146, 146 }, 12)
    local keyed = scene.keyed(
      scene.film(figure(140, 120, body, smear, box(100, 80, 20, 20, { 150, 150, 150 })), GREY, VIDEO)
    )
    assert.same({ 0, 255 }, { alpha_at(keyed, 86, 50), alpha_at(keyed, 110, 90) })
  end)

  it("keeps a floor shadow as translucent black, or drops it", function()
    local body = box(52, 20, 16, 62, COAT)
    local shadowed = figure(120, 110, scene.limb(25, 82, 95, 82, 7, BLACK, 0.35), body)
    for _, shade in ipairs { GREY, WHITE, scene.GREEN } do
      local film = scene.film(shadowed, shade)
      assert.is_true(scene.compare(scene.keyed(film), shadowed).mean < 2)
      assert.is_true(scene.compare(scene.keyed(film, { shadow = "drop" }), figure(120, 110, body)).mean < 2)
    end
  end)

  it("sees through a glow", function()
    check(figure(96, 96, disc(48, 48, 22, { 255, 160, 40 }, 36)), BLACK, 4)
  end)

  it("takes a figure that the picture's edge cuts", function()
    local bust = figure(120, 100, disc(60, 100, 42, COAT), disc(60, 40, 22, SKIN))
    check(bust, WHITE, 1)
    check(figure(120, 100, box(40, 10, 40, 80, COAT)), GREY, 1) -- and one so straight that bars seem to flank it
  end)
end)
