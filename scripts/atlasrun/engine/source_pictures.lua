-- Keeps small lossy pictures of some of one source's frames, as it delivers them. The choice depends on that source
-- alone, so that its lane can come from the cache.
local codec = require "atlasrun.native.codec"
local pixels = require "atlasrun.native.pixels"

---@class atlasrun.SourcePictures
---@field private seen integer frames
---@field private due number the count of those at which the next picture is taken
---@field private taken integer
---@field private most integer?
local SourcePictures = {}
SourcePictures.__index = SourcePictures

-- The pictures of one source share the pixels of about two full HD frames, which bounds time and bytes.
local ALL_PIXELS, PICTURE_PIXELS = 4 << 20, 1 << 20
-- How many pictures those pixels are spread over, for large frames and for small ones.
local FEWEST, MOST = 64, 512
local QUALITY, EFFORT = 70, 0

---@return atlasrun.SourcePictures
function SourcePictures.new()
  return setmetatable({ seen = 0, due = 0, taken = 0 }, SourcePictures)
end

---@param list atlasrun.Frame[]
---@return integer
local function affordable(list)
  local area = 0
  for _, frame in ipairs(list) do
    area = area + frame.image.width * frame.image.height
  end
  return math.min(math.max(ALL_PIXELS * #list // area, FEWEST), MOST)
end

---Spreads the pictures evenly. Where the length is not known, the gap doubles after each quarter of them.
---@private
---@param list atlasrun.Frame[]
---@param expected integer?
---@return atlasrun.Frame[]
function SourcePictures:choose(list, expected)
  local chosen = {}
  for _, frame in ipairs(list) do
    if self.seen >= self.due and self.taken < self.most and not frame.data then
      chosen[#chosen + 1], self.taken = frame, self.taken + 1
      self.due = self.due + (expected and expected / self.most or 1 << (4 * self.taken // self.most))
    end
    self.seen = self.seen + 1
  end
  return chosen
end

---@param list atlasrun.Frame[] that no step has seen yet
---@param expected integer? the source's frames in all
function SourcePictures:take(list, expected)
  if not list[1] then
    return
  end
  local most = self.most or affordable(list)
  self.most = most
  local count = math.max(math.min(expected or most, most), self.taken + 1)
  local share = math.min(ALL_PIXELS // count, PICTURE_PIXELS)
  local chosen, images, sizes = self:choose(list, expected), {}, {}
  for index, frame in ipairs(chosen) do
    local image = frame.image
    local scale = math.min(math.sqrt(share / (image.width * image.height)), 1)
    images[index], sizes[index] = image, { math.ceil(image.width * scale), math.ceil(image.height * scale) }
  end
  for index, bytes in ipairs(codec.encode(pixels.resized(images, sizes, "area"), "webp", QUALITY, EFFORT)) do
    local frame, image = chosen[index], images[index]
    frame.source_picture = {
      file = { name = frame.name, bytes = bytes },
      x = 0,
      y = 0,
      width = image.width,
      height = image.height,
    }
  end
end

return SourcePictures
