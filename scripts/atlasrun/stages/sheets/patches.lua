-- The islands of a sheet's ink, and the bodies of an island, as patches that can be cut out.
local atlas = require "atlasrun.api"

---@class atlasrun.Patch: atlasrun.Island its box is on the sheet
---@field source { image: atlasrun.Image, labels: atlasrun.Image, island: atlasrun.Island } where its pixels are

local patches = { MOST = 200000 }

local SHORE = 48 -- ink no more opaque than this, such as a key's haze or a glow's fringe, joins no two figures

---@param image atlasrun.Image
---@param labels atlasrun.Image
---@param islands atlasrun.Island[]
---@param corner atlasrun.Point the image's, on the sheet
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
---@return atlasrun.Patch[]? # nil if there are too many
---@return atlasrun.Strait[]
function patches.of(image)
  local labels, islands, straits = atlas.kernels.shape.find_islands(image, SHORE, patches.MOST)
  return labels and listed(image, labels, islands, { x = 0, y = 0 }), straits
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

---@param patch atlasrun.Patch
---@param least number pixels in a body
---@param neck integer the thickest joint, in % of the thinner body
---@return atlasrun.Patch[] # which hold all its ink; none if it is one body
function patches.bodies(patch, least, neck)
  local image = patches.picture({ patch }, patch)
  local labels, bodies = atlas.kernels.shape.find_bodies(image, SHORE, math.ceil(math.max(least, 1)), neck)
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
