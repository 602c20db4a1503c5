local atlas = require "atlasrun"
local figures = require "support.figures"
local shape = require "atlasrun.native.shape"
local support = require "support"

local function pixels_of(image, least_alpha)
  local list, at = {}, {}
  image:map(function(r, g, b, a, x, y)
    if a >= least_alpha then
      list[#list + 1] = { r, g, b, x = x, y = y }
      at[y * 1000 + x] = list[#list]
    end
  end)
  return list, at
end

-- Tries every shift in the window. Of equal scores it keeps the nearest, and then the first.
local function by_brute_force(search, agree, fixed_alpha, moving_alpha)
  local _, fixed = pixels_of(search.fixed, fixed_alpha)
  local moving, best, least = pixels_of(search.moving, moving_alpha), { score = -1 }, 0
  for y = search.y - search.window, search.y + search.window do
    for x = search.x - search.window, search.x + search.window do
      local score, distance = 0, (x - search.x) ^ 2 + (y - search.y) ^ 2
      for _, pixel in ipairs(moving) do
        local under = fixed[(pixel.y + y) * 1000 + pixel.x + x]
        score = score + (under and agree(under, pixel) and 1 or 0)
      end
      if score > best.score or score == best.score and distance < least then
        best, least = { x = x, y = y, score = score }, distance
      end
    end
  end
  return best
end

local function always()
  return true
end

local function speckled(random, width, height, percent)
  return support.image(width, height, function()
    if random(1, 100) <= percent then
      return random(0, 30), random(240, 255), random(100, 120), ({ 1, 130, 255, 255 })[random(1, 4)]
    end
  end)
end

local function random_search(seed)
  local random = support.random(seed)
  local function image()
    local ink = speckled(random, random(1, 14), random(1, 14), ({ 0, 10, 50, 90, 100 })[random(1, 5)])
    return ink:padded(random(0, 3), random(0, 3), random(0, 3), random(0, 3))
  end
  return { fixed = image(), moving = image(), x = random(-8, 8), y = random(-8, 8), window = random(0, 16) }
end

describe("the overlap search", function()
  it("finds what trying every shift finds", function()
    for seed = 1, 80 do
      local search = random_search(seed)
      assert.same(by_brute_force(search, always, 1, 1), shape.overlaps({ search })[1], "seed " .. seed)
    end
  end)

  it("is as exact on noise, which goes through the transform", function()
    for seed = 1, 6 do
      local random = support.random(seed)
      local fixed, moving = speckled(random, 900, 12, 50):padded(2, 1, 0, 0), speckled(random, 890, 2, 50)
      local search = { fixed = fixed, moving = moving:padded(0, 3, 1, 0), x = 4, y = -1, window = 6 }
      assert.same(by_brute_force(search, always, 1, 1), shape.overlaps({ search })[1])
    end
  end)

  it("finds a figure right across a 720p frame", function()
    local figure = figures.figure(200, 150)
    local fixed, moving =
      figures.sheet(1280, 720, { { figure, 1070, 3 } }), figures.sheet(1280, 720, { { figure, 5, 560 } })
    assert.same(
      { x = 1065, y = -557, score = figure:ink() },
      shape.overlaps({ { fixed = fixed, moving = moving, x = 0, y = 0, window = 2000 } })[1]
    )
  end)

  it("refuses what is not a search", function()
    assert.has_error(function()
      shape.overlaps { { fixed = atlas.image(1, 1), x = 0, y = 0, window = 1 } }
    end)
  end)
end)

describe("the colour match", function()
  it("finds what trying every shift finds", function()
    for seed = 1, 60 do
      local search, tolerance = random_search(seed), seed % 4 * 5
      local function near(a, b)
        return math.max(math.abs(a[1] - b[1]), math.abs(a[2] - b[2]), math.abs(a[3] - b[3])) <= tolerance
      end
      assert.same(
        by_brute_force(search, near, 128, 250),
        shape.matches({ search }, tolerance)[1],
        "seed " .. seed
      )
    end
  end)

  it("lands on the very pixel in large flat art, where it samples", function()
    local body = atlas.image(500, 400):ellipse(250, 200, 220, 150, "red"):rectangle(20, 30, 200, 90, "blue")
    local overlay = body:crop(37, -21, 400, 400)
    local found = shape.matches({ { fixed = body, moving = overlay, x = 0, y = 0, window = 1000 } }, 8)[1]
    assert.same({ x = 37, y = -21, score = #pixels_of(overlay, 250) }, found)
  end)
end)
