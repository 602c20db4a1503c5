local atlas = require "atlasrun"
local support = require "support"

local function texture(options)
  return support.job(nil, { atlas.circles(options) }).frames[1].image
end

-- The least-squares line through { place, value } pairs: where it passes 127.5, and how far on it gains 127.5.
local function fit(samples)
  local n, sx, sv, sxx, sxv = #samples, 0, 0, 0, 0
  for _, sample in ipairs(samples) do
    local x, v = sample[1], sample[2]
    sx, sv, sxx, sxv = sx + x, sv + v, sxx + x * x, sxv + x * v
  end
  local slope = (n * sxv - sx * sv) / (n * sxx - sx * sx)
  return (sx + (127.5 * n - sv) / slope) / n, 127.5 / slope
end

-- Follows the ink from a pixel, round the texture's edges, and reads the circle off its red and green.
local function circle_at(image, seen, start_x, start_y)
  local size, pixels, reds, greens = image.width, {}, {}, {}
  local function visit(x, y)
    local key, r, g, b, a = y % size * size + x % size, image:get(x % size, y % size)
    if a > 0 and not seen[key] then
      seen[key], pixels[#pixels + 1] = true, { x = x, y = y, r = r, g = g, b = b, a = a }
    end
  end
  visit(start_x, start_y)
  for index, pixel in ipairs(pixels) do
    reds[index], greens[index] = { pixel.x + 0.5, pixel.r }, { pixel.y + 0.5, pixel.g }
    for _, step in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
      visit(pixel.x + step[1], pixel.y + step[2])
    end
  end
  if pixels[1] then
    local x, radius = fit(reds)
    return { x = x, y = fit(greens), radius = radius, pixels = pixels }
  end
end

local function circles_in(image)
  local seen, found = {}, {}
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do
      found[#found + 1] = circle_at(image, seen, x, y)
    end
  end
  return found
end

local function room_between(a, b, size)
  local dx, dy = (a.x - b.x + size / 2) % size - size / 2, (a.y - b.y + size / 2) % size - size / 2
  return math.sqrt(dx * dx + dy * dy) - a.radius - b.radius
end

describe("circles", function()
  local SIZE = 128
  local image = texture { size = SIZE, min_radius = 3, max_radius = 18, gap = 2 }
  local circles = circles_in(image)

  it("holds the position in red and green, one ID in blue, and a cone in alpha", function()
    local ids, distinct, worst = {}, 0, 0
    for _, circle in ipairs(circles) do
      local id = circle.pixels[1].b
      distinct, ids[id] = distinct + (ids[id] and 0 or 1), true
      for _, pixel in ipairs(circle.pixels) do
        local u, v = (pixel.x + 0.5 - circle.x) / circle.radius, (pixel.y + 0.5 - circle.y) / circle.radius
        local red, green = math.abs(127.5 + 127.5 * u - pixel.r), math.abs(127.5 + 127.5 * v - pixel.g)
        local alpha = math.abs(255 - 255 * math.sqrt(u * u + v * v) - pixel.a)
        worst = math.max(worst, red, green, alpha / 2, 9 * math.abs(pixel.b - id))
      end
    end
    assert.near(0, worst, 1)
    assert.is_true(#circles > 30 and distinct > 0.75 * #circles)
  end)

  it("leaves all four channels 0 outside them", function()
    local outside = 0
    image:map(function(r, g, b, a)
      outside = outside + (r + g + b + a == 0 and 1 or 0)
    end)
    assert.equal(SIZE * SIZE - image:ink(), outside)
    assert.near(0.35, outside / SIZE ^ 2, 0.1)
  end)

  it("tiles: each circle is whole when the edges meet, and some cross them", function()
    local crossing = 0
    for _, circle in ipairs(circles) do
      assert.near(math.pi * circle.radius ^ 2, #circle.pixels, 1.5 * circle.radius)
      crossing = crossing + (math.abs(circle.x % SIZE - SIZE / 2) + circle.radius > SIZE / 2 + 1 and 1 or 0)
    end
    assert.is_true(crossing >= 3)
  end)

  for _, options in ipairs {
    { size = 128, min_radius = 3, max_radius = 18, gap = 2 },
    { size = 101, min_radius = 2.5, max_radius = 500, gap = 1, bias = 0 },
    { size = 90, min_radius = 5, max_radius = 5, gap = 7.5, bias = 1 },
    { size = 40, min_radius = 6, max_radius = 12, gap = 3 },
  } do
    it(("keeps the radii and the gap, also round the edges, at size %d"):format(options.size), function()
      local found, least = circles_in(texture(options)), math.huge
      for index, circle in ipairs(found) do
        assert.is_true(
          circle.radius > options.min_radius - 0.05 and circle.radius < options.max_radius + 0.05
        )
        for other = 1, index - 1 do
          least = math.min(least, room_between(circle, found[other], options.size))
        end
      end
      assert.near(options.gap + 0.2, least, 0.3)
    end)
  end

  it("keeps the gap between one huge circle and itself in the next tile", function()
    local found = circles_in(texture { size = 64, min_radius = 25, max_radius = 900, gap = 4, bias = 1 })
    assert.equal(1, #found)
    assert.near(30, found[1].radius, 0.05)
  end)

  it("gives more of the area to large circles with a high bias", function()
    local function large_area(bias)
      local sum = 0
      for _, circle in
        ipairs(circles_in(texture { size = 160, min_radius = 2, max_radius = 14, bias = bias }))
      do
        sum = sum + (circle.radius > 10 and #circle.pixels or 0)
      end
      return sum
    end
    assert.is_true(large_area(1) > 1.5 * large_area(0))
  end)

  it("depends on the seed alone", function()
    assert.is_true(texture({ size = 64, seed = 5 }):equals(texture { size = 64, seed = 5 }))
    assert.is_false(texture({ size = 64, seed = 5 }):equals(texture { size = 64, seed = 6 }))
  end)

  it("lets the radius that is given move the other's default", function()
    assert.is_true(texture({ size = 32, max_radius = 2 }):ink() > 0)
    assert.is_true(texture({ size = 128, min_radius = 50 }):ink() > 7000)
  end)

  for wanted, options in pairs {
    ["above max_radius"] = { min_radius = 9, max_radius = 8 },
    ["no circle of radius 8 fits"] = { size = 16, min_radius = 8 },
    ["over the limit of 2048 times"] = { size = 4096, min_radius = 1 },
  } do
    it("explains: " .. wanted, function()
      support.contains(support.error_of(texture, options), wanted)
    end)
  end

  it("has a kernel that refuses what the stage would", function()
    local kernel = require "atlasrun.native.circles"
    for place = 1, 5 do
      for _, bad in ipairs { 0 / 0, -1, -math.huge } do
        local arguments = { 32, 2, 8, 1, 0.5, 1 }
        arguments[place] = bad
        assert.is_false((pcall(kernel.texture, table.unpack(arguments))))
      end
    end
  end)
end)
