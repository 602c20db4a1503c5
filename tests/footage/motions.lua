-- Clips of a moving dot, for the specs on loops.
local support = require "support"

local motions = {}

local TURN = 2 * math.pi

-- Frames of a soft dot at the place that `place` gives for each, on a grainy ground.
function motions.dots(count, place)
  local images, random = {}, support.random(count)
  for index = 1, count do
    local middle_x, middle_y = place(index - 1)
    images[index] = support.image(32, 32, function(x, y)
      local light = math.max(0, 1 - ((x - middle_x) ^ 2 + (y - (middle_y or 16)) ^ 2) / 49)
      return 20 + 200 * light // 1 + random(0, 3), 40, 90, 255
    end)
  end
  return images
end

function motions.orbit(period, drift)
  return function(time)
    return 16 + 6 * math.cos(TURN * time / period) + (drift or 0) * time,
      16 + 6 * math.sin(TURN * time / period)
  end
end

function motions.swing(period)
  return function(time)
    return 16 + 7 * math.sin(TURN * time / period + 0.4)
  end
end

-- The middle of what is red in an image.
function motions.place(image)
  local sum_x, sum_y, total = 0, 0, 0
  image:copy():map(function(r, _, _, a, x, y)
    local weight = math.max(r - 40, 0) * a
    sum_x, sum_y, total = sum_x + weight * x, sum_y + weight * y, total + weight
  end)
  return sum_x / total, sum_y / total
end

function motions.duration(clip)
  local sum = 0
  for _, duration in ipairs(clip.durations) do
    sum = sum + duration
  end
  return sum
end

-- The dot's highest speed over its lowest, the seam included.
function motions.unevenness(clip)
  local low, high = math.huge, 0
  for at, frame in ipairs(clip.frames) do
    local x, y = motions.place(frame.image)
    local next_x, next_y = motions.place(clip.frames[at % #clip.frames + 1].image)
    local speed = math.sqrt((next_x - x) ^ 2 + (next_y - y) ^ 2) / clip.durations[at]
    low, high = math.min(low, speed), math.max(high, speed)
  end
  return high / low
end

return motions
