-- Places in a cell that are only looked at, and so are neither rounded nor cut off when they move.

---@class atlasrun.Area a part of a cell, which may reach beyond it. A mirrored one has a negative side
---@field x number
---@field y number
---@field width number
---@field height number

---@class atlasrun.SourcePicture: atlasrun.Area where it lies in the cell
---@field file atlasrun.File a small lossy WebP, with the name that the source gave the frame

local areas = {}

---@param area atlasrun.Area
---@param move atlasrun.Move
---@return atlasrun.Area
local function moved_area(area, move)
  return {
    x = area.x * move.scale_x + move.x,
    y = area.y * move.scale_y + move.y,
    width = area.width * move.scale_x,
    height = area.height * move.scale_y,
  }
end

---@param picture atlasrun.SourcePicture
---@param move atlasrun.Move
---@return atlasrun.SourcePicture
function areas.moved_picture(picture, move)
  local moved = moved_area(picture, move) --[[@as atlasrun.SourcePicture]]
  moved.file = picture.file
  return moved
end

---@param list atlasrun.Area[]
---@param move atlasrun.Move
---@return atlasrun.Area[]? # those whose middles are still in the cell
function areas.moved_list(list, move)
  local kept = {}
  for _, area in ipairs(list) do
    local moved = moved_area(area, move)
    local x, y = moved.x + moved.width / 2, moved.y + moved.height / 2
    kept[#kept + 1] = x >= 0 and y >= 0 and x < move.to.width and y < move.to.height and moved or nil
  end
  return kept[1] and kept
end

return areas
