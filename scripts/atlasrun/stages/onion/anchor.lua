-- Where frames lie as they are drawn: with their pivots on one point, the anchor.
local atlas = require "atlasrun.api"

---@class atlasrun.Point
---@field x integer
---@field y integer

---@alias atlasrun.Corners table<atlasrun.Frame, atlasrun.Point> each cell's top-left corner, from the anchor

local anchor = {}

---On the nearest whole pixel, as a player without smoothing draws it.
---@param frame atlasrun.Frame
---@return atlasrun.Point
function anchor.corner(frame)
  return { x = math.floor(0.5 - frame.pivot[1]), y = math.floor(0.5 - frame.pivot[2]) }
end

---@param frames atlasrun.Frame[]
---@return atlasrun.Corners
function anchor.corners(frames)
  local corners = {}
  for _, frame in ipairs(frames) do
    corners[frame] = anchor.corner(frame)
  end
  return corners
end

---The bottom centre of the ink as it is drawn, from the anchor; nil for an empty frame.
---@param frame atlasrun.Frame
---@return atlasrun.Point?
function anchor.spot(frame)
  local x, y, width, height = frame.image:ink_box()
  local corner = anchor.corner(frame)
  return x and { x = corner.x + x + width // 2, y = corner.y + y + height } or nil
end

---From one frame's spot to another's, as they are drawn.
---@param from atlasrun.Frame
---@param to atlasrun.Frame
---@return atlasrun.Point?
function anchor.stride(from, to)
  local start, finish = anchor.spot(from), anchor.spot(to)
  return start and finish and { x = finish.x - start.x, y = finish.y - start.y }
end

---The box round the frames' cells, or round their ink, from the anchor; nil if there is no ink.
---@param frames atlasrun.Frame[]
---@param corners atlasrun.Corners
---@param ink_only boolean?
---@return atlasrun.Rect?
function anchor.bounds(frames, corners, ink_only)
  local left, top, right, bottom = math.maxinteger, math.maxinteger, math.mininteger, math.mininteger
  for _, frame in ipairs(frames) do
    local box = ink_only and { frame.image:ink_box() } or { 0, 0, frame.image.width, frame.image.height }
    if box[1] then
      local x, y = corners[frame].x + box[1], corners[frame].y + box[2]
      left, top = math.min(left, x), math.min(top, y)
      right, bottom = math.max(right, x + box[3]), math.max(bottom, y + box[4])
    end
  end
  return left < right and { x = left, y = top, width = right - left, height = bottom - top } or nil
end

---Puts frames on one cell with one pivot, each where `corners` has it.
---@param frames atlasrun.Frame[]
---@param corners atlasrun.Corners
---@param on_ink boolean? the cell is the box round the ink, and the pivot is on a whole pixel
function anchor.unite(frames, corners, on_ink)
  local cell = anchor.bounds(frames, corners, on_ink) or assert(anchor.bounds(frames, corners))
  if math.max(cell.width, cell.height) > atlas.limits.side then
    atlas.fail(
      "one cell for %s and the frames with it would be %dx%d, over the limit of %d a side; "
        .. "check their pivots, or give a `window`",
      frames[1].name,
      cell.width,
      cell.height,
      atlas.limits.side
    )
  end
  local first, x, y = anchor.corner(frames[1]), table.unpack(frames[1].pivot)
  x, y = on_ink and 0 or x + first.x, on_ink and 0 or y + first.y -- the first pivot's fraction is kept
  for _, frame in ipairs(frames) do
    local image, left, top = frame.image, cell.x - corners[frame].x, cell.y - corners[frame].y
    if left ~= 0 or top ~= 0 or cell.width ~= image.width or cell.height ~= image.height then
      frame:crop(left, top, cell.width, cell.height)
    end
    frame.pivot = { x - cell.x, y - cell.y }
  end
end

return anchor
