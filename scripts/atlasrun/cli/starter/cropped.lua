-- Frames that were each cropped to their ink, as rippers and some exporters leave them. They have lost their common
-- cell, and often count by letters: "runa", "runb".
local Draft = require "atlasrun.cli.starter.draft"
local listing = require "atlasrun.stages.pictures.listing"
local sizing = require "atlasrun.cli.starter.sizing"

---@alias atlasrun.starter.Run { name: string, files: atlasrun.ListedPicture[], lettered: boolean? }

local cropped = {}

local MOST_RUNS, SAMPLES = 32, 8
local TIGHT = 0.85 -- the share of its width or height that the ink of a cropped frame fills

---@param runs atlasrun.starter.Run[]|table<string, atlasrun.starter.Run> a list, and by key
---@param key string
---@param run atlasrun.starter.Run if there is none yet
---@param file atlasrun.ListedPicture
local function join(runs, key, run, file)
  runs[#runs + 1], runs[key] = not runs[key] and run or nil, runs[key] or run
  table.insert(runs[key].files, file)
end

---@param files atlasrun.ListedPicture[]
---@return atlasrun.starter.Run[] # the numbered clips, and the names that differ only in a letter that counts from "a"
local function runs_of(files)
  local lengths, runs = {}, {}
  for _, file in ipairs(files) do
    lengths[file.clip or file] = (lengths[file.clip or file] or 0) + 1
  end
  for _, file in ipairs(files) do
    local stem, letter, tail = file.name:match "^(.*[^/_%-. ])(%a)(%d*)$"
    local key = stem and stem .. "\0" .. #tail
    if file.clip and lengths[file.clip] > 1 then
      join(runs, file.clip, { name = file.clip, files = {} }, file)
    elseif key and letter:lower():byte() - ("a"):byte() == (runs[key] and #runs[key].files or 0) then
      join(runs, key, { name = stem, files = {}, lettered = true }, file)
    end
  end
  return runs
end

---@param run atlasrun.starter.Run
---@return atlasrun.Image[]? # some of its frames, if they differ in size and have little margin
local function samples_if_cropped(run)
  local images, uneven = {}, false
  for _, file in ipairs(run.files) do
    uneven = uneven or file.width ~= run.files[1].width or file.height ~= run.files[1].height
  end
  for index = 1, uneven and math.min(#run.files, SAMPLES) or 0 do
    images[index] = listing.sample(run.files[index])
    local _, _, width, height = images[index]:ink_box()
    if not width or width < TIGHT * images[index].width and height < TIGHT * images[index].height then
      return nil
    end
  end
  return uneven and images or nil
end

---@param run atlasrun.starter.Run
---@return string # a literal: the pattern of its frames' names
local function pattern_of(run)
  local first, last = run.files[1].name, run.files[#run.files].name
  local at = #run.name + 1
  return Draft.literal(
    ("%s[%s-%s]%s"):format(run.name, first:sub(at, at), last:sub(at, at), ("[0-9]"):rep(#first - at))
  )
end

---Adds steps only if most clips are such.
---@param draft atlasrun.starter.Draft
---@param files atlasrun.ListedPicture[] with transparency
function cropped.add_steps(draft, files)
  local runs, clips, figures, lettered, taken = runs_of(files), 0, 0, {}, {}
  for _, file in ipairs(files) do
    taken[file.clip or file] = true
  end
  for index = 1, math.min(#runs, MOST_RUNS) do
    local run = runs[index]
    local images = run.files[2] and samples_if_cropped(run)
    clips = clips + (run.files[2] and 1 or 0)
    figures = figures + (images and sizing.figure_in(images) and 1 or 0)
    if run.lettered and run.files[2] and not taken[run.name] and not run.name:find "[*?%[{]" then
      lettered[#lettered + 1], taken[run.name] = run, true
    end
  end
  if 2 * figures <= clips then
    return
  end
  for index, run in ipairs(lettered) do
    local code = ("clip { %s, frames = %s, move = true, fps = 12 }"):format(
      Draft.literal(run.name),
      pattern_of(run)
    )
    draft:add(true, code, index == 1 and "names that count by letters" or nil)
  end
  draft:add(true, 'pivot "feet"', "keeps frames still that were cropped to their ink")
end

return cropped
