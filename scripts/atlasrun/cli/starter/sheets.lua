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
---@field unsteady boolean? its figure does not keep to one place in its cells
---@field name string? its frame's, if there are other frames

local sheets = {}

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
    sheet.unsteady = not sheet.on_grid
      or sizing.figure_in(sheet.images) ~= nil and (not by_hand or poses.jitter(sheet.images))
  end
  return sheet.images[2] and sheet or nil
end

---@param sheet atlasrun.starter.Sheet
---@return string code, string comment
local function split_step(sheet)
  local options, names = { sheet.cut }, {}
  for index = 1, sheet.row_clips and #sheet.rows or 0 do
    names[index] = Draft.literal((sheet.name and sheet.name .. "/" or "") .. "row" .. index)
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
  local unsteady = {}
  for _, sheet in ipairs(list) do
    draft:add(true, split_step(sheet))
    unsteady[#unsteady + 1] = sheet.unsteady and Draft.literal((sheet.name or "") .. "/**") or nil
  end
  if unsteady[1] then
    local code = list[1].name and ('align { "world", only = { %s } }'):format(table.concat(unsteady, ", "))
    draft:add(true, code or 'align "world"', "one cell, with the feet on the pivot")
  elseif not list[1].name then
    local stands = list[1].are_poses and sizing.figure_in(list[1].images)
    local like = list[1].row_clips and 'pivot { "feet", like = "row1" }'
    local code = stands and (like or 'pivot "feet"') or 'pivot { "bottom", of = "ink" }'
    draft:add(stands, code, 'where it stands; "center" suits a flier')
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
