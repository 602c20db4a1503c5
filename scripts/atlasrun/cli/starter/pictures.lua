-- A first script for a folder of frames, or for one picture, which may be a sheet.
local atlas = require "atlasrun.api"
local cropped = require "atlasrun.cli.starter.cropped"
local ending = require "atlasrun.cli.starter.ending"
local enlarged = require "atlasrun.cli.starter.enlarged"
local listing = require "atlasrun.stages.pictures.listing"
local sheets = require "atlasrun.cli.starter.sheets"
local sizing = require "atlasrun.cli.starter.sizing"
local surface = require "atlasrun.cli.starter.surface"
local trials = require "atlasrun.cli.starter.trials"
local words = require "atlasrun.util.words"

---@class atlasrun.starter.Cells
---@field count integer
---@field width integer of the largest
---@field height integer
---@field uneven boolean? they differ in size

local pictures = {}

local SAMPLES = 5
local MOST_SHEETS, SEVERAL = 24, 4 -- files in a folder that is searched for sheets, and figures on one there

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

---Among other files, a sheet must have several figures, and so must all that are numbered with it: a frame of a clip
---may well have loose parts.
---@param files atlasrun.ListedPicture[]
---@param found atlasrun.starter.Surface
---@return atlasrun.starter.Sheet[] list
---@return { width: integer, height: integer }[] sizes of all frames, once the sheets are cut
local function find_sheets(files, found)
  local list, sizes, of_file, plain_clips = {}, {}, {}, {}
  for index, file in ipairs(#files <= MOST_SHEETS and files or {}) do
    if not (file.patch or file.frames > 1 or plain_clips[file.clip]) then
      local image = #files <= SAMPLES and found.images[index]
        or surface.of({ listing.sample(file) }, nil, found.backdrop ~= nil).images[1]
      local sheet = sheets.find(image, found.pixel_art or not found.backdrop)
      of_file[file] = sheet and (not files[2] or #sheet.images >= SEVERAL) and sheet or nil
      plain_clips[file.clip or file] = not of_file[file]
    end
  end
  for _, file in ipairs(files) do
    local sheet = not plain_clips[file.clip] and of_file[file]
    if sheet then
      list[#list + 1], sheet.name = sheet, files[2] and file.name
    end
    for _, size in ipairs(sheet and sheet.images or { file }) do
      sizes[#sizes + 1] = size
    end
  end
  return list, sizes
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
  local list, sizes = find_sheets(files, found)
  local cells = cells_of(sizes)
  local is_cut_out = found.backdrop or found.alpha
  draft:add(
    true,
    ("images { %s }"):format(draft:way_to(input)),
    files[2] and not list[1] and "walk_01, walk_02... form the clip walk" or nil
  )
  surface.add_key(draft, found)
  if is_cut_out and not found.pixel_art and list[1] then
    surface.add_floor(draft, found.haze, found.backdrop or found.haze) -- a haze would join the figures
  end
  if list[1] then
    sheets.add_steps(draft, list)
  elseif #files == 1 then
    draft:add(false, "split { columns = 4, rows = 2 }", "if it is a sheet")
  elseif found.alpha then
    cropped.add_steps(draft, files)
  end
  local pitch = enlarged.add_for_pictures(draft, found, input, #files, list[1] ~= nil)
  sizing.add_scale(draft, {}, found.pixel_art)
  if is_cut_out and not found.pixel_art and not list[1] then
    surface.add_floor(draft, found.haze, found.backdrop or found.haze)
  end
  draft.summary = ("%s of %s%dx%d%s"):format(
    #list == #files and sheets.describe(list) or words.counted(cells.count, "frames"),
    cells.uneven and "up to " or "",
    cells.width,
    cells.height,
    surface.describe(found)
  )
  ending.add(
    draft,
    { side = math.max(cells.width, cells.height) / pitch, cut_out = is_cut_out, pixel_art = found.pixel_art }
  )
end

return pictures
