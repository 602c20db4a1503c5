-- A Phaser 3 multiatlas. The same file holds the clips, in the form that `load.animation` reads.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local gpu = require "atlasrun.export.shared.gpu"
local sheets = require "atlasrun.export.shared.sheet"

local RESERVED =
  { frame = { __BASE = true, hasOwnProperty = true }, clip = { __proto__ = true, hasOwnProperty = true } }

-- Phaser takes a duration of 0 for "not set". And a sprite made from a frame of size 0 stays hidden through
-- every animation, so an empty frame with no clear pixel to point at gets a size too small to see.
local NEARLY_NOTHING = 0.001

---@param page { image: string, width: integer, height: integer, sprites: atlasrun.Sprite[] }
---@return table
local function texture_of(page)
  local frames = {}
  for at, sprite in ipairs(page.sprites) do
    local entry = sheets.json_frame(sprite)
    entry.frame.w, entry.frame.h =
      math.max(sprite.width, NEARLY_NOTHING), math.max(sprite.height, NEARLY_NOTHING)
    entry.filename, frames[at] = sprite.name, entry
  end
  local size = sheets.json_size(page.width, page.height)
  return atlas.json.object(
    { image = escape.url(page.image), format = "RGBA8888", size = size, scale = 1, frames = frames },
    { "image", "format", "size", "scale" }
  )
end

---@param clip atlasrun.SheetClip
---@param texture string the key that the game must load the atlas under
---@return table
local function animation_of(clip, texture)
  local frames, even = {}, true
  for at = 1, #clip.sprites do
    even = even and clip.durations[at] == clip.durations[1]
  end
  for at, sprite in ipairs(clip.sprites) do
    local duration = not even and math.max(clip.durations[at], NEARLY_NOTHING) or nil
    frames[at] = atlas.json.object(
      { key = texture, frame = sprite.name, duration = duration },
      { "key", "frame" }
    )
  end
  return atlas.json.object({
    key = clip.name,
    type = "frame",
    duration = tonumber(escape.number(math.max(clip.duration, 1))),
    ["repeat"] = clip.loop and -1 or 0,
    frames = frames,
  }, { "key", "type", "duration", "repeat" })
end

---Phaser reads only KTX 1, which holds ASTC here, and takes it for all pages of an atlas or for none. Its WebGL 1
---refuses mip levels unless the sides are powers of two.
---@param map atlasrun.Map
---@param astc atlasrun.GpuFormat?
---@return string? # why it cannot load them
local function obstacle(map, astc)
  if not astc then
    return 'ASTC is the only GPU format that it reads; add "astc" to `gpu`'
  end
  for _, page in ipairs(map.pages) do
    if not gpu.file(page, astc) then
      return page.image .. " has no GPU format; give its frame a pipeline of its own"
    elseif page.mipmaps and (page.width & (page.width - 1)) | (page.height & (page.height - 1)) ~= 0 then
      return "ASTC with mipmaps needs pack { power_of_two = true } there"
    end
  end
end

---Phaser 3 takes the map's own files, and Phaser 4 wants the bottom row first.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param file table
local function add_gpu_files(job, map, file)
  local astc = gpu.formats(map).astc
  local problem = obstacle(map, astc)
  if problem then
    return job:warn("phaser: Phaser gets only the ordinary pages, as " .. problem)
  end
  for _, engine in ipairs { "phaser", "phaser4" } do
    for index, image in ipairs(gpu.images(job, map, astc, engine == "phaser4" and "flipped" or nil)) do
      file.textures[index].image = escape.url(image)
    end
    job:add_file(("%s.%s.astc.json"):format(job.name, engine), atlas.json.encode(file, 4) .. "\n")
  end
end

atlas.exporter {
  name = "phaser",
  whole_frames = true,
  check_name = function(kind, name)
    return (RESERVED[kind] or {})[name] and "Phaser keeps that name for itself" or nil
  end,
  write = function(job, map)
    local sheet, textures, animations = sheets.of(job, map, "phaser"), {}, {}
    sheets.fill_empty_frames(job, sheet)
    for index, page in ipairs(sheet.pages) do
      textures[index] = texture_of(page)
    end
    for index, clip in ipairs(sheet.clips) do
      animations[index] = animation_of(clip, job.name)
    end
    local file = atlas.json.object(
      { textures = textures, anims = animations, meta = { app = "atlasrun" } },
      { "textures" }
    )
    job:add_file(job.name .. ".phaser.json", atlas.json.encode(file, 4) .. "\n")
    if gpu.formats(map)[1] then
      add_gpu_files(job, map, file)
    end
  end,
}
