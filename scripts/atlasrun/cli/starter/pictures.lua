-- A first script for a folder of frames, or for one picture, which may be a sheet.
local atlas = require "atlasrun.api"
local ending = require "atlasrun.cli.starter.ending"
local listing = require "atlasrun.stages.pictures.listing"
local looks = require "atlasrun.cli.starter.looks"
local sizing = require "atlasrun.cli.starter.sizing"
local surface = require "atlasrun.cli.starter.surface"
local trials = require "atlasrun.cli.starter.trials"
local words = require "atlasrun.util.words"

---@class atlasrun.starter.Cells
---@field count integer
---@field width integer of the largest
---@field height integer
---@field uneven boolean? they differ in size
---@field split string? the options that cut them from a sheet

local pictures = {}

local SAMPLES = 5

---@param sizes { width: integer, height: integer }[]
---@return atlasrun.starter.Cells
local function cells_of(sizes)
  local cells = { count = #sizes, width = 0, height = 0 }
  for _, size in ipairs(sizes) do
    cells.width, cells.height = math.max(cells.width, size.width), math.max(cells.height, size.height)
    cells.uneven = cells.uneven or size.width ~= sizes[1].width or size.height ~= sizes[1].height
  end
  return cells
end

---@param image atlasrun.Image with its backdrop removed
---@return atlasrun.starter.Cells? # nil if it is no sheet
local function cut_sheet(image)
  local columns, rows = looks.grid(image)
  if columns and rows then
    local split = ("columns = %d, rows = %d"):format(columns, rows)
    local cells =
      { count = columns * rows, width = image.width // columns, height = image.height // rows, split = split }
    return cells.count > 1 and cells or nil
  end
  local images, job = {}, trials.on({ image }, atlas.split { islands = true })
  for index, frame in ipairs(job and job.frames or {}) do
    images[index] = frame.image
  end
  local cells = cells_of(images)
  cells.split = "islands = true"
  return cells.count > 1 and cells or nil
end

---A backdrop counts only if every picture has it.
---@param input string
---@param files atlasrun.ListedPicture[]
---@param out string
---@return atlasrun.starter.Surface
local function examine(input, files, out)
  local samples, count = {}, math.min(SAMPLES, #files)
  for index = 1, count do
    samples[index] = listing.sample(files[(2 * index - 1) * #files // (2 * count) + 1])
  end
  local found = surface.of(samples)
  if found.backdrop and #files > count then
    local all = trials.run({ atlas.images { input }, atlas.key {}, atlas.scale { height = 8 } }, out)
    return all and found or surface.of(samples, nil, false)
  end
  return found
end

---@param draft atlasrun.starter.Draft
---@param input string
---@param files atlasrun.ListedPicture[]
function pictures.write(draft, input, files)
  local found = examine(input, files, draft.out)
  local cells = #files == 1 and not files[1].patch and cut_sheet(found.images[1]) or cells_of(files)
  local is_cut_out = found.backdrop or found.alpha
  draft:add(
    true,
    ("images { %s }"):format(draft:way_to(input)),
    files[2] and "walk_01, walk_02... form the clip walk"
  )
  surface.add_key(draft, found)
  if #files == 1 then
    local code = ("split { %s }"):format(cells.split or "columns = 4, rows = 2")
    draft:add(cells.split, code, cells.split and "cuts the sheet into frames" or "if it is a sheet")
  end
  sizing.add_scale(draft, {}, found.pixel_art)
  if is_cut_out and not found.pixel_art then
    surface.add_floor(draft, found.haze, found.backdrop or found.haze)
  end
  draft.summary = ("%s%s of %s%dx%d%s"):format(
    cells.split and "a sheet with " or "",
    words.counted(cells.count, "frames"),
    cells.uneven and "up to " or "",
    cells.width,
    cells.height,
    surface.describe(found)
  )
  ending.add(
    draft,
    { side = math.max(cells.width, cells.height), cut_out = is_cut_out, pixel_art = found.pixel_art }
  )
end

return pictures
