-- `atlasrun examples/art/film_gardener.lua` makes examples/gardener/wave.mp4: a take as a generator gives it. The
-- backdrop is grey and between bars, one arm encloses a pocket of it, and the wave never quite repeats.
local atlas = require "atlasrun"

local WIDTH, HEIGHT, BAR, FRAMES, PERIOD = 640, 480, 110, 54, 20
local INK, SKIN, SHIRT, DENIM, STRAW = "#2a1c18", "#f0b48a", "#d8483c", "#3c6cb0", "#e8c460"

---@param image atlasrun.Image
---@param points number[]
---@param width number
---@param color string
local function limb(image, points, width, color)
  image:line(points, { color = INK, width = width + 6 }):line(points, { color = color, width = width })
end

---@param image atlasrun.Image
---@param x number
---@param y number
---@param across number
---@param down number
---@param color string
local function blob(image, x, y, across, down, color)
  image:ellipse(x, y, across + 3, down + 3, INK):ellipse(x, y, across, down, color)
end

---@param image atlasrun.Image
---@param x number of the middle of the head
---@param y number
local function head(image, x, y)
  blob(image, x, y, 44, 42, SKIN)
  for side = -1, 1, 2 do
    blob(image, x + 17 * side, y + 2, 9, 11, "#ffffff")
    image:circle(x + 17 * side + 2, y + 3, 4.5, INK):circle(x + 30 * side, y + 20, 7, "#e8887880")
  end
  image:line({ x - 12, y + 23, x - 5, y + 28, x + 5, y + 28, x + 12, y + 23 }, { color = INK, width = 3 })
  blob(image, x, y - 44, 34, 24, STRAW)
  blob(image, x, y - 28, 68, 10, STRAW)
end

---@param image atlasrun.Image
---@param time number in waves
local function gardener(image, time)
  local swing = math.sin(2 * math.pi * time) * (0.5 - 0.07 * time)
  local x, y = WIDTH / 2, 228
  image:rectangle(x - 45, y + 40, 90, 73, { color = INK, radius = 25 })
  for side = -1, 1, 2 do
    limb(image, { x + 22 * side, y + 90, x + 25 * side, y + 192 }, 32, DENIM)
    blob(image, x + 32 * side, y + 208, 26, 12, "#6c4428")
  end
  local hand_x, hand_y = x + 92 + 62 * math.sin(swing + 0.2), y + 4 - 62 * math.cos(swing + 0.2)
  limb(image, { x + 36, y, x + 92, y + 4, hand_x, hand_y }, 20, SHIRT)
  blob(image, hand_x, hand_y, 14, 14, SKIN)
  limb(image, { x - 36, y, x - 98, y + 44, x - 48, y + 86 }, 20, SHIRT)
  limb(image, { x, y + 22, x, y + 66 }, 84, SHIRT)
  image:rectangle(x - 42, y + 40, 84, 70, { color = DENIM, radius = 22 })
  for side = -1, 1, 2 do
    image:line({ x + 26 * side, y - 8, x + 22 * side, y + 46 }, { color = DENIM, width = 10 })
    image:circle(x + 22 * side, y + 52, 4, STRAW)
  end
  blob(image, x - 46, y + 86, 13, 13, SKIN)
  head(image, x - 5 * swing, y - 58)
end

local command = table.concat({
  ("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s %dx%d -r 24 -i -"):format(WIDTH, HEIGHT),
  "-vf scale=flags=bicubic+accurate_rnd+bitexact,format=yuv420p,noise=alls=3:allf=t -colorspace smpte170m",
  "-c:v libx264 -preset slow -crf 20 -threads 1 -bitexact -movflags +faststart",
  "../gardener/wave.mp4",
}, " ")

local ffmpeg = assert(io.popen(command, "w"))
for index = 0, FRAMES - 1 do
  local image = atlas.image(WIDTH, HEIGHT):fill(0, 0, 0, 255)
  image:rectangle(
    BAR,
    0,
    WIDTH - 2 * BAR,
    HEIGHT,
    { radial = { 300, 200, 420, 420 }, colors = { "#8c8c8c", "#7c7c7c" } }
  )
  gardener(image, index / PERIOD)
  assert(ffmpeg:write(image:bytes()))
end
assert(ffmpeg:close())
