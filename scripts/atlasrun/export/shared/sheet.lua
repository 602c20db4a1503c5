-- An undiced atlas as the engines' own formats see it: pages of sprites, one for each frame.
local atlas = require "atlasrun.api"

---@class atlasrun.Sprite
---@field name string
---@field page integer counting from 1
---@field x integer on the page
---@field y integer
---@field width integer upright; 0 for an empty frame
---@field height integer
---@field rotated boolean
---@field left integer in the cell
---@field top integer
---@field cell_width integer
---@field cell_height integer
---@field pivot number[]
---@field slice integer[]? left, top, right and bottom
---@field boxes table<string, number[]>?
---@field points table<string, number[]>?
---@field meta any

---@class atlasrun.SheetClip
---@field name string
---@field sprites atlasrun.Sprite[]
---@field durations number[]
---@field duration number of one pass
---@field loop boolean
---@field events { [1]: integer, [2]: string }[]? with positions from 0

---@class atlasrun.SheetPage
---@field image string
---@field width integer
---@field height integer
---@field bled boolean?
---@field sprites atlasrun.Sprite[]

---@class atlasrun.Sheet
---@field name string the pipeline's, which all its resolutions share
---@field resolution number
---@field pages atlasrun.SheetPage[]
---@field sprites atlasrun.Sprite[] in the frames' order
---@field clips atlasrun.SheetClip[] in natural order

local sheet = {}

---@param job atlasrun.Job
---@param map atlasrun.Map
---@return atlasrun.Sprite[]
local function sprites_of(job, map)
  local sprites = {}
  for index, frame in ipairs(map.frames) do
    local draw = frame.draws[1]
    local piece, rotated =
      draw and map.pieces[draw[1] + 1] or { 0, 0, 0, 0, 0 }, draw ~= nil and draw[4] ~= nil
    sprites[index] = {
      name = frame.name,
      page = piece[1] + 1,
      x = piece[2],
      y = piece[3],
      width = piece[rotated and 5 or 4],
      height = piece[rotated and 4 or 5],
      rotated = rotated,
      left = draw and frame.box[1] + draw[2] or 0,
      top = draw and frame.box[2] + draw[3] or 0,
      cell_width = frame.size[1],
      cell_height = frame.size[2],
      pivot = frame.pivot,
      slice = draw and frame.slice,
      boxes = frame.boxes,
      points = frame.points,
    }
    if frame.meta ~= nil then -- once it is parsed, an empty object looks like an empty list
      sprites[index].meta = job.frames[index].meta
    end
  end
  return sprites
end

---An empty frame lies on no page. It is listed with its clip, for engines that look for a clip on one page.
---@param name string
---@param entry { frames: integer[], durations: number[], loop: boolean, events: table? }
---@param sprites atlasrun.Sprite[]
---@return atlasrun.SheetClip
local function clip_of(name, entry, sprites)
  local clip, page =
    {
      name = name,
      sprites = {},
      durations = entry.durations,
      duration = 0,
      loop = entry.loop,
      events = entry.events,
    }, nil
  for at, index in ipairs(entry.frames) do
    clip.sprites[at], clip.duration = sprites[index + 1], clip.duration + entry.durations[at]
    page = page or clip.sprites[at].width > 0 and clip.sprites[at].page
  end
  for _, sprite in ipairs(clip.sprites) do
    sprite.page = sprite.width == 0 and page or sprite.page
  end
  return clip
end

---@param job atlasrun.Job
---@param map atlasrun.Map
---@param format string
---@return atlasrun.Sheet
function sheet.of(job, map, format)
  local name = map.resolution and job.name:match "^(.+)@[^@]+x$" or job.name
  local self =
    { name = name, resolution = map.resolution or 1, pages = {}, sprites = sprites_of(job, map), clips = {} }
  for index, page in ipairs(map.pages) do
    self.pages[index] =
      { image = page.image, width = page.width, height = page.height, bled = page.bled, sprites = {} }
    if page.data then
      job:warn(
        ("%s: %s holds data, which this format cannot say; load it yourself, unpremultiplied"):format(
          format,
          page.image
        )
      )
    end
  end
  if not self.pages[1] then -- every frame is empty, but an engine wants an image
    self.pages[1] = { image = ("%s.%s.png"):format(job.name, format), width = 1, height = 1, sprites = {} }
    job:add_file(self.pages[1].image, atlas.image(1, 1):encode "png")
  end
  for index, clip in ipairs(atlas.text.sort(atlas.text.keys(map.clips))) do
    self.clips[index] = clip_of(clip, map.clips[clip], self.sprites)
  end
  for _, sprite in ipairs(self.sprites) do
    table.insert(self.pages[sprite.page].sprites, sprite)
  end
  return self
end

---@param image atlasrun.Image
---@return integer[]? # a pixel that stays clear under filtering
local function clear_spot(image)
  for y = 0, image.height - 3, 3 do
    for x = 0, image.width - 3, 3 do
      if not image:ink_box(x, y, 3, 3) then
        return { x + 1, y + 1 }
      end
    end
  end
end

---Points each empty frame at a clear pixel, where its page has one: some readers trip over a size of 0.
---@param job atlasrun.Job
---@param self atlasrun.Sheet
function sheet.fill_empty_frames(job, self)
  for index, page in ipairs(self.pages) do
    local spot
    for _, sprite in ipairs(page.sprites) do
      if sprite.width == 0 and spot == nil then
        spot = not job.pages[index] and { 0, 0 } or clear_spot(job.pages[index].image) or false
      end
      if sprite.width == 0 and spot then
        sprite.x, sprite.y, sprite.width, sprite.height = spot[1], spot[2], 1, 1
      end
    end
  end
end

---The room inside a nine-slice, from its box named `content`.
---@param sprite atlasrun.Sprite
---@return number[]? # insets: left, top, right and bottom
function sheet.padding(sprite)
  local box = (sprite.boxes or {}).content
  if not box then
    return nil
  end
  local insets = { box[1], box[2], sprite.cell_width - box[1] - box[3], sprite.cell_height - box[2] - box[4] }
  for side, inset in ipairs(insets) do
    insets[side] = math.max(inset, 0)
  end
  return insets
end

return sheet
