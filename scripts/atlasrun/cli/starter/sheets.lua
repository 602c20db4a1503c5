-- Whether a picture is a sheet, and the steps that cut it.
local Draft = require "atlasrun.cli.starter.draft"
local atlas = require "atlasrun.api"
local dividers = require "atlasrun.stages.sheets.dividers"
local islands = require "atlasrun.stages.sheets.islands"
local likeness = require "atlasrun.stages.sheets.likeness"
local looks = require "atlasrun.cli.starter.looks"
local poses = require "atlasrun.cli.starter.poses"
local sizing = require "atlasrun.cli.starter.sizing"
local trials = require "atlasrun.cli.starter.trials"

---@class atlasrun.starter.Sheet
---@field cut string the options that cut it
---@field images atlasrun.Image[] its cells with ink
---@field rows atlasrun.Image[][] the same, row by row
---@field on_grid boolean?
---@field are_poses boolean?
---@field row_clips boolean? each row is a clip
---@field stands boolean? it shows a solid figure, and not smoke or sparks
---@field unsteady boolean? its figure does not keep to one place in its cells
---@field name string? its frame's, if there are other frames

local sheets = {}

local GLOW = 48 -- the alpha up to which ink may fill the space between the cells
local FPS = 12 -- drawn poses are further apart than filmed frames

---@param cells { image: atlasrun.Image, row: integer }[]
---@param cut string
---@return atlasrun.starter.Sheet
local function sheet_of(cells, cut)
  local sheet, last = { cut = cut, images = {}, rows = {} }, nil
  for _, cell in ipairs(cells) do
    if cell.image:ink_box() then
      sheet.rows[#sheet.rows + 1], last = cell.row ~= last and {} or nil, cell.row
      table.insert(sheet.rows[#sheet.rows], cell.image)
      table.insert(sheet.images, cell.image)
    end
  end
  sheet.are_poses = likeness.are_poses(sheet.images)
  return sheet
end

---@param image atlasrun.Image
---@param columns integer
---@param rows integer
---@return atlasrun.starter.Sheet
local function by_grid(image, columns, rows)
  local job, cells = trials.on({ image }, atlas.split { columns = columns, rows = rows }), {}
  for index, frame in ipairs(job and job.frames or {}) do
    cells[index] = { image = frame.image, row = (index - 1) // columns }
  end
  local sheet = sheet_of(cells, ("columns = %d, rows = %d"):format(columns, rows))
  sheet.cut, sheet.on_grid = sheet.cut .. (#sheet.images < #cells and ', empty = "drop"' or ""), true
  return sheet
end

---A grid keeps a figure's loose parts together, and its place in its cell. Islands cope with any layout.
---@param image atlasrun.Image with its backdrop removed
---@param by_hand boolean it may have been laid out by hand or by a tool, and not generated
---@return atlasrun.starter.Sheet? # nil if it is one picture
function sheets.find(image, by_hand)
  image = dividers.clear(image)
  local found, cells = pcall(islands.cut, { name = "sheet", image = image }, {})
  local sheet = sheet_of(found and cells or {}, "islands = true")
  local columns, rows = looks.grid(image)
  if not columns or columns * rows == 1 and sheet.images[2] then
    columns, rows = looks.grid(assert(trials.on({ image }, atlas.alpha_floor { max = GLOW })).frames[1].image)
  end
  if columns and rows then
    local gridded = by_grid(image, columns, rows)
    local is_crowded = sheet.are_poses
      and #sheet.images > math.max(#gridded.images, 2)
      and poses.are_even(sheet.images)
    local crops_props = not by_hand and not gridded.are_poses and #sheet.images == #gridded.images
    sheet = (is_crowded or crops_props) and sheet or gridded
  end
  if sheet.are_poses then
    sheet.row_clips = poses.rows_are_clips(sheet.rows)
    sheet.stands = sizing.figure_in(sheet.images) ~= nil
    sheet.unsteady = not sheet.on_grid or sheet.stands and (not by_hand or poses.jitter(sheet.images))
  end
  return sheet.images[2] and sheet or nil
end

---@param sheet atlasrun.starter.Sheet
---@param index integer
---@return string # a literal
local function row_name(sheet, index)
  return Draft.literal((sheet.name and sheet.name .. "/" or "") .. "row" .. index)
end

---@param sheet atlasrun.starter.Sheet
---@return string code, string comment
local function split_step(sheet)
  local options, names = { sheet.cut }, {}
  for index = 1, sheet.row_clips and #sheet.rows or 0 do
    names[index] = row_name(sheet, index)
  end
  options[#options + 1] = names[1] and ("clips = { %s }"):format(table.concat(names, ", "))
  options[#options + 1] = sheet.are_poses and "fps = " .. FPS or "animated = false"
  options[#options + 1] = sheet.name and "only = " .. Draft.literal(sheet.name)
  return ("split { %s }"):format(table.concat(options, ", ")),
    not sheet.are_poses and 'single sprites; names = { "rock", "tree", ... } names them'
      or names[1] and "poses, with a clip for each row"
      or 'poses, as one clip; clips = { "idle", "walk", ... } makes one of each row'
end

---@param draft atlasrun.starter.Draft
---@param list atlasrun.starter.Sheet[]
function sheets.add_steps(draft, list)
  for _, sheet in ipairs(list) do
    draft:add(true, split_step(sheet))
    local only = sheet.name and ", only = " .. Draft.literal(sheet.name .. "/**") or ""
    if sheet.unsteady and sheet.stands then
      draft:add(true, ('align { "world"%s }'):format(only), "one cell, with the feet on the pivot")
    elseif sheet.unsteady then
      draft:add(true, ('align { "screen"%s }'):format(only), "one cell, and no drift")
    elseif sheet.stands then
      local like = sheet.row_clips and ", like = " .. row_name(sheet, 1) or ""
      draft:add(true, ('pivot { "feet"%s%s }'):format(like, only), 'where it stands; "center" suits a flier')
    end
  end
  if not list[1].are_poses then
    draft:add(false, 'pivot { "bottom", of = "ink" }', "stands each on the ground")
  end
end

---@param list atlasrun.starter.Sheet[]
---@return string # such as "a sheet with 8 poses"
function sheets.describe(list)
  local count, kinds = 0, {}
  for _, sheet in ipairs(list) do
    count, kinds[sheet.are_poses and "poses" or "sprites"] = count + #sheet.images, true
  end
  local lead = list[2] and ("%d sheets"):format(#list) or "a sheet"
  return ("%s with %d %s"):format(lead, count, kinds.sprites and "sprites" or "poses")
end

return sheets
