-- The example bat, at any moment of its wingbeat.
local Pen = require "pen"
local fur = require "bat.fur"
local paint_head = require "bat.head"
local paint_wing = require "bat.wing"
local shapes = require "shapes"

---@param pen Pen at the hip, with the foot straight down
local function paint_leg(pen)
  local leg = shapes.taper(shapes.bow(0, -10, 0, 52, 0.1), { 30, 18, 12, 16 })
  for toe = -1, 1 do
    local claw =
      shapes.taper(shapes.bow(toe * 4, 48, toe * 12 - 3, 78 - 4 * math.abs(toe), 0.18), { 9, 8, 6, 0 })
    pen:polygon(claw, { color = fur.EDGE, stroke = 4.5 })
    pen:polygon(claw, { linear = { 0, 62, 0, 66 }, colors = { "#a5632f", "#fbefd5" } })
  end
  pen:polygon(leg, { color = fur.EDGE, stroke = 5, blend = "under" })
  pen:polygon(leg, { linear = { 0, 10, 0, 56 }, colors = { "#3e2013", "#a5632f" } })
end

---The skin between the legs, and the tail in it.
---@param pen Pen
---@param tip number
local function paint_tail(pen, tip)
  local skin = shapes.joined(
    { -36, 80, 36, 80 },
    shapes.bow(48, 130, 0, tip, -0.18),
    shapes.bow(0, tip, -48, 130, -0.18)
  )
  pen:polygon(skin, { linear = { 0, 100, 0, tip }, colors = { "#0a2436", "#1f8c88" } })
  pen:polygon(skin, { color = "#08202e", stroke = 4.5 })
  pen:stroke(shapes.bow(0, 90, 0, tip + 6, 0), { 12, 7, 2 }, fur.EDGE)
  pen:stroke(shapes.bow(0, 90, 0, tip, 0), { 7, 3, 0 }, "#a5632f")
end

---@param image atlasrun.Image 1280x720
---@param beat number from 0 to 1, starting with the wings up
return function(image, beat)
  local function wave(lag)
    return math.cos(2 * math.pi * (beat - lag))
  end
  -- The downstroke lifts the body, and the head, ears and legs follow late.
  local body = Pen.on(image):at(640 + 3 * wave(0.3), 425 + 24 * wave(0.06), -3 + 1.2 * wave(0.2))
  local sway = 4 * wave(0.65)
  paint_wing(body:at(-52, -44, 0, -1), beat - 0.012, 0.04)
  paint_wing(body:at(52, -44), beat, -0.02)
  paint_tail(body, 172 - 6 * wave(0.25))
  for side = -1, 1, 2 do
    body:layer({}, function(pen)
      paint_leg(pen:at(side * 36, 84, -16 - 7 * wave(0.22 + 0.04 * side), side))
    end)
  end
  body:layer({ shadow = 5 }, function(pen)
    for side = -1, 1, 2 do
      local shoulder =
        { radii = { 30, 27 }, colors = fur.BROWN, crown = { -60 * side, -30 }, length = 26, droop = 0.2 }
      shoulder.sway, shoulder.outline = sway, true
      fur.ball(pen:at(side * 60, -38 - 6 * wave(0)), shoulder)
    end
    local coat = { radii = { 78, 96 }, colors = fur.BROWN, crown = { 0, -90 }, length = 30, droop = 0.5 }
    coat.sway, coat.narrow, coat.outline = sway, 0.04, true
    fur.ball(pen:at(0, 8), coat)
    coat = { radii = { 46, 64 }, colors = fur.CREAM, crown = { 0, -80 }, length = 26, droop = 0.6 }
    coat.sway, coat.narrow = sway, 0.25
    fur.ball(pen:at(0, 14), coat)
    pen:glow(14, 112, 100, 56, "#2a150f", 0.5)
  end)
  body:layer({ shadow = 12 }, function(pen)
    paint_head(pen:at(0, -116 - 6 * wave(0) + 3 * wave(0.25), -2 + 1.5 * wave(0.35)), wave)
  end)
end
