-- Curves, tapers and colour ramps for the example art. Points are flat lists: { x1, y1, x2, y2, ... }.
local shapes = {}

---@alias Points number[]

---The value at `t` (0 to 1) between `b` and `c` on a Catmull-Rom spline.
---@param a number
---@param b number
---@param c number
---@param d number
---@param t number
---@return number
function shapes.spline(a, b, c, d, t)
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
end

---A smooth curve through the points. A point given twice is a corner.
---@param points Points
---@param closed? boolean
---@return Points
function shapes.smooth(points, closed)
  local count, curve = #points // 2, {}
  local function at(index, axis)
    return points[2 * (closed and index % count or math.max(0, math.min(count - 1, index))) + axis]
  end
  for step = 0, 10 * (closed and count or count - 1) do
    local i, t = step // 10, step % 10 / 10
    local corner = at(i, 1) == at(i + 1, 1) and at(i, 2) == at(i + 1, 2)
    if t == 0 or not corner then
      for axis = 1, 2 do
        curve[#curve + 1] = shapes.spline(at(i - 1, axis), at(i, axis), at(i + 1, axis), at(i + 2, axis), t)
      end
    end
  end
  return curve
end

---A curve between two points that bulges to its left by `bulge` of its length.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param bulge number
---@return Points
function shapes.bow(x1, y1, x2, y2, bulge)
  local curve, dx, dy = {}, x2 - x1, y2 - y1
  for step = 0, 20 do
    local t = step / 20
    local out = 4 * t * (1 - t) * bulge
    curve[2 * step + 1], curve[2 * step + 2] = x1 + dx * t + dy * out, y1 + dy * t - dx * out
  end
  return curve
end

---@param points Points
---@param t number from 0, the first point, to 1, the last
---@return number x
---@return number y
function shapes.along(points, t)
  local place = t * (#points // 2 - 1)
  local i = math.min(math.floor(place), #points // 2 - 2)
  local x1, y1, x2, y2 = table.unpack(points, 2 * i + 1, 2 * i + 4)
  return x1 + (x2 - x1) * (place - i), y1 + (y2 - y1) * (place - i)
end

---@param points Points
---@return Points
function shapes.reversed(points)
  local result = {}
  for i = #points - 1, 1, -2 do
    table.move(points, i, i + 1, #result + 1, result)
  end
  return result
end

---@param ... Points
---@return Points
function shapes.joined(...)
  local result = {}
  for _, points in ipairs { ... } do
    table.move(points, 1, #points, #result + 1, result)
  end
  return result
end

---The outline of a brush stroke along a curve, whose width passes evenly through `widths`.
---@param curve Points
---@param widths number[]
---@return Points
function shapes.taper(curve, widths)
  local left, right, last = {}, {}, #curve - 1
  for i = 1, last, 2 do
    local before, after = math.max(i - 2, 1), math.min(i + 2, last)
    local dx, dy = curve[after] - curve[before], curve[after + 1] - curve[before + 1]
    local place = (i - 1) / (last - 1) * (#widths - 1)
    local k = math.min(math.floor(place), #widths - 2) + 1
    local width = widths[k] + (widths[k + 1] - widths[k]) * (place - k + 1)
    local half = width / 2 / math.max(math.sqrt(dx * dx + dy * dy), 1e-9)
    left[i], left[i + 1] = curve[i] + dy * half, curve[i + 1] - dx * half
    right[i], right[i + 1] = curve[i] - dy * half, curve[i + 1] + dx * half
  end
  return shapes.joined(left, shapes.reversed(right))
end

---The colour at `t` (0 to 1) on an even ramp of 0xRRGGBB colours.
---@param colors integer[]
---@param t number
---@return number[]
function shapes.ramp(colors, t)
  local place = math.max(0, math.min(1, t)) * (#colors - 1)
  local i, color = math.min(math.floor(place), #colors - 2), {}
  for channel = 1, 3 do
    local shift = 24 - 8 * channel
    local from, to = colors[i + 1] >> shift & 255, colors[i + 2] >> shift & 255
    color[channel] = from + (to - from) * (place - i)
  end
  return color
end

return shapes
