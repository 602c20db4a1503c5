-- `atlasrun examples/art/imitation.lua` makes a sheet that imitates pixel art, as an image generator would, from the
-- slime in examples/sprites; and the picture of it in docs/images.
local atlas = require "atlasrun"

local POSES, PITCH, JITTER, NOISE = { 1, 3, 4, 6, 8, 9 }, 6.4, 0.1, 4

math.randomseed(1)

---@param count integer
---@return integer[] # the lines of so many uneven cells, from index 0
local function uneven_lines(count)
  local lines, at = { [0] = 0 }, 0.0
  for index = 1, count do
    at = at + PITCH * (1 + JITTER * (2 * math.random() - 1))
    lines[index] = math.floor(at + 0.5)
  end
  return lines
end

local sheet = atlas.image(720, 520):fill(255, 0, 255, 255)
for index, pose in ipairs(POSES) do
  local art = atlas.load_image(("../sprites/slime/%04d.png"):format(pose))
  local xs, ys = uneven_lines(art.width), uneven_lines(art.height)
  local left, top = 16 + (index - 1) % 3 * 240, 14 + (index - 1) // 3 * 260
  art:map(function(r, g, b, a, x, y)
    if a > 0 then
      sheet:fill(r, g, b, a, left + xs[x], top + ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y])
    end
  end)
end
sheet:blur(0.9):map(function(r, g, b, a)
  local room = math.min(NOISE, r, g, b, 255 - math.max(r, g, b))
  local grain = math.random(-room, room)
  return r + grain, g + grain, b + grain, a
end)

---@param name string
---@param bytes string
local function save(name, bytes)
  local file <close> = assert(io.open(name, "wb"))
  assert(file:write(bytes))
end

save("../sheets/imitation.webp", sheet:encode("webp", 95, 6))

local before = atlas.load_image("../sheets/imitation.webp"):crop(20, 105, 200, 145)
local job = atlas.pipeline "picture" {
  write = false,
  atlas.draw {
    function(image)
      image:paste(before, 0, 0)
    end,
    clip = "slime",
    count = 1,
    size = { before.width, before.height },
  },
  atlas.key {},
  atlas.pixel_grid {},
}
local after = job.frames[1].image
local picture = atlas.image(820, 290):fill(16, 16, 20, 255):paste(before:resized(400, 290, "nearest"), 0, 0)
picture:composite(after:resized(13 * after.width, 13 * after.height, "nearest"), 412, 0)
save("../../docs/images/pixel-art.webp", picture:encode("webp", nil, 6))
