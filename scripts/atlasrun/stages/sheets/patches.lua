-- The islands of a sheet's ink, and the bodies of an island, as patches that can be cut out.
local atlas = require "atlasrun.api"

---@class atlasrun.Patch: atlasrun.Island its box is on the sheet
---@field source { image: atlasrun.Image, labels: atlasrun.Image, island: atlasrun.Island } where its pixels are

local patches = { MOST = 200000 }

local SHORE = 48 -- ink no more opaque than this, such as a key's haze or a glow's fringe, joins no two figures
local TANGLED = 16 -- the boxes of figures cover a sheet about once; those of a hatched pattern, many times
local EVEN = 0.015 -- the share by which poses differ in ink by chance

---@param image atlasrun.Image
---@param labels atlasrun.Image
---@param islands atlasrun.Island[]
---@param corner { x: integer, y: integer } the image's, on the sheet
---@return atlasrun.Patch[]
local function listed(image, labels, islands, corner)
  local list = {}
  for index, island in ipairs(islands) do
    list[index] = {
      x = corner.x + island.x,
      y = corner.y + island.y,
      width = island.width,
      height = island.height,
      ink = island.ink,
      faint = island.faint,
      label = index,
      source = { image = image, labels = labels, island = island },
    }
  end
  return list
end

---@param image atlasrun.Image
---@param without_straits boolean?
---@return atlasrun.Patch[]? # nil if there are too many
---@return atlasrun.Strait[]
function patches.of(image, without_straits)
  local labels, islands, straits =
    atlas.kernels.shape.find_islands(image, SHORE, patches.MOST, without_straits)
  return labels and listed(image, labels, islands, { x = 0, y = 0 }), straits
end

---@param image atlasrun.Image
---@return atlasrun.Patch[] # none if they are a pattern, which would take too long to look at one by one
function patches.of_figures(image)
  local list, area = patches.of(image, true) or {}, 0
  for _, patch in ipairs(list) do
    area = area + patch.width * patch.height
  end
  return area <= TANGLED * image.width * image.height and list or {}
end

---@param image atlasrun.Image
---@param list atlasrun.Patch[]
---@param box atlasrun.Rect the image's place on the sheet
---@return atlasrun.Image
function patches.paint(image, list, box)
  for _, patch in ipairs(list) do
    local from = patch.source
    atlas.kernels.shape.copy_island(
      image,
      patch.x - box.x,
      patch.y - box.y,
      from.image,
      from.labels,
      from.island
    )
  end
  return image
end

---@param list atlasrun.Patch[]
---@param box atlasrun.Rect on the sheet
---@return atlasrun.Image # that part of the sheet, with no other ink than theirs
function patches.picture(list, box)
  return patches.paint(atlas.image(box.width, box.height), list, box)
end

---@param bodies atlasrun.Island[]
---@param ink integer of them all
---@return number # how far they are from equal shares, as a part of such a share
local function unevenness(bodies, ink)
  local sum = 0
  for _, body in ipairs(bodies) do
    sum = sum + (body.ink * #bodies / ink - 1) ^ 2
  end
  return math.sqrt(sum / #bodies)
end

---Poses have much the same ink, so a cut that leaves them unequal has given one the limb of another.
---@param patch atlasrun.Patch
---@param least number pixels in a body
---@param neck integer the thickest joint, in % of the thinner body
---@return atlasrun.Patch[] # which hold all its ink; none if it is one body
function patches.bodies(patch, least, neck)
  local image, find = patches.picture({ patch }, patch), atlas.kernels.shape.find_bodies
  local labels, bodies = find(image, SHORE, math.ceil(least), neck)
  local off = bodies[2] and unevenness(bodies, patch.ink) or 0
  if off > EVEN then
    local other_labels, others = find(image, SHORE, math.ceil(least), neck, true)
    if unevenness(others, patch.ink) < off - EVEN then
      labels, bodies = other_labels, others
    end
  end
  return listed(image, labels, bodies, patch)
end

---@param a atlasrun.Rect
---@param b atlasrun.Rect
---@return atlasrun.Rect
function patches.union(a, b)
  local x, y = math.min(a.x, b.x), math.min(a.y, b.y)
  local right, bottom = math.max(a.x + a.width, b.x + b.width), math.max(a.y + a.height, b.y + b.height)
  return { x = x, y = y, width = right - x, height = bottom - y }
end

return patches
