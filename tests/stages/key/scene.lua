-- Pictures whose right key is known, and how far a keyed one is from it.
local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local support = require "support"

local scene = { MAGENTA = { 255, 0, 255 }, GENERATED = { 196, 53, 184 }, GREEN = { 30, 190, 70 } }
scene.WHITE, scene.GREY, scene.BLACK = { 253, 253, 252 }, { 132, 132, 132 }, { 0, 0, 0 }

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local function level(value)
  return clamp(math.floor(value + 0.5), 0, 255)
end

-- A shape is a function of x and y that gives a colour and an opacity from 0 to 1.
function scene.disc(middle_x, middle_y, radius, color, softness, opacity)
  return function(x, y)
    local depth = radius - math.sqrt((x - middle_x) ^ 2 + (y - middle_y) ^ 2)
    return color, clamp(depth / (softness or 1) + 0.5, 0, 1) * (opacity or 1)
  end
end

function scene.box(left, top, width, height, color, opacity)
  return function(x, y)
    local inside = x >= left and x < left + width and y >= top and y < top + height
    return color, inside and (opacity or 1) or 0
  end
end

-- A line with round ends.
function scene.limb(from_x, from_y, to_x, to_y, radius, color, opacity)
  local run, rise = to_x - from_x, to_y - from_y
  return function(x, y)
    local along = clamp(((x - from_x) * run + (y - from_y) * rise) / (run * run + rise * rise + 1e-9), 0, 1)
    return scene.disc(from_x + along * run, from_y + along * rise, radius, color, 1, opacity)(x, y)
  end
end

function scene.outlined(ink, width, from_x, from_y, to_x, to_y, radius, color)
  return {
    scene.limb(from_x, from_y, to_x, to_y, radius + width, ink),
    scene.limb(from_x, from_y, to_x, to_y, radius, color),
  }
end

function scene.alpha_at(image, x, y)
  return (select(4, image:get(x, y)))
end

-- The shapes, or lists of them, on a clear ground, the later over the earlier.
function scene.figure(width, height, ...)
  local shapes = {}
  for _, item in ipairs { ... } do
    local list = type(item) == "table" and item or { item }
    table.move(list, 1, #list, #shapes + 1, shapes)
  end
  return support.image(width, height, function(x, y)
    local sum, alpha = { 0, 0, 0 }, 0
    for _, shape in ipairs(shapes) do
      local color, opacity = shape(x, y)
      for c = 1, 3 do
        sum[c] = color[c] * opacity + sum[c] * (1 - opacity)
      end
      alpha = opacity + alpha * (1 - opacity)
    end
    if level(alpha * 255) > 0 then
      return level(sum[1] / alpha), level(sum[2] / alpha), level(sum[3] / alpha), level(alpha * 255)
    end
  end)
end

-- The figure on a backdrop. `flaws` may hold `light` (a factor, from x and y of -1 to 1), `grain` (levels
-- either way), `seed`, and `quality`, which passes the picture through a codec with half-size chroma.
function scene.film(figure, shade, flaws)
  flaws = flaws or {}
  local random, grain = support.random(flaws.seed or 1), flaws.grain or 0
  local film = figure:copy():map(function(r, g, b, a, x, y)
    local light = flaws.light and flaws.light(2 * x / figure.width - 1, 2 * y / figure.height - 1) or 1
    local function mixed(own, behind)
      return level((own * a + (behind * light + random(-grain, grain)) * (255 - a)) / 255)
    end
    return mixed(r, shade[1]), mixed(g, shade[2]), mixed(b, shade[3]), 255
  end)
  return flaws.quality and codec.decode(film:encode("webp", flaws.quality)) or film
end

function scene.vignette(x, y)
  return 1 - 0.1 * (x * x + y * y)
end

-- The picture after `key` and `despill`, and its frame.
function scene.keyed(image, options)
  local frame = support.job({ image }, { atlas.key(options or {}), atlas.despill {} }).frames[1]
  return frame.image, frame
end

local function all_within(image, x, y, radius, alpha)
  for v = math.max(y - radius, 0), math.min(y + radius, image.height - 1) do
    for u = math.max(x - radius, 0), math.min(x + radius, image.width - 1) do
      if select(4, image:get(u, v)) ~= alpha then
        return false
      end
    end
  end
  return true
end

-- `mean` and `worst` are differences of premultiplied channels, the first for each pixel of true ink. `stray`
-- counts what is not (0, 0, 0, 0) away from the ink, and `changed` the solid interior that is not as filmed.
function scene.compare(keyed, truth, film)
  local result, sum = { worst = 0, stray = 0, changed = 0 }, 0
  truth:copy():map(function(r, g, b, a, x, y)
    local got, want = { keyed:get(x, y) }, { r, g, b }
    local difference = math.abs(got[4] - a)
    result.worst = math.max(result.worst, difference)
    for c = 1, 3 do
      local miss = math.abs(got[c] * got[4] - want[c] * a) / 255
      difference, result.worst = difference + miss, math.max(result.worst, miss)
    end
    sum = sum + difference / 4
    if a == 0 and got[1] + got[2] + got[3] + got[4] > 0 and all_within(truth, x, y, 3, 0) then
      result.stray = result.stray + 1
    elseif a == 255 and film and table.concat(got, " ") ~= table.concat({ film:get(x, y) }, " ") then
      result.changed = result.changed + (all_within(truth, x, y, 3, 255) and 1 or 0)
    end
    return r, g, b, a
  end)
  result.mean = sum / truth:ink()
  return result
end

-- Films a figure, keys it, and asserts a clean result with a mean error under `limit`.
function scene.check(figure, shade, limit, flaws, options)
  local assert = require "luassert"
  local film = scene.film(figure, shade, flaws)
  local keyed = scene.keyed(film, options)
  local result = scene.compare(keyed, figure, film)
  assert.is_true(result.mean < limit, ("mean error %.2f is not under %s"):format(result.mean, limit))
  assert.same({ stray = 0, changed = 0 }, { stray = result.stray, changed = result.changed })
  return result, keyed
end

return scene
