-- PixiJS 8 spritesheets: one for each page. Loading the first loads the rest.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local gpu = require "atlasrun.export.shared.gpu"
local sheets = require "atlasrun.export.shared.sheet"

local SPREAD = "pixi: PixiJS looks for an animation on one page, so a clip that lies on several is listed in "
  .. '`clips` only: %s. pack { group = "clip" } or a larger max_size keeps a clip together'

local OTHER_BLOCKS = "pixi: PixiJS's loader misreads %s, so there is no sheet for it; "
  .. 'leave encode\'s `block` out, or use the player of export "mesh"'

---PixiJS takes the word before the ending for a sheet's format.
---@param job atlasrun.Job
---@param files table[] one for each page
---@param images string[]
---@param ending string
local function add_files(job, files, images, ending)
  local names, others = {}, {}
  for index, file in ipairs(files) do
    names[index] = ("%s%s.pixi.%s"):format(job.name, index > 1 and "-" .. index or "", ending)
    others[#others + 1] = index > 1 and escape.url(names[index]) or nil
    file.meta.image = escape.url(images[index])
  end
  files[1].meta.related_multi_packs = others[1] and others
  for index, file in ipairs(files) do
    job:add_file(names[index], atlas.json.encode(file) .. "\n")
  end
end

---PixiJS has no durations and no looping in its format, so the first file lists them for the game to read.
---@param clip atlasrun.SheetClip
---@param files table[]
---@return boolean # whether it lies on one page, and so is an animation too
local function add_clip(clip, files)
  local names, page, together = {}, clip.sprites[1].page, true
  for at, sprite in ipairs(clip.sprites) do
    names[at], together = sprite.name, together and sprite.page == page
  end
  files[1].clips[clip.name] = atlas.json.object(
    { frames = names, durations = clip.durations, loop = clip.loop },
    { "frames" }
  )
  if together then
    files[page].animations[clip.name] = names
  end
  return together
end

atlas.exporter {
  name = "pixi",
  whole_frames = true,
  rotate = "cw",
  write = function(job, map)
    local sheet, files, images = sheets.of(job, map, "pixi"), {}, {}
    for index, page in ipairs(sheet.pages) do
      local frames, order = {}, {}
      for at, sprite in ipairs(page.sprites) do
        frames[sprite.name], order[at] = sheets.json_frame(sprite), sprite.name
      end
      local size = sheets.json_size(page.width, page.height)
      files[index] = atlas.json.object({
        frames = atlas.json.object(frames, order),
        animations = atlas.json.object {},
        meta = {
          app = "atlasrun",
          format = "RGBA8888",
          size = size,
          scale = "1",
        },
      }, { "frames" })
      images[index] = page.image
    end
    files[1].clips = atlas.json.object {}
    local spread = {}
    for _, clip in ipairs(sheet.clips) do
      if not add_clip(clip, files) then
        spread[#spread + 1] = atlas.json.string(clip.name)
      end
    end
    if spread[1] then
      job:warn(SPREAD:format(atlas.text.listed(spread)))
    end
    add_files(job, files, images, "json")
    for _, format in ipairs(gpu.formats(map)) do
      if format.block == 4 then
        add_files(job, files, gpu.images(job, map, format, "straight"), format.family .. ".json")
      else
        job:warn(OTHER_BLOCKS:format(format.name))
      end
    end
  end,
}
