local atlas = require "atlasrun"
local support = require "support"

local CALLS = {
  circle = { 4, 4, 3, "#f00" },
  ellipse = { 4, 4, 3, 2, { color = "#f00", angle = 10, stroke = 1 } },
  rectangle = {
    1,
    1,
    5,
    5,
    { radial = { 4, 4, 3 }, colors = { { 1, 2, 3 }, "#fff" }, stops = { 0, 1 }, radius = 1 },
  },
  polygon = { { 0, 0, 8, 1, 3, 8 }, { linear = { 0, 0, 8, 0 }, colors = { "#000", "#fff" }, opacity = 0.5 } },
  line = { { 0, 0, 8, 8 }, { color = "#f00", width = 2 } },
  composite = { support.sprite(8, 8, 2), 1, 1, { opacity = 0.5 } },
  blur = { 2 },
}

-- Calls `try` with each number among the values, however deep, replaced in turn.
local function each_number(values, replacement, try)
  for key, value in pairs(values) do
    if type(value) == "table" then
      each_number(value, replacement, try)
    elseif type(value) == "number" then
      values[key] = replacement
      try()
      values[key] = value
    end
  end
end

describe("painting", function()
  for method, arguments in pairs(CALLS) do
    it("with " .. method .. " leaves a copy of the image as it was", function()
      local image = support.sprite(8, 8)
      local copy = image:copy()
      assert.equal(image, image[method](image, table.unpack(arguments)))
      assert.is_false(copy:equals(image))
      assert.is_true(copy:equals(support.sprite(8, 8)))
    end)

    it("with " .. method .. " refuses each number that is none, or far too large", function()
      local image = support.sprite(8, 8)
      for _, bad in ipairs { 0 / 0, math.huge, -1e300, math.mininteger, "x", true } do
        each_number(arguments, bad, function()
          assert.is_false((pcall(image[method], image, table.unpack(arguments))))
        end)
      end
      assert.is_true(image:equals(support.sprite(8, 8)))
    end)

    it("with " .. method .. " paints or explains at the ends of each range", function()
      local image = support.sprite(8, 8)
      for _, extreme in ipairs { 0, 1e-300, 1e6, -1e6 } do
        each_number(arguments, extreme, function()
          local done, problem = pcall(image[method], image, table.unpack(arguments))
          assert.is_truthy(done or problem:find "must be", problem)
        end)
      end
    end)
  end

  it("fills the image from a shape that is far larger", function()
    assert.is_true(
      atlas.image(8, 8):circle(0, 9e5, 1e6, "#f00"):equals(atlas.image(8, 8):fill(255, 0, 0, 255))
    )
  end)

  it("refuses an outline that would take too long, before it paints", function()
    local image, zigzag = atlas.image(4, 30000), {}
    for index = 1, 2000 do
      zigzag[2 * index - 1], zigzag[2 * index] = index % 5, index % 2 * 30000
    end
    support.contains(support.error_of(image.polygon, image, zigzag, "#fff"), "too long", "in parts")
    support.contains(
      support.error_of(image.line, image, zigzag, { color = "#fff", width = 1e6 }),
      "edges",
      "in parts"
    )
    assert.equal(0, image:ink())
  end)

  for wanted, paint in pairs {
    ["no field 'colour'; it takes color,"] = { colour = "#fff" },
    ["no field 'width'"] = { color = "#fff", width = 2 },
    ["'#ggg' is not a colour"] = "#ggg",
    ["a colour is "] = { 1, 2 },
    ["fields have names"] = { 255, 0, 0, stroke = 2 },
    ["one of color, linear and radial"] = { opacity = 1 },
    ["a gradient needs colors"] = { radial = { 1, 1, 1 } },
    ["not with color"] = { color = "#fff", colors = {} },
    ["one position for each"] = { radial = { 1, 1, 1 }, colors = { "#000", "#fff" }, stops = { 0 } },
    ["rising order"] = { radial = { 1, 1, 1 }, colors = { "#000", "#fff" }, stops = { 1, 0 } },
    ['blend must be "over"'] = { color = "#fff", blend = "plus" },
  } do
    it("explains: " .. wanted, function()
      local image = atlas.image(4, 4)
      support.contains(support.error_of(image.circle, image, 2, 2, 1, paint), wanted)
    end)
  end

  it("explains how points are listed", function()
    local image = atlas.image(4, 4)
    for _, points in ipairs { { 1, 2, 3 }, { { 1, 2 }, { 3, 4 } } } do
      support.contains(support.error_of(image.line, image, points, "#fff"), "{ x1, y1, x2, y2, ... }")
    end
  end)
end)
