-- `atlasrun examples/art/robot.lua` makes examples/aseprite/robot.aseprite: layers, tags and slices.
local ase = require "aseprite_file"
local atlas = require "atlasrun"

local WIDTH, HEIGHT, GROUND = 32, 28, 26
local LINE, DARK, STEEL, LIGHT = "#1b2138", "#4a5a82", "#8aa0c8", "#d2e0f5"
local SHADOW, BODY, ARM, GLOW, GUIDE = 0, 2, 3, 4, 5 -- the layers; 1 is the group
local SCREEN = 2

-- For each frame: milliseconds, how far the body sinks, the feet's stride, and the arm's reach.
-- stylua: ignore
local POSES = {
  { 300, 0, 0, 0 }, { 120, 1, 0, 0 }, { 300, 2, 0, 0 },
  { 110, 1, 3, -1 }, { 110, 0, 0, 0 }, { 110, 1, -3, 1 }, { 110, 0, 0, 0 },
  { 160, 1, -1, -3 }, { 50, 1, 2, 5 }, { 200, 2, 3, 11 }, { 90, 1, 1, 4 },
}

---A plate with an outline and a lit top edge.
---@param image atlasrun.Image
---@param box integer[]
---@param color string
local function plate(image, box, color)
  local x, y, width, height = table.unpack(box)
  image:rectangle(x, y - 1, width, height + 2, LINE):rectangle(x - 1, y, width + 2, height, LINE)
  image:rectangle(x, y, width, height, color):rectangle(x, y, width, 1, color == DARK and STEEL or LIGHT)
end

---@param layer integer
---@param image atlasrun.Image
---@return string
local function cropped_cel(layer, image)
  local x, y, width, height = image:ink_box()
  assert(x and y and width and height)
  return ase.image_cel(layer, image:crop(x, y, width, height), { x = x, y = y })
end

---@param pose integer[]
---@return table
local function chunks_of(pose)
  local duration, sink, stride, reach = table.unpack(pose)
  local body, arm, glow = atlas.image(WIDTH, HEIGHT), atlas.image(WIDTH, HEIGHT), atlas.image(WIDTH, HEIGHT)
  plate(body, { 12 - stride, GROUND - 6, 3, 5 }, DARK)
  plate(body, { 8 + stride, GROUND - 6, 3, 5 }, STEEL)
  plate(body, { 7, 13 + sink, 9, 7 }, STEEL)
  plate(body, { 6, 5 + sink, 11, 7 }, STEEL)
  body
    :rectangle(10, 7 + sink, 7, 3, LINE)
    :rectangle(8, 2 + sink, 1, 2, LINE)
    :rectangle(8, 1 + sink, 1, 1, "#ff5a4a")
  plate(arm, { 9, 16 + sink, math.max(reach, 0) + 3, 1 }, DARK)
  plate(arm, { 12 + reach, 15 + sink, 3, 3 }, "#f0a030")
  glow:rectangle(12, 8 + sink, 1, 1, "#40ffd0"):rectangle(15, 8 + sink, 1, 1, "#40ffd0")
  return { cropped_cel(BODY, body), cropped_cel(ARM, arm), cropped_cel(GLOW, glow), duration = duration }
end

local robot = atlas.stage {
  name = "robot",
  run = function(job)
    local frames, under = {}, { x = 4, y = GROUND - 1 }
    for index, pose in ipairs(POSES) do
      frames[index] = chunks_of(pose)
      frames[index][#frames[index] + 1] = index > 1 and ase.cel(SHADOW, 1, "\0\0", under) or nil
    end
    local shadow = atlas.image(15, 3):rectangle(2, 0, 11, 3, "black"):rectangle(0, 1, 15, 1, "black")
    local first = {
      ase.layer("shadow", { opacity = 80 }),
      ase.layer("robot", { kind = 1 }),
      ase.layer("body", { level = 1 }),
      ase.layer("arm", { level = 1 }),
      ase.layer("eyes", { level = 1, blend = SCREEN }),
      ase.layer("guide", { flags = 2 }),
      ase.tags { { "idle", 0, 2, direction = 2 }, { "walk", 3, 6 }, { "punch", 7, 10, repeats = 1 } },
      ase.slice("body", { { box = { 6, 5, 11, GROUND - 5 }, pivot = { 5, GROUND - 5 } } }),
      ase.slice("hit", { { frame = 9, box = { 22, 16, 5, 5 } }, { frame = 10, box = { 0, 0, 0, 0 } } }),
      ase.image_cel(SHADOW, shadow, under),
      ase.image_cel(GUIDE, atlas.image(WIDTH, 1):fill(255, 0, 0, 255), { y = GROUND }),
      duration = frames[1].duration,
    }
    frames[1] = table.move(frames[1], 1, #frames[1], #first + 1, first)
    job:add_file("robot.aseprite", ase.file(WIDTH, HEIGHT, frames))
  end,
}

atlas.pipeline "robot" { out = "../aseprite", robot {} }
