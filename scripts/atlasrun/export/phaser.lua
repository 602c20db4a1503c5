-- A Phaser 3 multiatlas. The same file holds the clips, in the form that `load.animation` reads.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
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
  end,
}
