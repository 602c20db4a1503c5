-- The size and the pivot that a first script gives to the figure in some takes.
local Draft = require "atlasrun.cli.starter.draft"
local atlas = require "atlasrun.api"

---@alias atlasrun.starter.Figure { width: integer, height: integer, area: integer } in the median frame

---@class atlasrun.starter.Size
---@field option string? of `scale`, if the takes are scaled
---@field like string? the clip that sets the size and the ground for all
---@field has_figure boolean?
---@field factors table<atlasrun.starter.Take, number>
---@field side number of the largest cell afterwards

-- In pixels: a figure's height, and the width of one that is over twice as wide as it is high.
local HEIGHT, WIDTH = 256, 512
-- Likewise for a picture without a figure, and how tall it must be for that.
local CELL_HEIGHT, TALL = 360, 480
-- Resampling blurs a little, which is not worth it for less than this factor.
local WORTH_SCALING = 1.15
-- Takes whose figures differ by less, in the root of their area, were filmed from one place.
local ONE_CAMERA = 1.2
-- A figure has at least this share of its frame's ink. Smoke and sparks have no such solid part.
local SOLID_SHARE = 0.5

local sizing = { HEIGHT = HEIGHT }

---@param images atlasrun.Image[]
---@return atlasrun.starter.Figure?
function sizing.figure_in(images)
  local found = {}
  for index, figure in ipairs(atlas.kernels.figures(images)) do
    found[#found + 1] = figure and figure.area >= SOLID_SHARE * images[index]:ink() and figure or nil
  end
  table.sort(found, function(a, b)
    return a.height < b.height or a.height == b.height and a.area < b.area
  end)
  return #found > #images * 3 / 4 and found[#found // 2 + 1] or nil
end

---Puts the take in which the figure most likely stands upright first, as later ones are measured by it.
---@param list atlasrun.starter.Take[]
local function lead_with_idle(list)
  for index, take in ipairs(list) do
    if take.clip:lower():find "idle" or take.clip:lower():find "stand" then
      return table.insert(list, 1, table.remove(list, index))
    end
  end
end

---@param list atlasrun.starter.Take[] with figures
---@return boolean
local function share_a_camera(list)
  for _, take in ipairs(list) do
    local ratio = math.sqrt(take.figure.area / list[1].figure.area)
    if
      take.width ~= list[1].width
      or take.height ~= list[1].height
      or math.max(ratio, 1 / ratio) > ONE_CAMERA
    then
      return false
    end
  end
  return true
end

---@param list atlasrun.starter.Take[] with figures
---@param size atlasrun.starter.Size
local function size_figures(list, size)
  lead_with_idle(list)
  local first, alike = assert(list[1].figure), share_a_camera(list)
  local side, length = "height", HEIGHT
  if first.width > 2 * first.height then
    side, length = "width", WIDTH
  end
  size.like = alike and list[2] and list[1].clip or nil
  if alike and first[side] < WORTH_SCALING * length then
    return
  end
  for _, take in ipairs(alike and {} or list) do
    length = math.min(length, take.figure[side]) -- none is enlarged
  end
  size.option = ('%s = %d, of = "ink"'):format(side, length)
  for _, take in ipairs(list) do
    size.factors[take] = length / (alike and first or take.figure)[side]
  end
end

---It may change the order of the list.
---@param list atlasrun.starter.Take[]
---@return atlasrun.starter.Size
function sizing.choose(list)
  local size, tallest, pixel_art = { factors = {}, side = 0, has_figure = true }, 0, true
  for _, take in ipairs(list) do
    size.factors[take], size.has_figure = 1, size.has_figure and take.figure ~= nil
    tallest, pixel_art = math.max(tallest, take.height), pixel_art and take.pixel_art
  end
  if pixel_art then
    size.like = size.has_figure and list[2] and share_a_camera(list) and list[1].clip or nil
  elseif size.has_figure then
    size_figures(list, size)
  elseif tallest > TALL then
    size.option = ("height = %d"):format(CELL_HEIGHT)
    for _, take in ipairs(list) do
      size.factors[take] = CELL_HEIGHT / take.height
    end
  end
  for _, take in ipairs(list) do
    size.side = math.max(size.side, size.factors[take] * math.max(take.width, take.height))
  end
  return size
end

---@param size { like: string? }
---@return string
local function like_of(size)
  return size.like and ", like = " .. Draft.literal(size.like) or ""
end

---@param draft atlasrun.starter.Draft
---@param size { option: string?, like: string?, has_figure: boolean? }
---@param pixel_art boolean
function sizing.add_scale(draft, size, pixel_art)
  if pixel_art then
    return draft:add(false, 'scale { factor = 2, filter = "nearest" }', "keeps the pixels square")
  end
  local code = ("scale { %s }"):format(size.option and size.option .. like_of(size) or "factor = 0.5")
  local lead = size.option and size.has_figure and "the figure's; "
  draft:add(size.option, code, (lead or "") .. "half the size takes a quarter of the memory")
end

---@param draft atlasrun.starter.Draft
---@param size atlasrun.starter.Size
function sizing.add_pivot(draft, size)
  if size.has_figure then
    local code = size.like and ('pivot { "feet"%s }'):format(like_of(size)) or 'pivot "feet"'
    draft:add(true, code, 'where it stands; "center" suits a flier')
  end
end

return sizing
