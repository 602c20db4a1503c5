-- A ball of fur: locks laid from the rim inwards, each shaded by where it lies on the ball.
local shapes = require "shapes"

local fur = {
  BROWN = { 0x2a150f, 0x552b18, 0x8a4a22, 0xbd7433, 0xe6a655, 0xf9d590 },
  CREAM = { 0x7a4a26, 0xbb8a52, 0xe6c38a, 0xfbe8bd, 0xfffaea },
  EDGE = "#24130e",
}

---@class Coat
---@field radii number[]
---@field colors integer[]
---@field crown number[] the point that the locks grow away from
---@field length number of a lock
---@field droop number how much they hang
---@field sway number how far the air has moved their tips down
---@field narrow? number how much narrower the ball is at the bottom
---@field outline? boolean

---@param coat Coat
---@param u number
---@param v number (u, v) lies in the unit disc
---@return Points curve
---@return number brightness
local function lock_at(coat, u, v)
  local x, y = u * coat.radii[1] * (1 - (coat.narrow or 0) * v), v * coat.radii[2]
  local dx, dy = x - coat.crown[1], y - coat.crown[2]
  local angle = math.atan(dy + coat.droop * math.sqrt(dx * dx + dy * dy), dx) + (math.random() - 0.5) * 0.4
  local length = coat.length * (0.7 + 0.6 * math.random())
  local cos, sin = math.cos(angle) * length, math.sin(angle) * length
  local curve =
    shapes.bow(x - cos * 0.45, y - sin * 0.45, x + cos * 0.55, y + sin * 0.55 + coat.sway, 0.11 * u)
  local facing = math.sqrt(math.max(0, 1 - u * u - v * v))
  return curve, 0.27 - 0.15 * u - 0.2 * v + 0.38 * facing + (math.random() - 0.5) * 0.09
end

---@param pen Pen at the ball's centre
---@param coat Coat
function fur.ball(pen, coat)
  -- The same seed in every frame keeps each lock in its place.
  math.randomseed(coat.radii[1], coat.radii[2])
  local count, locks = math.floor(coat.radii[1] * coat.radii[2] * 70 / coat.length ^ 2), {}
  for i = 1, count do
    local out, angle = math.sqrt(1 - i / count), i * 2.39996
    local curve, brightness = lock_at(coat, out * math.cos(angle), out * math.sin(angle))
    local width = coat.length * 0.34
    locks[i] = { curve, shapes.taper(curve, { width * 0.5, width, width * 0.7, 0 }), brightness }
    if coat.outline and out > 0.7 then
      pen:polygon(locks[i][2], { color = fur.EDGE, stroke = 5 })
    end
  end
  pen:ellipse(0, 0, coat.radii[1] * 0.85, coat.radii[2] * 0.9, shapes.ramp(coat.colors, 0.45))
  for _, lock in ipairs(locks) do
    local curve, outline, brightness = table.unpack(lock)
    local root, tip = shapes.ramp(coat.colors, brightness - 0.05), shapes.ramp(coat.colors, brightness + 0.09)
    pen:polygon(outline, { linear = { curve[1], curve[2], shapes.along(curve, 1) }, colors = { root, tip } })
    pen:stroke(
      curve,
      { 0, 0.4, 1.3, 0 },
      { color = shapes.ramp(coat.colors, brightness + 0.24), opacity = 0.5 }
    )
  end
end

return fur
