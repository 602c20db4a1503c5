local atlas = require "atlasrun"
local support = require "support"

local function alpha(image, x, y)
  return (select(4, image:get(x, y)))
end

local function area(image)
  local sum = 0
  image:map(function(_, _, _, a)
    sum = sum + a / 255
  end)
  return sum
end

local function worst_miss(image, coverage)
  local worst = 0
  image:map(function(_, _, _, a, x, y)
    worst = math.max(worst, math.abs(a - 255 * coverage(x, y)))
  end)
  return worst
end

-- What is left of a polygon where side(x, y) >= 0.
local function clipped(points, side)
  local kept = {}
  for index, from in ipairs(points) do
    local to = points[index % #points + 1]
    local a, b = side(from[1], from[2]), side(to[1], to[2])
    kept[#kept + 1] = a >= 0 and from or nil
    if a * b < 0 then
      local t = a / (a - b)
      kept[#kept + 1] = { from[1] + (to[1] - from[1]) * t, from[2] + (to[2] - from[2]) * t }
    end
  end
  return kept
end

local function area_in_pixel(points, left, top)
  for _, edge in ipairs { { 1, 0, -left }, { -1, 0, left + 1 }, { 0, 1, -top }, { 0, -1, top + 1 } } do
    points = clipped(points, function(x, y)
      return edge[1] * x + edge[2] * y + edge[3]
    end)
  end
  local twice = 0
  for index, from in ipairs(points) do
    local to = points[index % #points + 1]
    twice = twice + from[1] * to[2] - to[1] * from[2]
  end
  return math.abs(twice) / 2
end

local function sampled(inside)
  return function(x, y)
    local hits = 0
    for i = 0, 376 do -- a Fibonacci lattice
      hits = hits + (inside(x + (i + 0.5) / 377, y + (i * 233 % 377 + 0.5) / 377) and 1 or 0)
    end
    return hits / 377
  end
end

local function distance_to_line(points, x, y)
  local nearest = math.huge
  for i = 1, #points - 3, 2 do
    local px, py = x - points[i], y - points[i + 1]
    local dx, dy = points[i + 2] - points[i], points[i + 3] - points[i + 1]
    local t = math.max(0, math.min(1, (px * dx + py * dy) / math.max(dx * dx + dy * dy, 1e-12)))
    nearest = math.min(nearest, (px - t * dx) ^ 2 + (py - t * dy) ^ 2)
  end
  return math.sqrt(nearest)
end

describe("painted shapes", function()
  it("cover each pixel by the area of a triangle in it, also across the image's edges", function()
    local random = support.random(1)
    for _ = 1, 30 do
      local corners, flat = {}, {}
      for index = 1, 3 do
        corners[index] = { random(-800, 2000) / 100, random(-800, 2000) / 100 }
        table.move(corners[index], 1, 2, #flat + 1, flat)
      end
      local miss = worst_miss(atlas.image(12, 12):polygon(flat, "#fff"), function(x, y)
        return area_in_pixel(corners, x, y)
      end)
      assert.near(0, miss, 0.75)
    end
  end)

  it("count both halves of a polygon that crosses itself inside a pixel", function()
    assert.equal(128, alpha(atlas.image(1, 1):polygon({ 0, 0, 1, 1, 1, 0, 0, 1 }, "#fff"), 0, 0))
  end)

  it("count an area once, however often the outline goes round it", function()
    local once = atlas.image(8, 8):polygon({ 1, 1, 7, 2.5, 3.2, 7 }, "#fff8")
    assert.is_true(
      once:equals(atlas.image(8, 8):polygon({ 1, 1, 7, 2.5, 3.2, 7, 1, 1, 7, 2.5, 3.2, 7 }, "#fff8"))
    )
  end)

  it("give a rectangle on whole pixels hard edges, and one between them its share", function()
    local filled = atlas.image(6, 5):fill(1, 2, 3, 255, 1, 2, 4, 2)
    assert.is_true(filled:equals(atlas.image(6, 5):rectangle(1, 2, 4, 2, { 1, 2, 3 })))
    local image = atlas.image(3, 2):rectangle(0.75, 0.5, 1.25, 5, "#fff")
    assert.same(
      { 32, 128, 0, 64 },
      { alpha(image, 0, 0), alpha(image, 1, 0), alpha(image, 2, 0), alpha(image, 0, 1) }
    )
  end)

  for name, case in pairs {
    ["a circle"] = { math.pi * 400, "circle", 30.3, 29.1, 20, "#fff" },
    ["a circle inside one pixel"] = { math.pi * 0.09, "circle", 5.5, 5.5, 0.3, "#fff" },
    ["a ring"] = { math.pi * (22 ^ 2 - 18 ^ 2), "circle", 30, 30, 20, { color = "#fff", stroke = 4 } },
    ["a ring with no hole left"] = { math.pi * 49, "circle", 30, 30, 2, { color = "#fff", stroke = 10 } },
    ["a ring of no width"] = { 0, "circle", 30, 30, 20, { color = "#fff", stroke = 0 } },
    ["a turned ellipse"] = { math.pi * 200, "ellipse", 30, 30, 25, 8, { color = "#fff", angle = 33 } },
    ["a rounded rectangle"] = {
      1200 - (4 - math.pi) * 36,
      "rectangle",
      5,
      5,
      40,
      30,
      { color = "#fff", radius = 6 },
    },
    ["a frame with square corners"] = {
      42 * 32 - 38 * 28,
      "rectangle",
      5,
      5,
      40,
      30,
      { color = "#fff", stroke = 2 },
    },
    ["a line with round ends"] = {
      300 + math.pi * 9,
      "line",
      { 9, 9, 39, 49 },
      { color = "#fff", width = 6 },
    },
    ["a line with flat ends"] = {
      300,
      "line",
      { 9, 9, 39, 49 },
      { color = "#fff", width = 6, round = false },
    },
    ["a line of one point"] = { math.pi * 9, "line", { 9, 9 }, { color = "#fff", width = 6 } },
    ["an outlined square"] = {
      156 + math.pi,
      "polygon",
      { 5, 5, 25, 5, 25, 25, 5, 25 },
      { color = "#fff", stroke = 2 },
    },
    ["no points"] = { 0, "polygon", {}, "#fff" },
  } do
    it("have the area of " .. name, function()
      local image = atlas.image(60, 60)
      assert.near(case[1], area(image[case[2]](image, table.unpack(case, 3))), 0.003 + case[1] / 1000)
    end)
  end

  it("turn an ellipse clockwise", function()
    local image = atlas.image(40, 40):ellipse(20, 20, 18, 3, { color = "#fff", angle = 45 })
    assert.same({ 255, 0 }, { alpha(image, 29, 29), alpha(image, 29, 10) })
  end)

  it("paint a line wherever it is near enough, once, through sharp bends and crossings", function()
    local random = support.random(2)
    for _ = 1, 5 do
      local points = { 3, 3, 9, 3, 9, 3, 5, 3 }
      for index = 9, 14 do
        points[index] = random(0, 1200) / 100
      end
      local image = atlas.image(12, 12):line(points, { color = "#fff", width = 2.6 })
      local coverage = sampled(function(x, y)
        return distance_to_line(points, x, y) < 1.3
      end)
      assert.near(0, worst_miss(image, coverage), 4)
    end
  end)

  it("paint whole pixels without antialiasing", function()
    local smooth = atlas.image(16, 16):circle(8, 8, 6, "#fff")
    local hard = atlas.image(16, 16):circle(8, 8, 6, { color = "#fff", antialias = false })
    assert.equal(
      0,
      worst_miss(hard, function(x, y)
        return alpha(smooth, x, y) // 128
      end)
    )
  end)
end)
