-- Clears the lines that are drawn between a sheet's figures or round them. A line is straight, thin and of one colour,
-- has clear ground beside it, and either crosses the whole sheet or is part of a frame round other ink.
local patches = require "atlasrun.stages.sheets.patches"

---@class atlasrun.Line rows of an image; columns are the rows of the image turned
---@field from integer
---@field to integer the row after the last
---@field color integer[]

local dividers = {}

local TRANSPOSED = 4
local SHORTEST = 48 -- pixels; in smaller art a straight line is the art's own
-- As shares of a line's length:
local THICKEST = 1 / 24
local FULL = 0.95 -- what must be inked, and have its colour
local TOUCHED = 0.3 -- the ink beside it, where figures and other lines meet it
local ACROSS = 0.9 -- the least share of the sheet's side that a line without a frame spans
local FRINGE = 2 -- pixels of blur on each side
local TOLERANCE = 56 -- levels by which a line's colour varies
local CRUMB = 16 -- pixels; what is left of the blur where two lines met
local SOLID = 200

---@param image atlasrun.Image
---@param y integer
---@return integer
local function ink_in_row(image, y)
  return y >= 0 and y < image.height and image:crop(0, y, image.width, 1):ink() or 0
end

---@param color integer[]
---@param r integer
---@param g integer
---@param b integer
---@return boolean
local function is_near(color, r, g, b)
  return math.max(math.abs(r - color[1]), math.abs(g - color[2]), math.abs(b - color[3])) <= TOLERANCE
end

---@param image atlasrun.Image
---@param y integer
---@return integer[]? # the median colour of a row, if little of it has another
local function color_of_row(image, y)
  local channels, color, near = { {}, {}, {} }, {}, 0
  for x = 0, image.width - 1 do
    channels[1][x + 1], channels[2][x + 1], channels[3][x + 1] = image:get(x, y)
  end
  for index, values in ipairs(channels) do
    table.sort(values)
    color[index] = values[#values // 2 + 1]
  end
  for x = 0, image.width - 1 do
    near = near + (is_near(color, image:get(x, y)) and 1 or 0)
  end
  return near >= (1 - TOUCHED) * image.width and color or nil
end

---@param image atlasrun.Image one island, cropped to its box
---@return atlasrun.Line[]
local function lines_in(image)
  local lines, inks, length, start = {}, {}, image.width, nil
  if length < SHORTEST then
    return lines
  end
  for y = -FRINGE - 1, image.height + FRINGE do
    inks[y] = ink_in_row(image, y)
  end
  for y = 0, image.height do
    if inks[y] >= FULL * length then
      start = start or y
    elseif start then
      local above, below = inks[start - FRINGE - 1], inks[y + FRINGE]
      local is_thin = y - start <= THICKEST * length + FRINGE and math.max(above, below) <= TOUCHED * length
      local line = { from = start, to = y, color = is_thin and color_of_row(image, (start + y) // 2) }
      for _ = 1, FRINGE do
        line.from = line.from - (inks[line.from - 1] > above + FRINGE and 1 or 0)
        line.to = line.to + (inks[line.to] > below + FRINGE and 1 or 0)
      end
      lines[#lines + 1], start = line.color and line or nil, nil
    end
  end
  return lines
end

---What lies over a line stays, and what the line hides of something that crosses it is filled in.
---@param image atlasrun.Image
---@param line atlasrun.Line
local function erase(image, line)
  local sides = image:crop(0, line.from - 1, image.width, line.to - line.from + 2)
  for x = 0, image.width - 1 do
    local above, below = { sides:get(x, 0) }, { sides:get(x, sides.height - 1) }
    local crosses, touches = math.min(above[4], below[4]) > 0, math.max(above[4], below[4]) >= SOLID
    for y = line.from, line.to - 1 do
      local r, g, b, a = image:get(x, y)
      if not (touches and a >= SOLID and not is_near(line.color, r, g, b)) then
        local nearer = 2 * y < line.from + line.to and above or below
        image:set(x, y, table.unpack(crosses and nearer or { 0, 0, 0, 0 }))
      end
    end
  end
end

---@param sheet atlasrun.Image
---@param patch atlasrun.Patch
---@param image atlasrun.Image the patch alone
---@param rows atlasrun.Line[]
---@param columns atlasrun.Line[]
---@return boolean # whether the lines are the patch's edges, and stand round a figure
local function holds_ink(sheet, patch, image, rows, columns)
  local margin =
    math.max(rows[1].from, columns[1].from, image.height - rows[#rows].to, image.width - columns[#columns].to)
  local x, y = patch.x + columns[1].to, patch.y + rows[1].to
  local width, height = columns[#columns].from - columns[1].to, rows[#rows].from - rows[1].to
  return margin <= FRINGE
    and math.min(width, height) > 0
    and sheet:crop(x, y, width, height):ink() >= width + height
end

---@param sheet atlasrun.Image
---@param patch atlasrun.Patch
---@return atlasrun.Image? # the patch without its lines, if it has any
---@return integer? # how many it had
local function without_lines(sheet, patch)
  local image = patches.picture({ patch }, patch)
  local turned = image:turned(TRANSPOSED)
  local rows, columns = lines_in(image), lines_in(turned)
  local is_frame = rows[2] and columns[2] and holds_ink(sheet, patch, image, rows, columns)
  local spans = rows[1] and patch.width >= ACROSS * sheet.width
    or columns[1] and patch.height >= ACROSS * sheet.height
  if not (is_frame or spans) then
    return nil
  end
  for _, line in ipairs(columns) do
    erase(turned, line)
  end
  image = turned:turned(TRANSPOSED)
  for _, line in ipairs(rows) do
    erase(image, line)
  end
  local whole = {}
  for _, part in ipairs(patches.of(image, true) or {}) do
    whole[#whole + 1] = not part.faint and part.ink > CRUMB and part or nil
  end
  return patches.picture(whole, { x = 0, y = 0, width = image.width, height = image.height }),
    #rows + #columns
end

---@param sheet atlasrun.Image
---@return atlasrun.Image # the same one, if it has no lines
---@return integer # how many were cleared
function dividers.clear(sheet)
  local list = sheet:ink() < sheet.width * sheet.height and patches.of_figures(sheet) or {}
  local kept, remains, count = {}, {}, 0
  for _, patch in ipairs(list) do
    local image, lines = nil, nil
    if math.max(patch.width, patch.height) >= SHORTEST then
      image, lines = without_lines(sheet, patch)
    end
    kept[#kept + 1], remains[patch], count = not image and patch or nil, image, count + (lines or 0)
  end
  if count == 0 then
    return sheet, 0
  end
  local cleared = patches.picture(kept, { x = 0, y = 0, width = sheet.width, height = sheet.height })
  for _, patch in ipairs(list) do
    if remains[patch] then
      cleared:composite(remains[patch], patch.x, patch.y)
    end
  end
  if 2 * cleared:ink() < sheet:ink() - cleared:ink() then
    return sheet, 0 -- the lines are most of the ink, so they are the art
  end
  return cleared, count
end

return dividers
