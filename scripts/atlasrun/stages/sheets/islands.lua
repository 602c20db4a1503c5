-- Cuts a sheet into the figures on it, wherever they lie.
local atlas = require "atlasrun.api"
local figures = require "atlasrun.stages.sheets.figures"
local patches = require "atlasrun.stages.sheets.patches"

local islands = {}

local LEAST_GROUND = 0.01

---What places a figure in the reading order: its body without the sparks, unless it is all sparks.
---@param figure atlasrun.Cluster
---@return atlasrun.Rect
local function body_of(figure)
  return 2 * figure.core.ink > figure.ink and figure.core or figure
end

---@param list atlasrun.Cluster[]
---@param start "x"|"y"
---@param length "width"|"height"
local function sort_by_middle(list, start, length)
  table.sort(list, function(first, second)
    local a, b = body_of(first), body_of(second)
    local lead = 2 * a[start] + a[length] - 2 * b[start] - b[length]
    return lead < 0 or lead == 0 and first.core.label < second.core.label
  end)
end

---The share of the shorter of two spans that lies within the other.
---@param a number
---@param a_length number
---@param b number
---@param b_length number
---@return number
local function overlap(a, a_length, b, b_length)
  return (math.min(a + a_length, b + b_length) - math.max(a, b)) / math.min(a_length, b_length)
end

---A figure is in a row if it is partly level with the row as a whole, and stands under none of its figures.
---@param row { figures: atlasrun.Cluster[], tops: integer, heights: integer }
---@param box atlasrun.Rect
---@return boolean
local function belongs(row, box)
  local level = overlap(row.tops / #row.figures, row.heights / #row.figures, box.y, box.height)
  for _, figure in ipairs(level < 0.5 and row.figures or {}) do
    local other = body_of(figure)
    if overlap(other.x, other.width, box.x, box.width) > 0.5 then
      return false
    end
  end
  return level > 0
end

---@param list atlasrun.Cluster[]
---@return { figures: atlasrun.Cluster[] }[] # the rows, each from left to right
local function in_reading_order(list)
  local rows = {}
  sort_by_middle(list, "y", "height")
  for _, figure in ipairs(list) do
    local box = body_of(figure)
    if not (rows[1] and belongs(rows[#rows], box)) then
      rows[#rows + 1] = { figures = {}, tops = 0, heights = 0 }
    end
    local row = rows[#rows]
    row.figures[#row.figures + 1], row.tops, row.heights = figure, row.tops + box.y, row.heights + box.height
  end
  for _, row in ipairs(rows) do
    sort_by_middle(row.figures, "x", "width")
  end
  return rows
end

---@param sheet atlasrun.SheetPicture
local function check_ground(sheet)
  local ink, area = sheet.image:ink(), sheet.image.width * sheet.image.height
  if ink == 0 then
    atlas.fail("%s has no ink, so there are no figures to cut out; pass over it with `only`", sheet.name)
  elseif area - ink < LEAST_GROUND * area then
    atlas.fail(
      "%s has no clear ground to tell its figures apart by; put atlas.key {} before this step, or cut it by `cell`",
      sheet.name
    )
  end
end

---@param sheet atlasrun.SheetPicture
---@param options table
---@return atlasrun.Cell[] # each cropped to its figure, and holding no other's ink
function islands.cut(sheet, options)
  check_ground(sheet)
  local found, straits = patches.of(sheet.image)
  if not found then
    return atlas.fail(
      "%s has over %d islands of ink, so its ground is not clean; put atlas.alpha_floor before this step",
      sheet.name,
      patches.MOST
    )
  end
  local list, cells = figures.of(found, straits, options), {}
  if #list < (options.count or 0) then
    atlas.fail(
      "`count` is %d, but only %d could be told apart in %s; if small figures were taken for sparks, "
        .. "give a small `gap`; if figures overlap, cut by `columns` and `rows`",
      options.count,
      #list,
      sheet.name
    )
  end
  for index, row in ipairs(in_reading_order(list)) do
    for _, figure in ipairs(row.figures) do
      cells[#cells + 1] =
        { image = patches.picture(figure.islands, figure), x = figure.x, y = figure.y, row = index }
    end
  end
  return cells
end

return islands
