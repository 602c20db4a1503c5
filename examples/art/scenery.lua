-- Makes the example backdrop:  atlasrun --out examples/scenery examples/art/scenery.lua
local atlas = require "atlasrun"

local WIDTH, HEIGHT = 480, 270

---A range of hills, from a few waves of unlike lengths.
---@param level number
---@param height number
---@param phase number
---@return number[]
local function ridge(level, height, phase)
  local points = { WIDTH, HEIGHT, 0, HEIGHT }
  for x = 0, WIDTH, 2 do
    local wave = math.sin(x / 70 + phase)
      + 0.4 * math.sin(x / 27 + 3 * phase)
      + 0.12 * math.sin(x / 9 + phase)
    table.move({ x, level + height * wave }, 1, 2, #points + 1, points)
  end
  return points
end

---@param image atlasrun.Image
local function dusk(image)
  local sky = { linear = { 0, 0, 0, 200 }, colors = { "#141a46", "#46307c", "#c8547e", "#ffb46a" } }
  image:rectangle(0, 0, WIDTH, HEIGHT, sky)
  for star = 1, 70 do
    local x, y = star * 0.7548777 % 1 * WIDTH, (star * 0.5698403 % 1) ^ 2 * 120
    image:circle(x, y, 0.5 + star % 4 / 5, { color = "#fff4e0", opacity = 1 - y / 130 })
  end
  image:circle(
    350,
    78,
    100,
    { radial = { 350, 78, 100 }, colors = { "#ffe6c880", "#ffe6c820", "#ffe6c800" } }
  )
  image:circle(350, 78, 26, { radial = { 342, 70, 44 }, colors = { "#fffdf0", "#f4d2a8" } })
  for index, color in ipairs { "#9a4c80", "#63356e", "#382456", "#171330" } do
    local level = 145 + 26 * index
    local mist =
      { linear = { 0, level - 14, 0, level + 150 }, colors = { color, index < 4 and "#e88c80" or color } }
    image:polygon(ridge(level, 16 - 2 * index, 1.9 * index), mist)
  end
end

atlas.pipeline "scenery" {
  atlas.draw { dusk, clip = "dusk", count = 1, size = { WIDTH, HEIGHT } },
  atlas.stage {
    name = "save",
    run = function(job)
      job:add_file("dusk.png", job.frames[1].image:encode("png", nil, 9))
    end,
  } {},
}
