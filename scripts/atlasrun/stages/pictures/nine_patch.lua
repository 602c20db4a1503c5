-- Android's .9.png: a nine-slice inside a one-pixel frame. Black guides at the top and the left mark what stretches,
-- and those at the bottom and the right mark the room for content.
local atlas = require "atlasrun.api"

---@class atlasrun.NinePatch
---@field slice integer[]
---@field boxes table<string, integer[]>?
---@field several boolean it marks more than one part to stretch along a side

local nine_patch = {}

local BLACK, WHITE, RED = "\0\0\0\255", "\255\255\255\255", "\255\0\0\255"

---One letter for each pixel: "#" for a guide, " " for none, and "?" for any other colour. Red marks optical bounds,
---which no engine here uses.
---@param strip atlasrun.Image
---@return string
local function marks_of(strip)
  return (
    strip:bytes():gsub("....", function(pixel)
      return pixel == BLACK and "#" or (pixel:byte(4) == 0 or pixel == WHITE or pixel == RED) and " " or "?"
    end)
  )
end

---@param marks string with its corners
---@return integer before the longest guide; 0 if there is none
---@return integer after
local function insets_of(marks)
  local before, after, longest = 0, 0, 0
  for from, to in marks:gmatch "()#+()" do
    if to - from > longest then
      before, after, longest = from - 2, #marks - to, to - from
    end
  end
  return before, after
end

---@param image atlasrun.Image
---@param file string for messages
---@return atlasrun.NinePatch? # nil if it has no guides
function nine_patch.read(image, file)
  local width, height = image.width, image.height
  local top, bottom = marks_of(image:crop(0, 0, width, 1)), marks_of(image:crop(0, height - 1, width, 1))
  local left, right = marks_of(image:crop(0, 0, 1, height)), marks_of(image:crop(width - 1, 0, 1, height))
  if
    math.min(width, height) < 3 or not (top:find "^ .* $" and bottom:find "^ .* $" and (top .. left):find "#")
  then
    return nil
  end
  for side, marks in ipairs { top, bottom, left, right } do
    local at = marks:find "?"
    if at then
      local x, y = table.unpack(({ { at, 1 }, { at, height }, { 1, at }, { width, at } })[side])
      local text = "%s: the guide pixel at %d, %d is neither solid black nor clear; correct it, "
        .. 'or take ".9" out of the name if this is no nine-slice'
      atlas.fail(text, atlas.path.show(file), x - 1, y - 1)
    end
  end
  local slice, boxes = {}, nil
  slice[1], slice[3] = insets_of(top)
  slice[2], slice[4] = insets_of(left)
  if (bottom .. right):find "#" then
    local x, after = insets_of(bottom:find "#" and bottom or top)
    local y, below = insets_of(right:find "#" and right or left)
    boxes = { content = { x, y, width - 2 - x - after, height - 2 - y - below } }
  end
  return { slice = slice, boxes = boxes, several = (top:find "# +#" or left:find "# +#") ~= nil }
end

return nine_patch
