-- A multiatlas for Phaser 3 and 4. The same file holds the clips, in the form that `load.animation` reads.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local gpu = require "atlasrun.export.shared.gpu"
local json_sheet = require "atlasrun.export.shared.json_sheet"
local sheets = require "atlasrun.export.shared.sheet"
local urls = require "atlasrun.export.shared.urls"

local RESERVED =
  { frame = { __BASE = true, hasOwnProperty = true }, clip = { __proto__ = true, hasOwnProperty = true } }

-- Phaser takes a duration of 0 for "not set". And a sprite made from a frame of size 0 stays hidden through
-- every animation, so an empty frame with no clear pixel to point at gets a size too small to see.
local NEARLY_NOTHING = 0.001

---Phaser sets a sprite's origin from each frame that has an anchor, over the game's own. So either all frames have
---one, or, where all pivots are in the middle, none does.
---@param sheet atlasrun.Sheet
---@return boolean
local function has_pivots(sheet)
  for _, sprite in ipairs(sheet.sprites) do
    if 2 * sprite.pivot[1] ~= sprite.cell_width or 2 * sprite.pivot[2] ~= sprite.cell_height then
      return true
    end
  end
  return false
end

---@param sprite atlasrun.Sprite
---@param anchored boolean
---@return table
local function entry_of(sprite, anchored)
  local entry = json_sheet.frame(sprite, 1)
  entry.filename, entry.anchor = sprite.name, anchored and entry.anchor or nil
  entry.frame.w, entry.frame.h =
    math.max(sprite.width, NEARLY_NOTHING), math.max(sprite.height, NEARLY_NOTHING)
  if sprite.slice then
    local left, top, right, bottom = table.unpack(sprite.slice)
    entry.scale9Borders =
      json_sheet.rect(left, top, sprite.cell_width - left - right, sprite.cell_height - top - bottom)
  end
  return entry
end

---@param sheet atlasrun.Sheet
---@param url_of fun(name: string): string
---@return table[]
local function textures_of(sheet, url_of)
  local textures, anchored = {}, has_pivots(sheet)
  for index, page in ipairs(sheet.pages) do
    local frames, size = {}, json_sheet.size(page.width, page.height)
    for at, sprite in ipairs(page.sprites) do
      frames[at] = entry_of(sprite, anchored)
    end
    textures[index] = atlas.json.object({
      image = url_of(page.image),
      format = "RGBA8888",
      size = size,
      scale = sheet.resolution,
      frames = frames,
    }, { "image", "format", "size", "scale" })
  end
  return textures
end

---@param clip atlasrun.SheetClip
---@param texture string the key that the game must load the atlas under
---@param prefix string
---@return table
local function animation_of(clip, texture, prefix)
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
    key = prefix .. clip.name,
    type = "frame",
    duration = tonumber(escape.number(math.max(clip.duration, 1))),
    ["repeat"] = clip.loop and -1 or 0,
    frames = frames,
    events = clip.events,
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
---@param options table
local function add_gpu_files(job, map, file, options)
  local astc = gpu.formats(map).astc
  local problem = obstacle(map, astc)
  if problem then
    return job:warn("phaser: Phaser gets only the ordinary pages, as " .. problem)
  end
  for _, engine in ipairs { "phaser", "phaser4" } do
    local images = gpu.images(job, map, astc, engine == "phaser4" and "flipped" or nil)
    local url_of = urls.of(job, options)
    for index, image in ipairs(images) do
      file.textures[index].image = url_of(image)
    end
    job:add_file(("%s.%s.astc.json"):format(job.name, engine), atlas.json.encode(file, 4) .. "\n")
  end
end

atlas.exporter {
  name = "phaser",
  summary = "a multiatlas for Phaser 3 and 4, with its animations",
  options = {
    {
      name = "key",
      type = "string",
      help = "the key that the game loads the atlas under; by default the pipeline's name",
    },
    {
      name = "prefix",
      type = "string",
      help = "put before each animation's key; by default `key` and a slash",
    },
    urls.OPTION,
  },
  whole_frames = true,
  check_name = function(kind, name)
    return (RESERVED[kind] or {})[name] and "Phaser keeps that name for itself" or nil
  end,
  write = function(job, map, options)
    local sheet, animations = sheets.of(job, map, "phaser"), {}
    sheets.fill_empty_frames(job, sheet)
    local textures, key = textures_of(sheet, urls.of(job, options)), options.key or sheet.name
    for index, clip in ipairs(sheet.clips) do
      animations[index] = animation_of(clip, key, options.prefix or key .. "/")
    end
    local file = atlas.json.object(
      { textures = textures, anims = animations, meta = { app = "atlasrun" } },
      { "textures" }
    )
    job:add_file(job.name .. ".phaser.json", atlas.json.encode(file, 4) .. "\n")
    if gpu.formats(map)[1] then
      add_gpu_files(job, map, file, options)
    end
  end,
}
