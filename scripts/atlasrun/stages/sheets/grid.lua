-- Cuts a sheet along a grid.
local atlas = require "atlasrun.api"
local overflow = require "atlasrun.stages.sheets.overflow"
local patches = require "atlasrun.stages.sheets.patches"

local grid = {}

---@alias atlasrun.SheetPicture { name: string, image: atlasrun.Image }

---@class atlasrun.Cell
---@field image atlasrun.Image
---@field x integer its corner on the sheet
---@field y integer
---@field row integer
---@field empty boolean?
---@field name string? its frame's, if it becomes one
---@field clip string?

---@class atlasrun.Axis
---@field size integer of a cell
---@field spans { from: integer, length: integer }[]
---@field margin integer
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
  return { size = (length + count - 1) // count, spans = spans, margin = margin, uneven = length % count ~= 0 }
end

---@param sheet atlasrun.SheetPicture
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
---@return integer # where the grid and its far margin end
local function end_of(axis)
  local last = axis.spans[#axis.spans]
  return last.from + last.length + axis.margin
end

---@param image atlasrun.Image
---@param layout atlasrun.Grid
---@param options table
---@return boolean beside, boolean below # whether ink lies beyond the cells, where the script has not counted them
local function rest_of(image, layout, options)
  local width, height = image.width, image.height
  local right = options.columns and width or end_of(layout.across)
  local bottom = options.rows and height or end_of(layout.down)
  return right < width and image:ink_box(right, 0, width, height) ~= nil,
    bottom < height and image:ink_box(0, bottom, width, height) ~= nil
end

---Adds a cell for what is left of a side.
---@param axis atlasrun.Axis
---@param spacing integer
local function extend(axis, spacing)
  table.insert(axis.spans, { from = end_of(axis) - axis.margin + spacing, length = axis.size })
end

---A grid that does not suit its sheet is nearly always a wrong figure in the script.
---@param sheet atlasrun.SheetPicture
---@param loose atlasrun.Image the ink that stays with no figure
---@param layout atlasrun.Grid
---@param options table
local function refuse_rest(sheet, loose, layout, options)
  local beside, below = rest_of(loose, layout, options)
  if beside or below then
    atlas.fail(
      "%s is %dx%d, and has ink in the %d px %s its last whole cell of %dx%d; check `cell`, `margin` and `spacing`, "
        .. 'or give rest = "keep" to make cells of it, or rest = "drop"',
      sheet.name,
      loose.width,
      loose.height,
      beside and loose.width - end_of(layout.across) or loose.height - end_of(layout.down),
      beside and "to the right of" or "below",
      layout.across.size,
      layout.down.size
    )
  end
end

---@param image atlasrun.Image
---@param layout atlasrun.Grid
---@param shares atlasrun.Shares? if figures reach out of their cells, which then all grow alike on both sides
---@return atlasrun.Cell[]
local function cells_of(image, layout, shares)
  local cells, x, y = {}, shares and shares.x or 0, shares and shares.y or 0
  local width, height = layout.across.size + 2 * x, layout.down.size + 2 * y
  for index, row in ipairs(layout.down.spans) do
    for _, column in ipairs(layout.across.spans) do
      local own = { x = column.from, y = row.from, width = column.length, height = row.length }
      local box = { x = own.x - x, y = own.y - y, width = width, height = height }
      local part = shares and patches.picture(shares.cut[#cells + 1] or {}, own)
        or image:crop(own.x, own.y, own.width, own.height)
      if width > own.width or height > own.height then
        part = part:crop(-x, -y, width, height)
      end
      if shares then
        patches.paint(part, shares.whole[#cells + 1] or {}, box)
      end
      cells[#cells + 1] = { image = part, x = box.x, y = box.y, row = index }
    end
  end
  return cells
end

---@param job atlasrun.Job
---@param sheet atlasrun.SheetPicture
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
  local layout = { across = across, down = down }
  if across.uneven or down.uneven then
    local text =
      "split: %s is %dx%d, which does not divide evenly into %d by %d; the smaller cells are padded to %dx%d"
    job:warn(
      text:format(sheet.name, image.width, image.height, #across.spans, #down.spans, across.size, down.size)
    )
  end
  for side, has_rest in ipairs(options.rest == "keep" and { rest_of(image, layout, options) } or {}) do
    if has_rest then
      extend(side == 1 and across or down, spacing[side])
    end
  end
  local insist = options.overflow == "keep"
  local may_reach = insist or options.overflow == "auto" and overflow.is_seen(image, layout)
  local shares = may_reach and overflow.share_out(image, layout, insist) or nil
  if not options.rest then
    local all = { x = 0, y = 0, width = image.width, height = image.height }
    refuse_rest(sheet, shares and patches.picture(shares.left, all) or image, layout, options)
  end
  local cells = cells_of(image, layout, shares)
  if shares then
    local text = "split: figures of %s reach out of their cells, which grow to %dx%d to keep them whole"
    job:note(text:format(sheet.name, cells[1].image.width, cells[1].image.height))
  end
  return cells
end

return grid
