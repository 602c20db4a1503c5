local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local disc, figure = scene.disc, scene.figure

local function despilled(image, options)
  return support.job({ image }, { atlas.despill(options) }).frames[1].image
end

-- What a threshold keyer leaves: every pixel with any figure in it is solid, backdrop and all.
local function cut_out(art, shade)
  return scene.film(art, shade):map(function(r, g, b, _, x, y)
    if select(4, art:get(x, y)) > 100 then
      return r, g, b, 255
    end
    return 0, 0, 0, 0
  end)
end

local function farthest_from(image, color)
  local farthest = 0
  image:copy():map(function(r, g, b, a)
    if a > 0 then
      farthest = math.max(farthest, math.abs(r - color[1]), math.abs(g - color[2]), math.abs(b - color[3]))
    end
    return r, g, b, a
  end)
  return farthest
end

describe("despill", function()
  it("gives a tinted rim the figure's colour back, and leaves alpha alone", function()
    for _, case in ipairs {
      { { 196, 54, 38 }, scene.MAGENTA, "magenta" },
      { { 255, 255, 255 }, scene.MAGENTA, "magenta" },
      { { 20, 20, 20 }, { 0, 255, 0 }, "green" },
      { { 130, 60, 180 }, scene.MAGENTA, "magenta" },
    } do
      local rough = cut_out(figure(40, 40, disc(20, 20, 12, case[1], 1.5)), case[2])
      local clean = despilled(rough, { color = case[3] })
      assert.is_true(farthest_from(rough, case[1]) > 60)
      assert.is_true(farthest_from(clean, case[1]) < 20)
      assert.equal(rough:ink(), clean:ink())
      assert.same({ rough:get(20, 20) }, { clean:get(20, 20) })
    end
  end)

  it("leaves the figure's own colours, out to its edge", function()
    local art = figure(48, 48, disc(24, 24, 18, { 130, 60, 180 }), disc(24, 24, 5, scene.MAGENTA))
    assert.is_true(despilled(art, { color = "magenta" }):equals(art))
  end)

  it("goes as deep as `reach`", function()
    local grey = { 120, 120, 120 }
    local art = figure(48, 48, disc(24, 24, 20, { 120, 160, 120 }), disc(24, 24, 15, grey))
    assert.is_true(farthest_from(despilled(art, { color = "green" }), grey) >= 40)
    assert.is_true(farthest_from(despilled(art, { color = "green", reach = 6 }), grey) < 30)
  end)

  it("takes tiny, empty and edgeless pictures", function()
    for _, image in ipairs { figure(1, 1), figure(9, 1, scene.box(0, 0, 9, 1, scene.MAGENTA)) } do
      assert.is_true(despilled(image, { color = "magenta", reach = 64 }):equals(image))
    end
  end)

  it("needs a key before it or a colour, and says so before any frame is read", function()
    local box = support.sandbox()
    local alone = box:script 'atlas.pipeline "a" { atlas.images "missing", atlas.despill {} }'
    assert.equal(2, alone.status)
    support.contains(alone.err, "script.lua:1", "atlas.key {}", 'color = "green"')
    local early = box:script 'atlas.pipeline "a" { atlas.images "missing", atlas.despill {}, atlas.key {} }'
    support.contains(early.err, "put it after key")
  end)
end)
