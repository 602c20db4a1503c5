-- A clip's onion skin: its silhouettes added up, over a strip of its frames.
local anchor = require "atlasrun.stages.onion.anchor"
local atlas = require "atlasrun.api"

local picture = {}

local GROUND, TILE = { 16, 16, 20, 255 }, { 52, 52, 60, 255 }
local MARGIN, BAR = 4, 3
-- A longer strip goes on in further rows, and one with more pixels shows only some of the frames.
local WIDEST, MOST_PIXELS = 8192, 1 << 25

---@param turn number from 0 to 1, round the hue circle from red
---@return integer r, integer g, integer b
local function hue(turn)
  local function channel(offset)
    return math.floor(255 * math.max(0, math.min(math.abs((6 * turn + offset) % 6 - 3) - 1, 1)) + 0.5)
  end
  return channel(0), channel(4), channel(2)
end

---@param frames atlasrun.Frame[]
---@return atlasrun.Skin[], atlasrun.Rect
local function skins_of(frames)
  local corners, skins = anchor.corners(frames), {}
  local box = anchor.bounds(frames, corners, true) or { x = 0, y = 0, width = 1, height = 1 }
  for index, frame in ipairs(frames) do
    local corner, r, g, b = corners[frame], hue((index - 1) / #frames)
    skins[index] = { image = frame.image, x = corner.x - box.x, y = corner.y - box.y, r = r, g = g, b = b }
  end
  if #skins == 1 then
    skins[1].g, skins[1].b = 255, 255
  end
  return skins, box
end

---@param skin atlasrun.Skin
---@param box atlasrun.Rect
---@return atlasrun.Image
local function tile_of(skin, box)
  local tile = atlas.image(box.width, box.height + BAR):fill(table.unpack(TILE))
  tile:composite(skin.image, skin.x, skin.y)
  return tile:fill(skin.r, skin.g, skin.b, 255, 0, box.height, box.width, BAR)
end

---@param frames atlasrun.Frame[]
---@param zoom integer of the silhouettes
---@return atlasrun.Image
---@return integer # the strip shows one frame in so many
function picture.draw(frames, zoom)
  local skins, box = skins_of(frames)
  local stack = atlas.image(box.width, box.height)
  atlas.kernels.shape.add_skins(skins, stack, table.unpack(GROUND))
  stack = zoom > 1 and stack:resized(box.width * zoom, box.height * zoom, "nearest") or stack

  local across, down, top = box.width + MARGIN, box.height + BAR + MARGIN, stack.height + 2 * MARGIN
  local columns = math.max(WIDEST // across, 1)
  local room =
    math.max(math.min(MOST_PIXELS // (across * down), (atlas.limits.side - top) // down * columns), 1)
  local step = (#skins - 1) // room + 1
  local last = (#skins - 1) // step
  local width = math.max(math.min(last + 1, columns) * across, stack.width + MARGIN) + MARGIN
  local image = atlas.image(width, top + (last // columns + 1) * down):fill(table.unpack(GROUND))
  image:paste(stack, MARGIN, MARGIN)
  for at = 0, last do
    image:paste(
      tile_of(skins[at * step + 1], box),
      MARGIN + at % columns * across,
      top + at // columns * down
    )
  end
  return image, step
end

return picture
