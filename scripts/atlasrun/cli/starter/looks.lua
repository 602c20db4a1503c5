-- Guesses from one picture.
local looks = {}

local LARGE, MOST_ROWS, NEARLY_SOLID, THICKEST_HAZE = 400, 256, 200, 16

---Calls `visit` with the bytes of some evenly spread rows, until it returns true.
---@param image atlasrun.Image
---@param visit fun(row: string): boolean?
---@return boolean
local function any_row(image, visit)
  for y = 0, image.height - 1, image.height // MOST_ROWS + 1 do
    if visit(image:crop(0, y, image.width, 1):bytes()) then
      return true
    end
  end
  return false
end

---@param image atlasrun.Image
---@return boolean
function looks.has_alpha(image)
  return any_row(image, function(row)
    for at = 4, #row, 4 do
      if row:byte(at) ~= 255 then
        return true
      end
    end
  end)
end

---Few colours, and no soft edge. A large picture with a full palette is more likely to be a dithered GIF.
---@param image atlasrun.Image
---@return boolean
function looks.is_pixel_art(image)
  local seen, count = {}, 0
  local most = math.max(image.width, image.height) > LARGE and 64 or 256
  return not any_row(image, function(row)
    for pixel in row:gmatch "...." do
      local alpha = pixel:byte(4)
      if alpha ~= 0 and not seen[pixel] then
        seen[pixel], count = true, count + 1
        if alpha ~= 255 or count > most then
          return true
        end
      end
    end
  end)
end

---Whether a keyed picture has a soft edge, as footage does, however few colours a GIF has left it.
---@param image atlasrun.Image
---@return boolean
function looks.is_soft(image)
  local ink, soft = 0, 0
  any_row(image, function(row)
    for at = 4, #row, 4 do
      local alpha = row:byte(at)
      ink, soft = ink + (alpha > 0 and 1 or 0), soft + (alpha > 0 and alpha < NEARLY_SOLID and 1 or 0)
    end
  end)
  return 100 * soft > ink
end

---A haze that is more than faint shows along the picture's edge, where no figure is.
---@param image atlasrun.Image
---@return integer # its highest alpha; 0 if there is none
function looks.haze_at_edge(image)
  local row, hazy, highest = image:crop(0, 0, image.width, 1):bytes(), 0, 0
  for at = 4, #row, 4 do
    local alpha = row:byte(at)
    if alpha > 0 and alpha <= THICKEST_HAZE then
      hazy, highest = hazy + 1, math.max(highest, alpha)
    end
  end
  return 2 * hazy > image.width and highest or 0
end

---@param image atlasrun.Image
---@return integer[] # the ink in each row, from index 1
local function profile(image)
  local inks = {}
  for y = 1, image.height do
    inks[y] = image:crop(0, y - 1, image.width, 1):ink()
  end
  return inks
end

---The runs of inked lines, without those that are mere sparks beside the largest.
---@param inks integer[]
---@param faint number a line with no more ink counts as clear
---@return integer
local function count_bands(inks, faint)
  local sums, largest, count = {}, 0, 0
  for index, ink in ipairs(inks) do
    if ink > faint then
      sums[#sums + 1] = (inks[index - 1] or 0) <= faint and 0 or nil
      sums[#sums] = sums[#sums] + ink
      largest = math.max(largest, sums[#sums])
    end
  end
  for _, sum in ipairs(sums) do
    count = count + (sum * 8 >= largest and 1 or 0)
  end
  return count
end

---Whether equal parts each hold ink, and no figure is cut between two.
---@param inks integer[]
---@param parts integer
---@param faint number
---@return boolean
local function divides(inks, parts, faint)
  local size = #inks // parts
  for start = 0, #inks - size, size do
    local most = 0
    for index = start + 1, start + size do
      most = math.max(most, inks[index])
    end
    if most <= faint or start > 0 and math.min(inks[start], inks[start + 1]) > faint then
      return false
    end
  end
  return true
end

---@param inks integer[]
---@return integer? # how many cells lie along this side; nil if the figures keep to none
local function cells_along(inks)
  local most = 0
  for _, ink in ipairs(inks) do
    most = math.max(most, ink)
  end
  local faint = most / 25
  local bands = count_bands(inks, faint)
  if bands <= 1 then
    return 1
  end
  for parts = math.min(#inks // 4, 2 * bands), bands, -1 do
    if #inks % parts == 0 and divides(inks, parts, faint) then
      return parts
    end
  end
end

---The grid of a sheet whose ground is clear: 1 by 1 for a single figure, and nothing for figures off any grid.
---@param image atlasrun.Image
---@return integer? columns
---@return integer? rows
function looks.grid(image)
  local columns, rows = cells_along(profile(image:turned(4))), cells_along(profile(image))
  return rows and columns, columns and rows
end

return looks
