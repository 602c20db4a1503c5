local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local SHADES =
  { scene.MAGENTA, scene.GENERATED, scene.GREEN, { 0, 0, 255 }, scene.WHITE, scene.GREY, scene.BLACK }

-- Shapes of any colour, opacity and softness, which may run off every edge but the top one.
local function random_film(random, shade)
  local width, height, shapes = random(1, 50), random(2, 50), {}
  for index = 1, random(0, 6) do
    local color = { random(0, 255), random(0, 255), random(0, 255) }
    local opacity = math.min(random(1, 16) / 10, 1)
    shapes[index] =
      scene.disc(random(0, width), random(0, height), random(1, 14), color, random(1, 12), opacity)
  end
  local art = scene.figure(width, height, table.unpack(shapes)):padded(0, 2, 0, 0)
  return scene.film(
    art,
    shade,
    { grain = random(0, 3), seed = random(1, 99), quality = ({ 90 })[random(1, 2)] }
  )
end

describe("key and despill", function()
  it("take any picture on a backdrop, keep its size, and leave 0 where it is clear", function()
    local random = support.random(7)
    for _ = 1, 140 do
      local shade = SHADES[random(1, #SHADES)]
      local film = random_film(random, shade)
      local keyed = support.job({ film }, {
        atlas.key {
          color = shade,
          translucent = ({ "auto", "auto", "all", "none" })[random(1, 4)],
          pockets = ({ "auto", "auto", "clear", "keep" })[random(1, 4)],
          shadow = ({ "keep", "drop" })[random(1, 2)],
          outline = ({ 0.5, 3, 16 })[random(1, 9)],
          protect = ({ { random(0, 60), random(0, 60), random(1, 60), random(1, 60) } })[random(1, 3)],
          tolerance = random(0, 1) * random(0, 8) / 10,
        },
        atlas.despill { reach = random(1, 9) },
      }).frames[1].image
      assert.same({ film.width, film.height }, { keyed.width, keyed.height })
      assert.is_true(keyed:equals(keyed:copy():map(function(r, g, b, a)
        return a > 0 and r or 0, a > 0 and g or 0, a > 0 and b or 0, a
      end)))
    end
  end)
end)
