-- Cuts a sheet into the figures on it, wherever they lie.
local atlas = require "atlasrun.api"
local figures = require "atlasrun.stages.sheets.figures"

local islands = {}

local SHORE = 48 -- ink no more opaque than this, such as a key's haze or a glow's fringe, joins no two figures
local LEAST_GROUND, MOST_ISLANDS = 0.01, 200000

---What places a figure in the reading order: its body without the sparks, unless it is all sparks.
---@param figure atlasrun.Figure
---@return atlasrun.Rect
local function body_of(figure)
  return 2 * figure.core.ink > figure.ink and figure.core or figure
end

---@param list atlasrun.Figure[]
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
---@param row { figures: atlasrun.Figure[], tops: integer, heights: integer }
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

---@param list atlasrun.Figure[]
---@return atlasrun.Figure[] # row by row, each from left to right
local function in_reading_order(list)
  local rows, ordered = {}, {}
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
    table.move(row.figures, 1, #row.figures, #ordered + 1, ordered)
  end
  return ordered
end

---@param sheet atlasrun.Frame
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

---@param sheet atlasrun.Frame
---@param options table
---@return atlasrun.Cell[] # each cropped to its figure, and holding no other's ink
function islands.cut(sheet, options)
  check_ground(sheet)
  local labels, found, straits = atlas.kernels.shape.find_islands(sheet.image, SHORE, MOST_ISLANDS)
  if not labels then
    atlas.fail(
      "%s has over %d islands of ink, so its ground is not clean; put atlas.alpha_floor before this step",
      sheet.name,
      MOST_ISLANDS
    )
  end
  local list, cells = figures.of(found, straits, options), {}
  if #list < (options.count or 0) then
    atlas.fail(
      "`count` is %d, but only %d could be told apart in %s; if small figures were taken for sparks, "
        .. "give a small `gap`; if figures touch, cut by `columns` and `rows`",
      options.count,
      #list,
      sheet.name
    )
  end
  for index, figure in ipairs(in_reading_order(list)) do
    local image = atlas.image(figure.width, figure.height)
    cells[index] = { image = image, x = figure.x, y = figure.y }
    for _, island in ipairs(figure.islands) do
      atlas.kernels.shape.copy_island(
        image,
        island.x - figure.x,
        island.y - figure.y,
        sheet.image,
        labels,
        island
      )
    end
  end
  return cells
end

return islands
