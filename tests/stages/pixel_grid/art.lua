-- Pixel art, and ways to spoil it.
local atlas = require "atlasrun"
local support = require "support"

local art = {}

local COLORS =
  { { 24, 20, 40 }, { 200, 60, 50 }, { 240, 190, 80 }, { 70, 150, 90 }, { 60, 110, 200 }, { 230, 235, 240 } }

-- A disc of patches in six colours, with a dithered band, on a ground that is clear unless it is given.
function art.sprite(seed, ground, width, height)
  width, height = width or 28, height or 24
  local random, last = support.random(seed), 1
  return support.image(width, height, function(x, y)
    if ((x + 0.5) / width - 0.5) ^ 2 + ((y + 0.5) / height - 0.5) ^ 2 > 0.16 then
      return table.unpack(ground or {})
    end
    last = random(1, 3) == 1 and random(1, #COLORS) or last
    local color = COLORS[y // 3 == 4 and (x + y) % 2 + 2 or last]
    return color[1], color[2], color[3], 255
  end)
end

local function lines(count, pitch, random)
  local list, at = { [0] = 0 }, 0
  for index = 1, count do
    at = at + pitch * (1 + random(-50, 50) / 1000)
    list[index] = math.floor(at + 0.5)
  end
  return list
end

-- Enlarged with uneven cells, blurred, and with noise. The seed decides the grid.
function art.imitated(image, pitch, seed, pitch_y)
  local random = support.random(seed or 1)
  local xs, ys = lines(image.width, pitch, random), lines(image.height, pitch_y or pitch, random)
  local large = atlas.image(xs[#xs], ys[#ys])
  image:map(function(r, g, b, a, x, y)
    large:fill(r, g, b, a, xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y])
  end)
  local function noisy(level)
    return math.max(0, math.min(level + random(-5, 5), 255))
  end
  return large:blur(0.8):map(function(r, g, b, a)
    return noisy(r), noisy(g), noisy(b), a
  end)
end

-- The number of pixels with another alpha, or more than 8 levels off. The sizes must be equal.
function art.wrong(wanted, found)
  require("luassert").same({ wanted.width, wanted.height }, { found.width, found.height })
  local count = 0
  wanted:map(function(r, g, b, a, x, y)
    local red, green, blue, alpha = found:get(x, y)
    local off = math.max(math.abs(r - red), math.abs(g - green), math.abs(b - blue))
    count = count + ((a ~= alpha or a > 0 and off > 8) and 1 or 0)
  end)
  return count
end

-- The number of colours, without clear, in some frames.
function art.colors(frames)
  local seen = {}
  for _, frame in ipairs(frames) do
    for pixel in frame.image:bytes():gmatch "...." do
      seen[pixel] = pixel:byte(4) > 0 or nil
    end
  end
  return #atlas.text.keys(seen)
end

function art.ink(image)
  return image:crop(image:ink_box())
end

return art
