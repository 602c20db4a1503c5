-- What `align` and `pin` did to each frame, so that later steps neither undo it nor call it drift.
local anchor = require "atlasrun.stages.onion.anchor"

---@class atlasrun.Steadying
---@field unrelated boolean? the user has been told that it has nothing in common with the frame before it
---@field window integer? the one that `align` searched
---@field standing { ink: integer, spot: atlasrun.Point }? as it was when `align` stood it on the ground
---@field follows { first: atlasrun.Frame, shift: atlasrun.Point }? the drift from its neighbour that `align` left, to follow a key frame
---@field pin { body: atlasrun.Frame, stride: atlasrun.Point?, ink: integer }?

local marks = {}

local BLUR = 1 / 4 -- by this share, the soft rim that resizing adds may mislead a factor that is judged by the ink

---@param frame atlasrun.Frame
---@return atlasrun.Steadying
function marks.of(frame)
  frame.steadying = frame.steadying or {}
  return frame.steadying
end

---@param frame atlasrun.Frame
---@param window integer?
---@param in_world boolean
function marks.align(frame, window, in_world)
  local mark, spot = marks.of(frame), in_world and anchor.spot(frame)
  mark.window, mark.standing = window, spot and { ink = frame.image:ink(), spot = spot } or nil
end

---@param overlay atlasrun.Frame
---@param body atlasrun.Frame
function marks.pin(overlay, body)
  marks.of(overlay).pin = { body = body, stride = anchor.stride(body, overlay), ink = overlay.image:ink() }
end

---@param pair atlasrun.Pair
---@param shift atlasrun.Point what is left of its drift
function marks.follow(pair, shift)
  marks.of(pair.second).follows = { first = pair.first, shift = shift }
end

---@param pair atlasrun.Pair
---@return boolean? # whether it drifts just as `align` left it
function marks.follows_key(pair)
  local mark = marks.of(pair.second).follows
  return mark and mark.first == pair.first and mark.shift.x == pair.shift.x and mark.shift.y == pair.shift.y
end

---The body that a frame is pinned to, unless it has been moved off it since. One that has been resized or
---redrawn cannot be held to its old place, and is trusted.
---@param overlay atlasrun.Frame
---@return atlasrun.Frame?
function marks.body(overlay)
  local pin = marks.of(overlay).pin
  if not pin then
    return nil
  end
  local now, before = anchor.stride(pin.body, overlay), pin.stride
  local moved = now and before and (now.x ~= before.x or now.y ~= before.y)
  return not (moved and overlay.image:ink() == pin.ink) and pin.body or nil
end

---Whether two frames stand as `align` stood them; or, if it did not, with their ink on one spot. Resizing rounds
---each one's outline its own way, by a source pixel or so.
---@param a atlasrun.Frame
---@param b atlasrun.Frame
---@return boolean
function marks.stand_together(a, b)
  local stride, ink, first, second =
    anchor.stride(a, b), b.image:ink(), marks.of(a).standing, marks.of(b).standing
  if not (stride and first and second) then
    return stride ~= nil and stride.x == 0 and stride.y == 0
  end
  local x, y, factor = second.spot.x - first.spot.x, second.spot.y - first.spot.y, math.sqrt(ink / second.ink)
  local slack = ink == second.ink and 0 or 2 + factor + BLUR * factor * math.max(math.abs(x), math.abs(y))
  return math.max(math.abs(stride.x - factor * x), math.abs(stride.y - factor * y)) <= slack
end

return marks
