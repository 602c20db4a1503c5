-- PixiJS 8 spritesheets: one for each page. Loading the first loads the rest. PixiJS looks for an animation's
-- frames on one page, and knows no durations, so a small loader comes with them.
local atlas = require "atlasrun.api"
local gpu = require "atlasrun.export.shared.gpu"
local json_sheet = require "atlasrun.export.shared.json_sheet"
local modules = require "atlasrun.export.shared.modules"
local sheets = require "atlasrun.export.shared.sheet"
local urls = require "atlasrun.export.shared.urls"

local HEADING = [[
// The atlasrun loader for PixiJS 8 spritesheets. It may be copied and changed freely (MIT).
//
//   const bat = await loadSheet("out/bat.pixi.json");
//   app.stage.addChild(new AnimatedSprite(bat.clips.flap));
]]

local OTHER_BLOCKS = "pixi: PixiJS's loader misreads %s, so there is no sheet for it; "
  .. 'leave encode\'s `block` out, or use the player of export "mesh"'

-- AnimatedSprite takes durations off the time that has passed until none is left, which 0 would never do.
local SHORTEST, SHORTEST_CLIP = 0.001, 1

---PixiJS takes the word before the ending for a sheet's format.
---@param job atlasrun.Job
---@param files table[] one for each page
---@param images string[]
---@param ending string
---@param options table
local function add_files(job, files, images, ending, options)
  local url_of, others = urls.of(job, options), {}
  for index = 2, #files do
    files[index].meta.image = url_of(images[index])
    local name, text =
      ("%s-%d.pixi.%s"):format(job.name, index, ending), atlas.json.encode(files[index]) .. "\n"
    job:add_file(name, text)
    others[index - 1] = urls.with_hash(name, options.hash and text or nil)
  end
  files[1].meta.image, files[1].meta.related_multi_packs = url_of(images[1]), others[1] and others
  job:add_file(("%s.pixi.%s"):format(job.name, ending), atlas.json.encode(files[1]) .. "\n")
end

---The first file lists every clip with its timing. One that lies on a single page is an animation there too.
---@param clip atlasrun.SheetClip
---@param files table[]
---@param prefix string
local function add_clip(clip, files, prefix)
  local names, durations, page, together = {}, {}, clip.sprites[1].page, true
  for at, sprite in ipairs(clip.sprites) do
    names[at], together = prefix .. sprite.name, together and sprite.page == page
    durations[at] = math.max(clip.durations[at], clip.duration > 0 and SHORTEST or SHORTEST_CLIP)
  end
  files[1].clips[clip.name] = atlas.json.object(
    { frames = names, durations = durations, loop = clip.loop, events = clip.events },
    { "frames", "durations", "loop" }
  )
  files[page].animations[clip.name] = together and names or nil
end

---PixiJS divides a frame's rectangles by the resolution, but takes its borders as they are.
---@param sprite atlasrun.Sprite
---@param resolution number
---@return table
local function entry_of(sprite, resolution)
  local entry, sides = json_sheet.frame(sprite, resolution), { "left", "top", "right", "bottom" }
  entry.borders = sprite.slice and atlas.json.object({}, sides)
  for side, inset in ipairs(sprite.slice or {}) do
    entry.borders[sides[side]] = inset / resolution
  end
  return entry
end

---@param page atlasrun.SheetPage
---@param resolution number
---@param prefix string
---@return table
local function file_of(page, resolution, prefix)
  local frames, order = {}, {}
  for at, sprite in ipairs(page.sprites) do
    order[at] = prefix .. sprite.name
    frames[order[at]] = entry_of(sprite, resolution)
  end
  return atlas.json.object({
    frames = atlas.json.object(frames, order),
    animations = atlas.json.object {},
    meta = {
      app = "atlasrun",
      format = "RGBA8888",
      size = json_sheet.size(page.width, page.height),
      scale = atlas.json.number(resolution),
    },
  }, { "frames" })
end

atlas.exporter {
  name = "pixi",
  summary = "PixiJS 8 spritesheets, and a loader for them",
  options = {
    {
      name = "prefix",
      default = "",
      help = "put before each frame's name, which all atlases share in Texture.from",
    },
    urls.OPTION,
  },
  whole_frames = true,
  rotate = "cw",
  write = function(job, map, options)
    local sheet, files, images = sheets.of(job, map, "pixi"), {}, {}
    for index, page in ipairs(sheet.pages) do
      files[index], images[index] = file_of(page, sheet.resolution, options.prefix), page.image
    end
    files[1].clips = atlas.json.object {}
    for _, clip in ipairs(sheet.clips) do
      add_clip(clip, files, options.prefix)
    end
    add_files(job, files, images, "json", options)
    for _, format in ipairs(gpu.formats(map)) do
      if format.block == 4 then
        add_files(job, files, gpu.images(job, map, format, "straight"), format.family .. ".json", options)
      else
        job:warn(OTHER_BLOCKS:format(format.name))
      end
    end
    modules.add_player(job, job.name .. ".pixi", { "pixi_sheet" }, HEADING)
  end,
}
