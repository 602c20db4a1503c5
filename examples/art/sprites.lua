-- `atlasrun examples/art/sprites.lua` makes the pictures in examples/sprites.
local atlas = require "atlasrun"
local shapes = require "shapes"

---Paint for pixel art: whole pixels of one colour.
---@param color string
---@param blend? atlasrun.Blend
---@return atlasrun.Style
local function flat(color, blend)
  return { color = color, blend = blend, antialias = false }
end

---Puts a line of one pixel round the ink.
---@param image atlasrun.Image
---@param color string
local function outline(image, color)
  local shape = image:copy():rectangle(0, 0, image.width, image.height, flat(color, "atop"))
  for _, offset in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
    image:composite(shape, offset[1], offset[2], { blend = "under" })
  end
end

---@param image atlasrun.Image
---@param index integer
local function coin(image, index)
  local angle = math.pi * (index - 1) / 8
  local squeeze = math.abs(math.cos(angle))
  local half = 1.5 * math.sin(angle) * (index > 5 and -1 or 1)
  local x = 12 - half
  image:ellipse(12 + half, 12, 10 * squeeze, 10, flat "#b86a14")
  image:rectangle(12 - math.abs(half), 2, 2 * math.abs(half), 20, flat "#b86a14")
  image:ellipse(x, 12, 10 * squeeze, 10, flat "#ffe97a")
  image:ellipse(x + 0.6 * squeeze, 12.6, 9.2 * squeeze, 9.3, flat "#f7bb2a")
  image:ellipse(x, 12, 7.4 * squeeze, 7.4, flat "#dc8f1c")
  local star = {}
  for point = 0, 9 do
    local out, turn = point % 2 == 0 and 6.6 or 3, point * math.pi / 5
    star[2 * point + 1], star[2 * point + 2] = x + out * math.sin(turn) * squeeze, 12.4 - out * math.cos(turn)
  end
  image:polygon(star, flat "#ffe97a")
  image:rectangle(x - 6.5 * squeeze - 0.5, 5, 2, 2, flat("#fffdf0", "atop"))
  outline(image, "#5a2c0c")
end

-- Width, height and lift of each frame of a hop. It rests in the same pose twice.
-- stylua: ignore
local HOP = {
  { 24, 17, 0 }, { 26, 15, 0 }, { 29, 12, 0 }, { 19, 22, 2 }, { 20, 20, 9 },
  { 23, 17, 12 }, { 21, 19, 8 }, { 19, 21, 1 }, { 28, 13, 0 }, { 24, 17, 0 },
}

---@param image atlasrun.Image
---@param index integer
local function slime(image, index)
  local width, height, lift = table.unpack(HOP[index])
  local half, base = width / 2, 34 - lift
  local top, belly = base - height, lift > 0 and 0.3 or 0.18
  local side = {
    16 + half * 0.68,
    top + height * 0.26,
    16 + half,
    base - height * belly - 1,
    16 + half * 0.62,
    base - 0.5,
  }
  local other = shapes.reversed(side)
  for i = 1, #other, 2 do
    other[i] = 32 - other[i]
  end
  image:polygon(shapes.smooth(shapes.joined({ 16, top }, side, other), true), flat "#2c9444")
  image:ellipse(15, top + height * 0.4, half * 0.92, height * 0.46, flat("#5cd052", "atop"))
  image:ellipse(16 - half * 0.3, top + height * 0.24, half * 0.36, height * 0.15, flat("#b4f582", "atop"))
  local eyes, apart, squint = math.floor(top + height * 0.45), math.floor(half * 0.36), height < 14
  for _, x in ipairs { 15 - apart, 16 + apart } do
    image:rectangle(x, eyes + (squint and 1 or 0), squint and 3 or 2, squint and 1 or 4, flat "#12382a")
    image:rectangle(x, eyes, 1, squint and 0 or 1, flat "#ffffff")
  end
  image:rectangle(15, eyes + (squint and 3 or 4), 3, lift > 5 and 2 or 1, flat "#12382a")
  outline(image, "#12382a")
end

---@param image atlasrun.Image
---@param index integer
local function gem(image, index)
  local shades = { "#1c3f9e", "#2a6fdb", "#4aa8f5", "#9fe2ff", "#f0fcff" }
  for facet = 0, 5 do
    local from = (facet + (index - 1) / 6) * math.pi / 3
    local left, right = math.cos(from + math.pi / 3), math.cos(from)
    if left < right then
      local shade = 1 + math.floor(3.2 * math.max(0, 1 - math.abs((left + right) / 2 + 0.3) / 1.2) + 0.4)
      image:polygon({ 12 + 10 * left, 9, 12 + 10 * right, 9, 12, 23 }, flat(shades[shade]))
      image:polygon(
        { 12 + 10 * left, 9, 12 + 10 * right, 9, 12 + 6 * right, 3, 12 + 6 * left, 3 },
        flat(shades[shade + 1])
      )
    end
  end
  outline(image, "#101c52")
end

---@param x number
---@param height number
---@param width number
---@param phase number
---@return Points
local function tongue(x, height, width, phase)
  local spine = {}
  height = height * (1 + 0.08 * math.sin(phase * 2 + x))
  for step = 0, 12 do
    local t = step / 12
    spine[2 * step + 1] = 32 + (x - 32) * math.sqrt(t) + 5 * t * math.sin(phase - 5.5 * t)
    spine[2 * step + 2] = 88 - height * t
  end
  local widths = { 0.3, 0.8, 1, 0.98, 0.82, 0.6, 0.38, 0.18, 0 }
  for i, share in ipairs(widths) do
    widths[i] = share * width
  end
  return shapes.smooth(shapes.taper(spine, widths), true)
end

---@param image atlasrun.Image
---@param index integer
local function flame(image, index)
  local time = (index - 1) / 12
  local phase, red =
    2 * math.pi * time, { linear = { 0, 86, 0, 14 }, colors = { "#ff7a18", "#f03a12", "#d81e10b0" } }
  image:polygon(tongue(17, 46, 20, phase + 2), red):polygon(tongue(47, 52, 20, phase + 4), red)
  image:polygon(tongue(32, 72, 36, phase), red)
  image:composite(image:copy():blur(5), 0, 0, { blend = "under", opacity = 0.8 })
  image:polygon(
    tongue(32, 54, 27, phase - 0.5),
    { linear = { 0, 86, 0, 30 }, colors = { "#ffd23c", "#ff9a1c" } }
  )
  image:polygon(
    tongue(32, 30, 16, phase - 1),
    { linear = { 0, 86, 0, 54 }, colors = { "#fffef0", "#ffee88" } }
  )
  for spark = 1, 3 do
    local age = (time + spark / 3) % 1
    image:circle(
      6 + 13 * spark + 4 * math.sin(6 * age + spark),
      44 - 40 * age,
      2 * math.sin(math.pi * age),
      "#ffc23c"
    )
  end
end

atlas.pipeline "sprites" {
  out = "../sprites",

  atlas.draw { coin, clip = "coin", count = 8, size = { 24, 24 } },
  atlas.draw { gem, clip = "gem", count = 6, size = { 24, 24 } },
  atlas.draw { slime, clip = "slime", count = #HOP, size = { 32, 36 } },
  atlas.draw { flame, clip = "flame", count = 12, size = { 64, 96 } },
  atlas.save_frames { ".", effort = 9 },
}
