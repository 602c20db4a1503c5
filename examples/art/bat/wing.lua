-- One wing, from the shoulder outwards: an arm, four fingers, and the skin stretched between them.
local shapes = require "shapes"

local bow, along, joined = shapes.bow, shapes.along, shapes.joined

local SKIN = { 0x0a2436, 0x0f4558, 0x17737c, 0x2ba69b, 0x7fe0bc }
local EDGE, BONE_EDGE = "#08202e", "#24130e"

-- Poses, evenly spread over the beat. Each has the angles of the upper arm, the forearm and the four fingers
-- (degrees above level), then how much the fingers curl and how long they look.
local POSES = {
  { 29, 64, 38, 10, -22, -59, 0.11, 0.87 },
  { 13, 53, 29, -2, -35, -73, 0.035, 0.98 },
  { -14, 24, -4, -32, -62, -97, 0.02, 1 },
  { -32, -8, -46, -66, -89, -119, 0.09, 0.9 },
  { -20, 28, -48, -65, -83, -106, 0.17, 0.82 },
  { 16, 64, -4, -27, -52, -80, 0.18, 0.82 },
}
local FINGERS = { 335, 310, 258, 205 }

---@param beat number
---@return number[]
local function pose_at(beat)
  local place, pose = beat % 1 * #POSES, {}
  local function key(offset, field)
    return POSES[(math.floor(place) + offset) % #POSES + 1][field]
  end
  for field = 1, #POSES[1] do
    pose[field] = shapes.spline(key(-1, field), key(0, field), key(1, field), key(2, field), place % 1)
  end
  return pose
end

---@param x number
---@param y number
---@param degrees number
---@param length number
---@param bulge number
---@return Points
local function bone(x, y, degrees, length, bulge)
  return bow(x, y, x + length * math.cos(math.rad(degrees)), y - length * math.sin(math.rad(degrees)), bulge)
end

---@class Skeleton
---@field upper Points
---@field fore Points
---@field ribs Points[] from the wrist: the fingers, then a line to the ankle
---@field hems Points[] the scallop from each rib's tip to the next one's
---@field thumb number its angle

---@param beat number
---@return Skeleton
local function skeleton_at(beat)
  local pose, ribs, hems = pose_at(beat), {}, {}
  local upper = bone(0, 0, pose[1], 84, -0.04)
  local fore = bone(upper[#upper - 1], upper[#upper], pose[2], 148, -0.05)
  local x, y = along(fore, 1)
  for i, length in ipairs(FINGERS) do
    ribs[i] = bone(x, y, pose[2 + i], length * pose[8], pose[7] * (1.15 - 0.15 * i) + 0.03)
  end
  ribs[#ribs + 1] = bow(x, y, -14, 152, 0)
  for i = 1, #FINGERS do
    local x1, y1 = along(ribs[i], 1)
    local x2, y2 = along(ribs[i + 1], 1)
    hems[i] = bow(x1, y1, x2, y2, -0.21 - 0.035 * math.sin(2 * math.pi * beat - i))
  end
  return { upper = upper, fore = fore, ribs = ribs, hems = hems, thumb = pose[2] * 0.6 + 62 }
end

---A point of the skin between two ribs.
---@param wing Skeleton
---@param panel integer
---@param across number from one rib, 0, to the next, 1
---@param out number from the wrist, 0, to the hem, 1
---@return Points
local function on_panel(wing, panel, across, out)
  local function between(t)
    local x1, y1 = along(wing.ribs[panel], t)
    local x2, y2 = along(wing.ribs[panel + 1], t)
    return x1 + (x2 - x1) * across, y1 + (y2 - y1) * across
  end
  local x, y = between(out)
  local chord_x, chord_y = between(1)
  local hem_x, hem_y = along(wing.hems[panel], across)
  return { x + (hem_x - chord_x) * out, y + (hem_y - chord_y) * out }
end

---@param wing Skeleton
---@param panel integer
---@param path number[] pairs of `across` and `out`
---@return Points
local function panel_curve(wing, panel, path)
  local points = {}
  for i = 1, #path, 2 do
    points = joined(points, on_panel(wing, panel, path[i], path[i + 1]))
  end
  return shapes.smooth(points)
end

---@param pen Pen
---@param wing Skeleton
---@param light number
local function paint_skin(pen, wing, light)
  local x, y = along(wing.fore, 1)
  local front = bow(-10, -26, x, y, -0.1)
  local outline = joined(front, wing.ribs[1], joined(table.unpack(wing.hems)), { -30, 60 })
  local colors =
    { shapes.ramp(SKIN, 0.15 + light), shapes.ramp(SKIN, 0.45 + light), shapes.ramp(SKIN, 0.68 + light) }
  pen:polygon(outline, { radial = { x, y, 290 }, colors = colors })
  pen:layer({ blur = 15, blend = "atop" }, function(soft)
    for panel = 1, #wing.hems do
      local lit = panel_curve(wing, panel, { 0.62, 0.15, 0.62, 0.6, 0.6, 1.05 })
      soft:stroke(lit, { 2, 26, 58 }, { color = shapes.ramp(SKIN, 0.9 + light), opacity = 0.6 })
      soft:stroke(panel_curve(wing, panel, { 0.1, 0, 0.1, 0.5, 0.06, 1 }), { 22, 34, 12 }, "#061a2cc8")
    end
    soft:stroke(joined(wing.upper, wing.fore), { 80, 54, 30 }, "#061a2cb0")
  end)
  pen:glow(-10, 90, 120, 150, "#061a2c", 0.75)
  for _, hem in ipairs(wing.hems) do
    pen:stroke(hem, { 6, 15, 17, 15, 6 }, { color = "#9af0cc", opacity = 0.45, blend = "atop" })
  end
  pen:polygon(outline, { color = EDGE, stroke = 4.5 })
end

---@param pen Pen
---@param wing Skeleton
local function paint_veins(pen, wing)
  local vein = { color = EDGE, opacity = 0.34, blend = "atop" }
  for panel = 1, #wing.hems do
    local trunk = { 0.5, 0.12, 0.46, 0.35, 0.54, 0.55, 0.47, 0.75, 0.52, 0.95 }
    pen:stroke(panel_curve(wing, panel, trunk), { 2.8, 2, 0.4 }, vein)
    for branch = 1, 5 do
      local out, way = 0.24 + 0.1 * branch + 0.03 * math.sin(panel * 5 + branch * 3), (-1) ^ (branch + panel)
      local path =
        { 0.5, out, 0.5 + 0.16 * way, out + 0.07, 0.5 + 0.24 * way, out + 0.14, 0.5 + 0.36 * way, out + 0.2 }
      pen:stroke(panel_curve(wing, panel, path), { 1.9, 0.3 }, vein)
    end
  end
end

---Paints bones as one lit, outlined shape.
---@param pen Pen
---@param bones { [1]: Points, [2]: number[] }[] each a curve and its widths
local function paint_bones(pen, bones)
  for _, part in ipairs(bones) do
    pen:polygon(shapes.taper(part[1], part[2]), { color = BONE_EDGE, stroke = 5 })
  end
  for _, coat in ipairs { { "#6b3a20", 1, 0 }, { "#a5632f", 0.66, -1 }, { "#e3a662", 0.24, -2 } } do
    for _, part in ipairs(bones) do
      local widths = {}
      for i, width in ipairs(part[2]) do
        widths[i] = width * coat[2]
      end
      pen:at(0, coat[3] * part[2][2] / 8):stroke(part[1], widths, coat[1])
    end
  end
end

---@param pen Pen
---@param wing Skeleton
local function paint_arm(pen, wing)
  local x, y = along(wing.fore, 1)
  local thumb = bone(x, y, wing.thumb, 26, 0.1)
  local claw = pen:at(thumb[#thumb - 1], thumb[#thumb], -wing.thumb)
  local hook = shapes.taper(bow(-3, 0, 22, -11, -0.2), { 10, 7, 0 })
  claw:polygon(hook, { color = BONE_EDGE, stroke = 4 })
  claw:polygon(hook, "#fbefd5")
  local arm = shapes.smooth(
    joined(
      { 0, 0 },
      { along(wing.upper, 0.6) },
      { along(wing.upper, 0.95) },
      { along(wing.fore, 0.2) },
      { along(wing.fore, 0.6) },
      { x, y }
    )
  )
  local bones = { { arm, { 38, 25, 23, 18, 14, 21 } }, { thumb, { 20, 11, 9 } } }
  for i = 1, #FINGERS do
    local size = i == 1 and 1.35 or 1
    local widths = { 10, 7, 6, 5.5, 8.5, 5, 4.5, 6, 3.5, 2.5, 0.5 }
    for k, width in ipairs(widths) do
      widths[k] = width * size
    end
    bones[#bones + 1] = { wing.ribs[i], widths }
  end
  paint_bones(pen, bones)
  pen:glow(x, y, 20, 20, "#8a4f28", 0.9)
  pen:glow(x - 1, y - 4, 10, 8, "#f0bb78", 0.9)
end

---@param pen Pen at the shoulder
---@param beat number
---@param light number added to the skin's brightness
return function(pen, beat, light)
  local wing = skeleton_at(beat)
  pen:layer({}, function(skin)
    paint_skin(skin, wing, light + 0.06 * math.sin(2 * math.pi * beat))
    paint_veins(skin, wing)
    paint_arm(skin, wing)
  end)
end
