-- The head, round its own centre.
local fur = require "bat.fur"
local shapes = require "shapes"

local bow, smooth, EDGE = shapes.bow, shapes.smooth, fur.EDGE

---@param pen Pen at the ear's root, with the tip straight up
local function paint_ear(pen)
  local outer = { -36, 14, -43, -40, -26, -98, 10, -150, 10, -150, 37, -104, 50, -48, 38, 12 }
  local inner = { -22, 10, -27, -40, -15, -86, 9, -124, 9, -124, 27, -90, 37, -46, 26, 8 }
  pen:blob(outer, { color = EDGE, stroke = 6 })
  pen:blob(outer, { linear = { -40, -110, 45, -30 }, colors = { "#d8944a", "#9a5526", "#5e301a" } })
  pen:blob(inner, { radial = { 2, -8, 122 }, colors = { "#4a1c10", "#b8502c", "#f0925a", "#ffc08a" } })
  for i = 0, 4 do
    local y, half = -38 - 14 * i, 24 - 3.6 * i
    pen:stroke(bow(8 - half, y, 8 + half, y - 5, 0.14), { 0, 3.6, 0 }, "#7a2c1670")
    pen:stroke(bow(8 - half, y - 3, 8 + half, y - 8, 0.14), { 0, 2.2, 0 }, "#ffd9a860")
  end
  pen:stroke(smooth { -22, 10, -27, -40, -15, -86, 9, -124 }, { 9, 8, 1 }, "#3a180ea0")
  for i = -3, 3 do
    local tuft = bow(i * 4 - 4, 4, i * 8 + 4, -50 + math.abs(i + 1) * 6, 0.1)
    pen:stroke(tuft, { 9, 7, 0 }, shapes.ramp(fur.CREAM, 0.62 + 0.14 * (i % 2)))
  end
end

---@param pen Pen at the eye's centre, with the nose to the left
---@param gaze number
local function paint_eye(pen, gaze)
  local shape = { -27, 14, -25, -14, -2, -31, 24, -21, 31, 5, 17, 27, -9, 28 }
  pen:glow(2, 0, 52, 50, "#3a1c10", 0.75)
  pen:blob(shape, { color = EDGE, stroke = 6 })
  pen:layer({}, function(eye)
    -- Both eyes look the same way, and catch the same light.
    local ball = eye:at(-1, 0, 0, eye.side):at(gaze, 0)
    eye:blob(shape, "#fffaf0")
    ball:ellipse(0, 0, 25, 26.5, { color = "#4a2206", blend = "atop" })
    ball:ellipse(
      0,
      0,
      23,
      24.5,
      { radial = { 2, 15, 36 }, colors = { "#fff07a", "#ffab1a", "#9a4408" }, blend = "atop" }
    )
    for spoke = 1, 22 do
      ball
        :at(0, 0, spoke * 360 / 22)
        :stroke({ 12, 0, 16, 0, 21, 0 }, { 1.8, 0 }, { color = "#8a3c0660", blend = "atop" })
    end
    ball:ellipse(0, -1, 15, 17, "#120a0c")
    eye:glow(0, -32, 52, 26, "#2a1420", 0.6)
    ball:ellipse(-8, -10, 7, 6, { color = "#fff", angle = -35 })
    ball:ellipse(9, 9, 3, 3, "#ffffffd8")
  end)
  pen:stroke(smooth { -28, 6, -23, -16, -2, -31, 24, -22, 38, -8 }, { 2, 7, 8, 7, 0 }, EDGE)
  pen:stroke(smooth { -27, -37, -6, -48, 14, -50, 34, -41 }, { 5, 11, 7, 0 }, "#3a1c10")
end

---@param pen Pen
---@param open number how far the jaw hangs
local function paint_mouth(pen, open)
  local lip = smooth { -45, 41, -30, 51, -13, 53, 0, 49, 0, 49, 13, 53, 30, 50, 46, 38 }
  local mouth =
    shapes.joined(lip, smooth { 46, 38, 33, 62 + open * 0.6, 2, 76 + open, -30, 64 + open * 0.6, -45, 41 })
  pen:layer({}, function(inside)
    inside:polygon(mouth, { linear = { 0, 50, 0, 84 }, colors = { "#200808", "#5e1410" } })
    inside:ellipse(
      2,
      78 + open,
      21,
      15,
      { radial = { 0, 70 + open, 24 }, colors = { "#ff8a66", "#c8402a" }, blend = "atop" }
    )
    inside:stroke(bow(2, 64 + open, 2, 74 + open, 0.05), { 2.2, 0 }, "#8a2014")
  end)
  pen:polygon(mouth, { color = EDGE, stroke = 3.6 })
  for side = -1, 1, 2 do
    local half = pen:at(0, 0, 0, side)
    local fang = { 16, 54, 16, 54, 32, 50, 32, 50, 30, 64, 23, 78, 23, 78, 18, 66 }
    half:blob(fang, { color = EDGE, stroke = 3.4 })
    half:blob(fang, { linear = { 22, 50, 24, 66 }, colors = { "#cbbfae", "#ffffff" } })
    half:stroke(bow(39, 34.5 - side * 1.5, 52, 43.5 - side * 1.5, 0.2), { 0, 4, 0 }, EDGE)
  end
  pen:stroke(lip, { 3, 5, 4, 5, 3 }, EDGE)
end

---@param pen Pen
local function paint_nose(pen)
  local nose = { 0, 11, 0, 11, 9, 17, 18, 22, 15, 33, 0, 39, -15, 33, -18, 22, -9, 17 }
  pen:glow(2, 38, 26, 13, "#7a4a26", 0.6)
  pen:stroke({ 0, 36, 0, 50 }, { 3, 3.4 }, EDGE)
  pen:blob(nose, { color = EDGE, stroke = 4 })
  pen:blob(nose, { radial = { -4, 18, 26 }, colors = { "#f5a274", "#c8603a", "#7a2e1a" } })
  pen:ellipse(-8, 28, 3.4, 5, { color = EDGE, angle = -35 })
  pen:ellipse(8, 28, 3.4, 5, { color = EDGE, angle = 35 })
  pen:ellipse(-3, 19, 4, 2, { color = "#ffffffb0", angle = -30 })
end

---@param pen Pen
---@param wave fun(lag: number): number the beat as a wave from -1 to 1, that much later
return function(pen, wave)
  local sway = 3 * wave(0.7)
  for side = -1, 1, 2 do
    paint_ear(pen:at(side * 56, -50, 24 - 6 * wave(0.25 + 0.03 * side), side))
  end
  pen:layer({ shadow = 3 }, function(skull)
    for i = -1, 1 do
      local tuft =
        shapes.taper(bow(i * 12, -70, i * 20 + 10, -120 + math.abs(i) * 12 + sway, 0.16), { 22, 15, 0 })
      skull:polygon(tuft, { color = EDGE, stroke = 5 })
      skull:polygon(tuft, shapes.ramp(fur.BROWN, 0.68 - 0.08 * i))
    end
    for side = -1, 1, 2 do
      for i = 0, 3 do
        local curve = bow(76 - 5 * i, 4 + 14 * i, 130 - 2.6 * i * i, 8 + 19 * i + sway, -0.13)
        local tuft, cheek = shapes.taper(curve, { 30, 24, 14, 0 }), skull:at(0, 0, 0, side)
        cheek:polygon(tuft, { color = EDGE, stroke = 5 })
        cheek:polygon(tuft, shapes.ramp(fur.BROWN, 0.42 - 0.1 * side - 0.04 * i))
      end
    end
    local coat = { radii = { 104, 82 }, colors = fur.BROWN, crown = { 0, 14 }, length = 26, droop = 0.35 }
    coat.sway, coat.narrow, coat.outline = sway, -0.14, true
    fur.ball(skull, coat)
  end)
  fur.ball(
    pen:at(0, 50),
    { radii = { 54, 33 }, colors = fur.CREAM, crown = { 0, -22 }, length = 15, droop = 0.1, sway = 0 }
  )
  for side = -1, 1, 2 do
    paint_eye(pen:at(side * 47, -8, 0, side), 0.5 + 1.2 * wave(0.1))
  end
  paint_mouth(pen, 2 + 3 * wave(0.45))
  paint_nose(pen)
end
