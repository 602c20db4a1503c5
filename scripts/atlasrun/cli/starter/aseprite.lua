-- A first script for Aseprite files.
local aseprite_files = require "atlasrun.api.aseprite_files"
local atlas = require "atlasrun.api"
local codec = require "atlasrun.native.codec"
local ending = require "atlasrun.cli.starter.ending"
local file_search = require "atlasrun.api.file_search"
local looks = require "atlasrun.cli.starter.looks"
local path = require "atlasrun.util.path"
local plan = require "atlasrun.stages.aseprite.plan"
local sizing = require "atlasrun.cli.starter.sizing"
local slices = require "atlasrun.stages.aseprite.slices"
local words = require "atlasrun.util.words"

local aseprite = {}

local SAMPLES = 5
-- Up to this side in pixels, what is drawn in Aseprite is pixel art, however many colours its layers blend into.
local SMALL = 128

---@param plans atlasrun.aseprite.Plan[]
---@return boolean pixel_art
---@return boolean cut_out
local function examine(plans)
  local pixel_art, cut_out, count = true, false, math.min(SAMPLES, #plans)
  for index = 1, count do
    local file = plans[(2 * index - 1) * #plans // (2 * count) + 1]
    local sprite <close> = atlas.codec.open_aseprite(file.path)
    local images, problem = sprite:draw(1, 1, file.shown)
    local image = (images or atlas.fail("%s: %s", path.show(file.path), problem))[1]
    pixel_art = pixel_art and (math.max(image.width, image.height) <= SMALL or looks.is_pixel_art(image))
    cut_out = cut_out or looks.has_alpha(image)
  end
  return pixel_art, cut_out
end

---A file with several nine-slices is a sheet of them.
---@param plans atlasrun.aseprite.Plan[]
---@return boolean # whether all the files that have slices are such sheets
local function are_sheets(plans)
  local sheets = 0
  for _, file in ipairs(plans) do
    if slices.nines(file.shapes[1])[2] then
      sheets = sheets + 1
    elseif file.facts.slices[1] then
      return false
    end
  end
  return sheets > 0
end

---Pictures beside Aseprite files are most often exported from those.
---@param draft atlasrun.starter.Draft
---@param input string
---@param job atlasrun.Job
local function warn_of_pictures(draft, input, job)
  local count = 0
  for _, probe in
    ipairs(codec.probe(atlas.text.keys((file_search.find(input, job, aseprite_files.has_ending)))))
  do
    count = count + (probe.format and 1 or 0)
  end
  if count > 0 then
    local text =
      "the script takes the Aseprite files, and not the %s beside them; atlas.images with a glob adds pictures"
    draft:warn(text, words.counted(count, "pictures"))
  end
end

---@param draft atlasrun.starter.Draft
---@param input string
---@return boolean # whether the input is an Aseprite file, or holds some
function aseprite.write(draft, input)
  local job = { out = draft.out, warn = function() end } --[[@as any]]
  local files, single = aseprite_files.find(input, job)
  if not files[1] or single and not aseprite_files.has_ending(input) then
    return false
  end
  warn_of_pictures(draft, input, job)
  local plans = plan.of(files, single, { path = input }, function() end)
  local frames, clips, side, has_slices = 0, 0, 0, false
  for _, file in ipairs(plans) do
    frames, clips = frames + file.frames, clips + #file.clips
    side = math.max(side, file.facts.width, file.facts.height)
    has_slices = has_slices or file.facts.slices[1] ~= nil
  end
  local pixel_art, cut_out = examine(plans)
  local is_cut = are_sheets(plans)
  draft:add(
    true,
    ("aseprite { %s%s }"):format(draft:way_to(input), is_cut and ', slices = "frames"' or ""),
    is_cut and "each slice is a frame"
      or has_slices and 'tags are clips, and slices are boxes; slices = "frames" cuts them out'
      or 'tags are clips; layers = "body" picks layers'
  )
  sizing.add_scale(draft, {}, pixel_art)
  draft.summary = ("%s with %s and %s%s"):format(
    plans[2] and #plans .. " Aseprite files" or "an Aseprite file",
    words.counted(frames, "frames"),
    words.counted(clips, "clips"),
    pixel_art and ", pixel art" or ""
  )
  ending.add(draft, { side = side, cut_out = cut_out, pixel_art = pixel_art })
  return true
end

return aseprite
