-- A turned sprite gets pinholes where one piece's corner lies on another's side, as a rasteriser rounds the two
-- differently. A fan of triangles round each piece, with a vertex at each such corner, has none.
local outlines = {}

---@param map atlasrun.Map
---@param frame table of the map
---@return integer[][] stops for each draw, how far its vertices lie along its sides: clockwise, from 0 to the whole way round
---@return boolean needed whether any is no corner of its own
function outlines.of(map, frame)
  local rects, corners, stops, needed = {}, {}, {}, false
  local function key(x, y)
    return y << 32 | x
  end
  for index, draw in ipairs(frame.draws) do
    local piece, transposed = map.pieces[draw[1] + 1], (draw[4] or 0) >= 4
    local x, y, width, height = draw[2], draw[3], piece[transposed and 5 or 4], piece[transposed and 4 or 5]
    rects[index] = { x, y, width, height }
    for corner = 0, 3 do
      corners[key(x + corner % 2 * width, y + corner // 2 * height)] = true
    end
  end
  for index, rect in ipairs(rects) do
    local x, y, width, height = table.unpack(rect)
    local found, way = { 0 }, 0
    for _, side in ipairs { { 1, 0, width }, { 0, 1, height }, { -1, 0, width }, { 0, -1, height } } do
      for _ = 1, side[3] do
        x, y, way = x + side[1], y + side[2], way + 1
        found[#found + 1] = corners[key(x, y)] and way or nil
      end
    end
    stops[index], needed = found, needed or #found > 5
  end
  return stops, needed
end

return outlines
