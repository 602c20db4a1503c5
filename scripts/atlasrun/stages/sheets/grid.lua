-- Cuts a sheet along a grid.
local atlas = require "atlasrun.api"

local grid = {}

---@alias atlasrun.Cell { image: atlasrun.Image, x: integer, y: integer } with its corner on the sheet

---@class atlasrun.Axis
---@field size integer of a cell
---@field spans { from: integer, length: integer }[]
---@field uneven boolean? the cells differ by a pixel

---How many cells fit. The far margin may be missing, as some tools write it, unless it could hold a cell itself.
---@param side integer
---@param size integer
---@param margin integer
---@param spacing integer
---@return integer
local function room_for(side, size, margin, spacing)
  local far = margin < size + spacing and 0 or margin
  return (side - margin - far + spacing) // (size + spacing)
end

---@param side integer the sheet's
---@param size integer? the cell's
---@param count integer?
---@param margin integer
---@param spacing integer
---@return atlasrun.Axis? # nil if the cells do not fit
local function divide(side, size, count, margin, spacing)
  local length -- of all the cells together
  if size then
    local room = room_for(side, size, margin, spacing)
    count = count or room
    length = count <= room and count * size or 0
  else
    count = count or 1
    length = side - 2 * margin - (count - 1) * spacing
  end
  if count < 1 or length < count then
    return nil
  end
  local spans = {}
  for index = 0, count - 1 do
    local from, to = index * length // count, (index + 1) * length // count
    spans[index + 1] = { from = margin + from + index * spacing, length = to - from }
  end
  return { size = (length + count - 1) // count, spans = spans, uneven = length % count ~= 0 }
end

---@param sheet atlasrun.Frame
---@param options table
local function refuse(sheet, options)
  local cell, margin, spacing = options.cell, options.margin, options.spacing
  local counts = (options.columns or options.rows)
    and ("%d by %d"):format(options.columns or 1, options.rows or 1)
  local gaps = math.max(margin[1], margin[2], spacing[1], spacing[2]) > 0
    and (" with a margin of %d,%d and a spacing of %d,%d"):format(
      margin[1],
      margin[2],
      spacing[1],
      spacing[2]
    )
  return atlas.fail(
    "%s is %dx%d, too small for %s%s%s; check the grid against the sheet, or pass over it with `only`",
    sheet.name,
    sheet.image.width,
    sheet.image.height,
    counts and counts .. " cells" or "a cell",
    cell and (" of %dx%d"):format(cell[1], cell[2]) or "",
    gaps or ""
  )
end

---@param axis atlasrun.Axis
---@param margin integer
---@return integer # where the grid and its far margin end
local function end_of(axis, margin)
  local last = axis.spans[#axis.spans]
  return last.from + last.length + margin
end

---A grid that does not suit its sheet is nearly always a wrong figure in the script.
---@param job atlasrun.Job
---@param sheet atlasrun.Frame
---@param across atlasrun.Axis
---@param down atlasrun.Axis
---@param options table
local function warn_of_misfit(job, sheet, across, down, options)
  local image = sheet.image
  local title = ("split: %s is %dx%d"):format(sheet.name, image.width, image.height)
  local right, bottom = end_of(across, options.margin[1]), end_of(down, options.margin[2])
  local beside = not options.columns
    and right < image.width
    and image:ink_box(right, 0, image.width, image.height)
  local below = not options.rows
    and bottom < image.height
    and image:ink_box(0, bottom, image.width, image.height)
  if across.uneven or down.uneven then
    job:warn(
      ("%s, which does not divide evenly into %d by %d; the smaller cells are padded to %dx%d"):format(
        title,
        #across.spans,
        #down.spans,
        across.size,
        down.size
      )
    )
  elseif beside or below then
    job:warn(
      ("%s, and its ink beyond the last whole cell of %dx%d is left out; check `cell`, `margin` and `spacing`"):format(
        title,
        across.size,
        down.size
      )
    )
  end
end

---@param job atlasrun.Job
---@param sheet atlasrun.Frame
---@param options table
---@param most integer frames that the job has room for
---@return atlasrun.Cell[] # row by row
function grid.cut(job, sheet, options, most)
  local image, cell, margin, spacing = sheet.image, options.cell or {}, options.margin, options.spacing
  local across = divide(image.width, cell[1], options.columns, margin[1], spacing[1])
  local down = divide(image.height, cell[2], options.rows, margin[2], spacing[2])
  if not across or not down then
    return refuse(sheet, options)
  elseif #across.spans * #down.spans > most then
    atlas.fail(
      "%s would give %d frames, and the limit leaves room for %d; use larger cells",
      sheet.name,
      #across.spans * #down.spans,
      most
    )
  end
  warn_of_misfit(job, sheet, across, down, options)
  local cells = {}
  for _, row in ipairs(down.spans) do
    for _, column in ipairs(across.spans) do
      local part = image:crop(column.from, row.from, column.length, row.length)
      local right, bottom = across.size - column.length, down.size - row.length
      part = right + bottom > 0 and part:padded(0, 0, right, bottom) or part
      cells[#cells + 1] = { image = part, x = column.from, y = row.from }
    end
  end
  return cells
end

return grid
