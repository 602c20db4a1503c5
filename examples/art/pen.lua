-- Paints a part of a figure in the part's own coordinates, wherever the pose has put it.
local atlas = require "atlasrun"
local shapes = require "shapes"

---@class Pen
---@field image atlasrun.Image
---@field x number
---@field y number
---@field angle number degrees, clockwise
---@field side number -1 if mirrored
local Pen = {}
Pen.__index = Pen

---@param image atlasrun.Image
---@return Pen
function Pen.on(image)
  return setmetatable({ image = image, x = 0, y = 0, angle = 0, side = 1 }, Pen)
end

---A pen whose origin is at (x, y) of this one, mirrored if `side` is -1, and then turned.
---@param x number
---@param y number
---@param angle? number
---@param side? number
---@return Pen
function Pen:at(x, y, angle, side)
  local pen = Pen.on(self.image)
  pen.x, pen.y = table.unpack(self:place { x, y })
  pen.side = self.side * (side or 1)
  pen.angle = self.angle + (angle or 0) * pen.side
  return pen
end

---@param points Points
---@return Points
function Pen:place(points)
  local cos, sin, placed = math.cos(math.rad(self.angle)), math.sin(math.rad(self.angle)), {}
  for i = 1, #points - 1, 2 do
    local x, y = points[i] * self.side, points[i + 1]
    placed[i], placed[i + 1] = self.x + x * cos - y * sin, self.y + x * sin + y * cos
  end
  return placed
end

---@param style atlasrun.Paint
---@return atlasrun.Style
function Pen:style(style)
  if type(style) == "string" or style[1] then
    return { color = style }
  end
  local placed = {}
  for name, value in pairs(style) do
    placed[name] = value
  end
  placed.linear = style.linear and self:place(style.linear)
  placed.radial = style.radial
    and shapes.joined(self:place { style.radial[1], style.radial[2] }, { table.unpack(style.radial, 3) })
  return placed
end

---@param points Points
---@param style atlasrun.Paint
function Pen:polygon(points, style)
  self.image:polygon(self:place(points), self:style(style))
end

---A smooth closed shape through the points.
---@param points Points
---@param style atlasrun.Paint
function Pen:blob(points, style)
  self:polygon(shapes.smooth(points, true), style)
end

---A brush stroke along a curve.
---@param curve Points
---@param widths number[]
---@param style atlasrun.Paint
function Pen:stroke(curve, widths, style)
  self:polygon(shapes.taper(curve, widths), style)
end

---@param x number
---@param y number
---@param x_radius number
---@param y_radius number
---@param style atlasrun.Paint
function Pen:ellipse(x, y, x_radius, y_radius, style)
  local centre, placed = self:place { x, y }, self:style(style)
  placed.angle = self.angle + (placed.angle or 0) * self.side
  self.image:ellipse(centre[1], centre[2], x_radius, y_radius, placed)
end

---A soft spot of light or shade on what is already there.
---@param x number
---@param y number
---@param x_radius number
---@param y_radius number
---@param color string "#rrggbb"
---@param opacity number
function Pen:glow(x, y, x_radius, y_radius, color, opacity)
  self:ellipse(x, y, x_radius + 8, y_radius + 8, {
    radial = { x, y, x_radius, y_radius },
    colors = { color, color .. "c0", color .. "40", color .. "00" },
    opacity = opacity,
    blend = "atop",
  })
end

---Paints on a clear layer, and lays that on the image. `shadow` is how far down it shades what is there.
---@param options { blur?: number, blend?: atlasrun.Blend, opacity?: number, shadow?: integer }
---@param paint fun(pen: Pen)
function Pen:layer(options, paint)
  local pen, width, height = self:at(0, 0), self.image.width, self.image.height
  pen.image = atlas.image(width, height)
  paint(pen)
  if options.shadow then
    local shadow = pen.image:copy():rectangle(0, 0, width, height, { color = "#140a08", blend = "atop" })
    self.image:composite(
      shadow:blur(options.shadow * 1.5),
      0,
      options.shadow,
      { blend = "atop", opacity = 0.65 }
    )
  end
  self.image:composite(
    pen.image:blur(options.blur or 0),
    0,
    0,
    { blend = options.blend, opacity = options.opacity }
  )
end

return Pen
