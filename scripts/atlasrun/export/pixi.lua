-- PixiJS 8 spritesheets: one for each page. Loading the first loads the rest.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local sheets = require "atlasrun.export.shared.sheet"

local SPREAD = "pixi: PixiJS looks for an animation on one page, so a clip that lies on several is listed in "
  .. '`clips` only: %s. pack { group = "clip" } or a larger max_size keeps a clip together'

---@param job atlasrun.Job
---@param page integer
---@return string
local function file_name(job, page)
  return ("%s%s.pixi.json"):format(job.name, page > 1 and "-" .. page or "")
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
    local sheet, files, others = sheets.of(job, map, "pixi"), {}, {}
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
          image = escape.url(page.image),
          format = "RGBA8888",
          size = size,
          scale = "1",
        },
      }, { "frames" })
      others[#others + 1] = index > 1 and escape.url(file_name(job, index)) or nil
    end
    files[1].clips, files[1].meta.related_multi_packs = atlas.json.object {}, others[1] and others
    local spread = {}
    for _, clip in ipairs(sheet.clips) do
      if not add_clip(clip, files) then
        spread[#spread + 1] = atlas.json.string(clip.name)
      end
    end
    if spread[1] then
      job:warn(SPREAD:format(atlas.text.listed(spread)))
    end
    for index, file in ipairs(files) do
      job:add_file(file_name(job, index), atlas.json.encode(file) .. "\n")
    end
  end,
}
