local atlas = require "atlasrun"
local support = require "support"

local function painted(paint, ...)
  local image = atlas.image(1, 1)
  if ... then
    image:set(0, 0, ...)
  end
  return { image:rectangle(0, 0, 1, 1, paint):get(0, 0) }
end

local function assert_one_color(image, color)
  local partial = 0
  image:map(function(r, g, b, a)
    partial = partial + (a > 0 and a < 255 and 1 or 0)
    for channel, value in ipairs { r, g, b } do
      assert.near(a > 0 and color[channel] or 0, value, 1)
    end
  end)
  assert.is_true(partial > 10)
end

describe("paint", function()
  it("is a colour in any of its spellings", function()
    for _, color in ipairs {
      "#f0f",
      "#F0FF",
      "ff00ff",
      "#FF00FFff",
      "Magenta",
      { 255, 0, 255 },
      { 255.0, 0, 255, 255 },
    } do
      assert.same({ 255, 0, 255, 255 }, painted(color))
      assert.same({ 255, 0, 255, 255 }, painted { color = color })
    end
    assert.same({ 0x12, 0x34, 0x56, 0x78 }, painted "#12345678")
  end)

  it("may be the value of a stage's colour option", function()
    local tint = atlas.stage {
      name = "tint",
      options = { color = { type = "color" } },
      frame = function(frame, options)
        frame.image:rectangle(0, 0, 1, 1, options.color)
      end,
    }
    local job = support.job({ atlas.image(1, 1) }, { tint { color = "cyan" } })
    assert.same({ 0, 255, 255, 255 }, { job.frames[1].image:get(0, 0) })
  end)

  it("keeps its colour on a soft edge, in a fade and through a blur", function()
    local color = { 250, 120, 30 }
    assert_one_color(atlas.image(16, 16):circle(8, 8, 6, color), color)
    assert_one_color(atlas.image(16, 16):circle(8, 8, 4, color):blur(3), color)
    local fade = { linear = { 0, 0, 16, 0 }, colors = { color, "#0000" } }
    assert_one_color(atlas.image(16, 1):rectangle(0, 0, 16, 1, fade), color)
  end)

  it("takes no colour from under alpha 0", function()
    assert.same({ 255, 0, 0, 128 }, painted("#ff000080", 0, 255, 0, 0))
  end)

  it("runs along a linear gradient, and holds its end colours beyond it", function()
    local style = {
      linear = { 0, 1.5, 0, 9.5 },
      colors = { "#000", { 200, 0, 0 }, { 200, 0, 60 } },
      stops = { 0, 0.25, 1 },
    }
    local image = atlas.image(1, 12):rectangle(0, 0, 1, 12, style)
    for y, color in pairs {
      [0] = { 0, 0 },
      [2] = { 100, 0 },
      [3] = { 200, 0 },
      [6] = { 200, 30 },
      [11] = { 200, 60 },
    } do
      assert.same({ color[1], 0, color[2], 255 }, { image:get(0, y) })
    end
  end)

  it("runs outwards in a round or an oval gradient", function()
    local function red_at(radial, x, y)
      return (
        atlas
          .image(9, 9)
          :rectangle(0, 0, 9, 9, { radial = radial, colors = { "#000", { 200, 0, 0 } } })
          :get(x, y)
      )
    end
    assert.equal(100, red_at({ 0.5, 0.5, 10 }, 3, 4))
    assert.same({ 20, 100 }, { red_at({ 0.5, 0.5, 20, 4 }, 2, 0), red_at({ 0.5, 0.5, 20, 4 }, 0, 2) })
    assert.equal(200, red_at({ 0, 0, 0 }, 1, 1))
  end)

  -- (200, 100, 0) at 0.4 meets (50, 100, 250) at 0.6.
  for blend, wanted in pairs {
    over = { 129, 100, 118, 194 },
    under = { 82, 100, 197, 194 },
    atop = { 110, 100, 150, 153 },
    add = { 110, 100, 150, 255 },
    multiply = { 78, 81, 118, 194 },
    erase = { 50, 100, 250, 92 },
    mask = { 50, 100, 250, 61 },
  } do
    it("blends with " .. blend .. ", as a shape and as an image", function()
      assert.same(
        wanted,
        painted({ color = { 200, 100, 0 }, opacity = 0.4, blend = blend }, 50, 100, 250, 153)
      )
      local source = atlas.image(1, 1):fill(200, 100, 0, 204)
      local image = atlas.image(1, 1):fill(50, 100, 250, 153)
      assert.same(wanted, { image:composite(source, 0, 0, { blend = blend, opacity = 0.5 }):get(0, 0) })
    end)
  end

  it("adds up to white and no further", function()
    assert.same(
      { 255, 255, 200, 255 },
      painted({ color = { 200, 200, 100 }, blend = "add" }, 200, 55, 100, 255)
    )
  end)

  it("clears all that a mask does not reach", function()
    local function solid()
      return atlas.image(8, 8):fill(9, 8, 7, 255)
    end
    local wanted = atlas.image(8, 8):fill(9, 8, 7, 255, 5, 2, 3, 4)
    assert.is_true(wanted:equals(solid():rectangle(5, 2, 9, 4, { color = "#fff", blend = "mask" })))
    assert.is_true(
      wanted:equals(solid():composite(atlas.image(9, 4):fill(0, 0, 0, 255), 5, 2, { blend = "mask" }))
    )
    assert.equal(0, solid():composite(solid(), 20, -20, { blend = "mask" }):ink())
    assert.equal(0, solid():circle(-50, 4, 3, { color = "#fff", blend = "mask" }):ink())
  end)
end)

describe("composite", function()
  it("lays an image unchanged on a clear one, cut at the edges", function()
    local sprite = support.sprite(20, 20)
    assert.is_true(atlas.image(12, 30):composite(sprite, -5, 3):equals(sprite:crop(5, -3, 12, 30)))
  end)

  it("lays an image on itself as it was before", function()
    local image, wanted = support.sprite(20, 20), support.sprite(20, 20)
    assert.is_true(image:composite(image, 2, 1):equals(wanted:composite(support.sprite(20, 20), 2, 1)))
  end)
end)

describe("blur", function()
  it("spreads a line evenly, by about half the radius, and keeps its ink", function()
    local image, sum, spread = atlas.image(61, 3):fill(255, 255, 255, 255, 29, 0, 3, 3):blur(12), 0, 0
    for x = 0, 60 do
      local alpha = select(4, image:get(x, 1))
      sum, spread = sum + alpha, spread + alpha * (x - 30) ^ 2
    end
    assert.near(3 * 255, sum, 8)
    assert.near(6.5, math.sqrt(spread / sum), 0.3)
    assert.is_true(image:equals(image:turned(1)))
    assert.is_true(image:turned(4):equals(atlas.image(3, 61):fill(255, 255, 255, 255, 0, 29, 3, 3):blur(12)))
  end)

  it("leaves a plain image plain, with a radius beyond its size too", function()
    local plain = atlas.image(5, 4):fill(10, 200, 30, 255)
    assert.is_true(plain:equals(plain:copy():blur(1000)))
  end)
end)
