-- Small clips with noise of a known size, and what holding did to them.
local atlas = require "atlasrun"
local support = require "support"

local film = { WIDTH = 96, HEIGHT = 80 }

-- A disc with stripes, which differ with the pose.
function film.figure(pose)
  return support.image(film.WIDTH, film.HEIGHT, function(x, y)
    if (x - 48) ^ 2 + (y - 40) ^ 2 < 34 ^ 2 then
      local light = (x + (pose or 0) * y) // 7 % 2 == 0
      return light and 200 or 60, 40 + 2 * y, light and 90 or 170, 255
    end
  end)
end

-- A copy with noise of up to `size` levels, 3 by default.
function film.noisy(image, seed, size)
  local random = support.random(seed)
  size = size or 3
  local function shaken(value)
    return math.min(math.max(value + random(-size, size), 0), 255)
  end
  return image:copy():map(function(r, g, b, a)
    if a > 0 then
      return shaken(r), shaken(g), shaken(b), a
    end
  end)
end

-- The frames of a clip, from a function of their number.
function film.clip(name, count, draw)
  local frames = {}
  for index = 1, count do
    frames[index] =
      { name = ("%s/%d"):format(name, index), clip = name, image = draw(index), duration = 30 + index }
  end
  return frames
end

-- A still figure across which a bright square moves.
function film.busy(count, size)
  return film.clip("busy", count, function(index)
    local image = film.figure()
    image:fill(240, 240, 20, 255, 30 + 5 * index % 30, 20, 8, 8)
    return film.noisy(image, index, size)
  end)
end

-- Runs the steps, and then cuts, packs and verifies.
function film.packed(frames, steps, draws)
  local list, copies = { table.unpack(steps) }, {}
  for key, value in pairs(steps) do
    list[key] = value
  end
  for index, frame in ipairs(frames) do
    copies[index] = {}
    for key, value in pairs(frame) do
      copies[index][key] = key == "image" and value:copy() or value
    end
  end
  local rest = { atlas.trim {}, draws ~= false and atlas.dice { draws = draws or 8 }, atlas.dedupe {} }
  table.move(rest, 1, 3, #list + 1, list)
  table.move(
    { atlas.pack {}, atlas.bleed {}, atlas.encode { effort = 0 }, atlas.verify {} },
    1,
    4,
    #list + 1,
    list
  )
  return support.job(copies, list)
end

function film.assert_unchanged(frames, job)
  for index, frame in ipairs(frames) do
    require("luassert").is_true(frame.image:equals(job.frames[index].image), frame.name)
  end
end

-- The largest difference in a premultiplied channel, and the mean of the differences with their signs.
function film.difference(before, after)
  local worst, sum, count = 0, 0, 0
  before:copy():map(function(r, g, b, a, x, y)
    local R, G, B, A = after:get(x, y)
    local red, green, blue = (R * A - r * a) / 255, (G * A - g * a) / 255, (B * A - b * a) / 255
    worst = math.max(worst, math.abs(red), math.abs(green), math.abs(blue), math.abs(A - a))
    sum, count = sum + red + green + blue, count + (a > 0 and 3 or 0)
  end)
  return worst, sum / math.max(count, 1)
end

return film
