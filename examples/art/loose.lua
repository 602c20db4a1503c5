-- Makes the examples of art that has lost its places: a blaster's frames, each cropped to its ink, and a sheet
-- whose figures sit off the grid.  atlasrun examples/art/loose.lua
local atlas = require "atlasrun"

---@param colors string[] from left to right
---@param left number
---@param right number
---@return atlasrun.Style
local function shaded(colors, left, right)
  return { linear = { left, 0, right, 0 }, colors = colors, antialias = false }
end

local STEEL, BRASS =
  { "#2c3550", "#b9c8e8", "#66749c", "#1c2238" }, { "#7a3c10", "#ffd978", "#d08a28", "#5a2a0c" }

---@param image atlasrun.Image
local function muzzle(image)
  image:polygon({ 71, 66, 89, 66, 92, 92, 68, 92 }, shaded(STEEL, 68, 92))
  image:ellipse(80, 68, 13, 5, shaded(BRASS, 67, 93)):ellipse(80, 80, 16, 5, shaded(BRASS, 64, 96))
end

---As it charges, a fin swings out on one side, and so the box round its ink changes.
---@param image atlasrun.Image
---@param index integer
local function gun(image, index)
  local left, right = ({ 0, 22, 0 })[index], ({ 0, 0, 22 })[index]
  image:polygon({ 62, 108, 46 - left, 112 - left, 44 - left, 118 - left, 54, 128 }, shaded(BRASS, 10, 70))
  image:polygon(
    { 98, 108, 114 + right, 112 - right, 116 + right, 118 - right, 106, 128 },
    shaded(BRASS, 90, 150)
  )
  muzzle(image)
  image:polygon({ 64, 90, 96, 90, 116, 160, 44, 160 }, shaded(STEEL, 44, 116))
  image:ellipse(80, 93, 21, 6, shaded(BRASS, 59, 101))
  image:rectangle(67, 108, 26, 42, { color = "#10142a", radius = 8, antialias = false })
  for cell = 1, 3 do
    local color = cell <= index and "#5cf2ff" or "#24405c"
    image:rectangle(71, 149 - 12 * cell, 18, 9, { color = color, radius = 3, antialias = false })
  end
end

---The flash has the muzzle drawn into it, and that is what pins it.
---@param image atlasrun.Image
---@param index integer
local function flash(image, index)
  local star, size = {}, 40 + 3 * index
  for point = 0, 15 do
    local out, turn = point % 2 == 0 and size * (point % 4 == 0 and 1 or 0.8) or 21, point * math.pi / 8
    star[2 * point + 1], star[2 * point + 2] = 80 + out * math.sin(turn), 56 - out * math.cos(turn) * 0.8
  end
  local colors = { "#ffffff", "#9ff6ff", "#2ca4ff", "#5a3cff" }
  image:polygon(star, { radial = { 80, 56, size, 0.8 * size }, colors = colors, antialias = false })
  muzzle(image)
  image:fill(0, 0, 0, 0, 0, 86, 160, 74)
end

local crop = atlas.stage {
  name = "crop_to_ink",
  frame = function(frame)
    frame.image = frame.image:crop(assert(frame.image:ink_box()))
  end,
}

atlas.pipeline "blaster" {
  out = "..",

  atlas.draw { gun, clip = "gun", count = 3, size = { 160, 160 } },
  atlas.draw { flash, clip = "flash", count = 2, size = { 160, 160 } },
  crop {},
  atlas.save_frames { "blaster", effort = 9 },
}

-- stylua: ignore
local PLACES = {
  { 6, -22 }, { 122, -8 }, { 226, -26 }, { 352, -6 },
  { 0, 122 }, { 104, 140 }, { 236, 116 }, { 340, 104 },
}

local slime = atlas.pipeline "slime" {
  write = false,
  atlas.images "../sprites/slime",
  atlas.select { 1, 2, 3, 4, 5, 6, 7, 9 },
  atlas.scale { factor = 3, filter = "nearest" },
}

---@param image atlasrun.Image
local function sheet(image)
  image:fill(255, 0, 255, 255)
  for index, place in ipairs(PLACES) do
    local figure = slime.frames[index].image
    local x, y, width = figure:ink_box()
    image:composite(figure, place[1] + 10, place[2] + 10)
    for drop = 1, (index == 3 or index == 8) and 4 or 0 do -- a landing throws up drops
      local out = (drop - 2.5) / 3
      image:circle(
        place[1] + 10 + x + width * (0.5 + 0.9 * out),
        place[2] + y - 2 + 30 * out * out,
        3.5,
        "#8fe86a"
      )
    end
  end
end

atlas.pipeline "sheet" {
  out = "..",

  atlas.draw { sheet, clip = "slime", count = 1, size = { 464, 240 } },
  atlas.stage {
    name = "write_sheet",
    run = function(job)
      job:add_file("sheets/slime.png", job.frames[1].image:encode("png", nil, 9))
    end,
  } {},
}
