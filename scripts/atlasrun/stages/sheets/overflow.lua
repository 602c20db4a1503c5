-- Keeps figures whole that reach out of their cells of a grid. Tiles, and sprites that merely fill their cells, are
-- told from those and cut on the lines.
local patches = require "atlasrun.stages.sheets.patches"

---@class atlasrun.Grid
---@field across atlasrun.Axis
---@field down atlasrun.Axis

local overflow = {}

local TRANSPOSED, OPAQUE = 4, 128
local TILE = 1 / 2 -- ink that crosses this share of a cell's side is one picture in two tiles
local RUNS_ON = 1 / 2 -- of the ink beside the lines; if less goes on across them, the sprites end there
local CUT = 1 -- ink that must be cut on the lines, for each pixel that stays whole; with more, these are no figures
local FRINGE = 2 -- pixels; to reach no further is not worth a larger cell
local BODY = 1 / 2 -- of the island's fullest cell: with as much ink in a cell, an island has another figure there
local SMALL_CELL = 64 -- pixels; art this small is drawn up to its cell's edge, where it meets its neighbour
local BODY_SHARES, NECK = { 0.55, 0.4, 0.25 }, 90 -- of the ink in a figure's cell; and % of its thickness

---Counts the ink on the lines between the rows, and on the line after the last.
---@param image atlasrun.Image
---@param rows atlasrun.Axis
---@param columns atlasrun.Axis
---@param tally { beside: integer, across: integer, tiles: boolean? }
local function probe(image, rows, columns, tally)
  for index, row in ipairs(rows.spans) do
    local bottom, following = row.from + row.length, rows.spans[index + 1]
    local y = following and (bottom + following.from) // 2 or bottom + rows.margin
    for _, column in ipairs(y < image.height and columns.spans or {}) do
      local bytes, across = image:crop(column.from, y - 1, column.length, 2):bytes(), 0
      for at = 4, 4 * column.length, 4 do
        local above, below = bytes:byte(at) >= OPAQUE, bytes:byte(at + 4 * column.length) >= OPAQUE
        tally.beside, across =
          tally.beside + ((above or below) and 1 or 0), across + (above and below and 1 or 0)
      end
      tally.across, tally.tiles = tally.across + across, tally.tiles or across > TILE * column.length
    end
  end
end

---@param image atlasrun.Image
---@param grid atlasrun.Grid
---@return boolean # whether figures cross the grid's lines
function overflow.is_seen(image, grid)
  local tally = { beside = 0, across = 0 }
  probe(image, grid.down, grid.across, tally)
  if not tally.tiles then
    probe(image:turned(TRANSPOSED), grid.across, grid.down, tally)
  end
  return not tally.tiles and tally.across > RUNS_ON * tally.beside
end

---@param axis atlasrun.Axis
---@param from integer
---@param length integer
---@return integer, integer # the first and the last cell that may hold a part of that span
local function cells_under(axis, from, length)
  local first = axis.spans[1].from
  local pitch = axis.spans[2] and (axis.spans[#axis.spans].from - first) / (#axis.spans - 1) or axis.size
  return math.max(math.floor((from - first) / pitch), 1),
    math.min(math.floor((from + length - first) / pitch) + 2, #axis.spans)
end

---@alias atlasrun.Portion { index: integer, ink: integer, box: atlasrun.Rect } a patch's ink in one cell

---@param patch atlasrun.Patch
---@param grid atlasrun.Grid
---@return atlasrun.Portion[] # the largest first
local function portions_of(patch, grid)
  local image, list = patches.picture({ patch }, patch), {}
  local top, bottom = cells_under(grid.down, patch.y, patch.height)
  local left, right = cells_under(grid.across, patch.x, patch.width)
  for row = top, bottom do
    for column = left, right do
      local across, down = grid.across.spans[column], grid.down.spans[row]
      local box = { x = across.from, y = down.from, width = across.length, height = down.length }
      local inked = { image:ink_box(box.x - patch.x, box.y - patch.y, box.width, box.height) }
      ---@cast inked integer[]
      if inked[1] then
        local ink = image:crop(table.unpack(inked)):ink()
        list[#list + 1] = { index = (row - 1) * #grid.across.spans + column, ink = ink, box = box }
      end
    end
  end
  table.sort(list, function(a, b)
    return a.ink > b.ink or a.ink == b.ink and a.index < b.index
  end)
  return list
end

---@param patch atlasrun.Patch
---@param homes atlasrun.Portion[] the cells in which it has a figure
---@param grid atlasrun.Grid
---@return { patch: atlasrun.Patch, index: integer }[]? # nil unless each of those cells gets a body
local function part(patch, homes, grid)
  for _, share in ipairs(BODY_SHARES) do
    local owned, filled, count = {}, {}, 0
    for at, body in ipairs(patches.bodies(patch, share * homes[#homes].ink, NECK)) do
      local index = (portions_of(body, grid)[1] or homes[1]).index
      owned[at], filled[index] = { patch = body, index = index }, true
    end
    for _, home in ipairs(homes) do
      count = count + (filled[home.index] and 1 or 0)
    end
    if count == #homes then
      return owned
    end
  end
end

---@class atlasrun.Shares
---@field whole table<integer, atlasrun.Patch[]> by cell, what goes there with all its ink
---@field cut table<integer, atlasrun.Patch[]> and what gives it only the ink that lies in it
---@field left atlasrun.Patch[] what is in no cell, or is cut
---@field x integer how far the whole patches reach out of their cells
---@field y integer

---@param shares atlasrun.Shares
---@param patch atlasrun.Patch
---@param index integer
---@param grid atlasrun.Grid
local function give(shares, patch, index, grid)
  local columns = #grid.across.spans
  local x, y =
    grid.across.spans[(index - 1) % columns + 1].from, grid.down.spans[(index - 1) // columns + 1].from
  shares.whole[index] = shares.whole[index] or {}
  table.insert(shares.whole[index], patch)
  shares.x = math.max(shares.x, x - patch.x, patch.x + patch.width - x - grid.across.size)
  shares.y = math.max(shares.y, y - patch.y, patch.y + patch.height - y - grid.down.size)
end

---@param image atlasrun.Image
---@param grid atlasrun.Grid
---@param insist boolean the script says that these are figures
---@return atlasrun.Shares? # nil if the lines cut as well
function overflow.share_out(image, grid, insist)
  local shares = { whole = {}, cut = {}, left = {}, x = 0, y = 0 }
  local abuts = not insist and math.max(grid.across.size, grid.down.size) <= SMALL_CELL
  local whole, cut = 0, 0
  for _, patch in ipairs(patches.of_figures(image)) do
    local portions, homes = portions_of(patch, grid), {}
    for _, portion in ipairs(portions) do
      homes[#homes + 1] = portion.ink >= BODY * portions[1].ink and portion or nil
    end
    local is_one = homes[1]
      and (not homes[2] or patch.width <= grid.across.size and patch.height <= grid.down.size)
    local owned = is_one and { { patch = patch, index = homes[1].index } }
      or homes[2] and not abuts and part(patch, homes, grid)
    for _, share in ipairs(owned or {}) do
      give(shares, share.patch, share.index, grid)
    end
    for _, portion in ipairs(owned and {} or portions) do
      shares.cut[portion.index] = shares.cut[portion.index] or {}
      table.insert(shares.cut[portion.index], patch)
    end
    shares.left[#shares.left + 1] = not owned and patch or nil
    whole, cut = whole + (owned and patch.ink or 0), cut + (not owned and homes[1] and patch.ink or 0)
  end
  if not insist and (cut > CUT * whole or shares.x > grid.across.size or shares.y > grid.down.size) then
    return nil -- a vine or a fence that runs through many tiles
  end
  return math.max(shares.x, shares.y) > (insist and 0 or FRINGE) and shares or nil
end

return overflow
