-- Which frame each image handle belongs to. Between steps every frame has a handle of its own, so a step can
-- change it in place. A handle that a script gives to a frame is on loan until then: what is painted through it
-- shows in the frame, unless it goes on to another frame, as a canvas does that is repainted for each.
local codec = require "atlasrun.native.codec"
local dependencies = require "atlasrun.context.dependencies"
local is_image = require("atlasrun.native.image").is_image
local pixels = require "atlasrun.native.pixels"

local images = {}

---@type table<atlasrun.Image, table> the fields of the frame that each was last given to
local holders = setmetatable({}, { __mode = "k" })
---@type table<atlasrun.Image, atlasrun.Image|false> each handle on loan, with its pixels as they were given
local loans = setmetatable({}, { __mode = "k" })

---@param image atlasrun.Image
---@return atlasrun.Image # another handle, which knows the file that the first was read from
function images.copy(image)
  local copy = image:copy()
  codec.origins[copy] = codec.origins[image]
  return copy
end

---@param fields table a frame's
---@param image atlasrun.Image that nobody else will use
function images.give(fields, image)
  loans[fields.image or image] = nil
  fields.image, holders[image] = image, fields
end

---@param fields table a frame's
---@param image atlasrun.Image
function images.lend(fields, image)
  local holder = holders[image]
  if fields.image == image then
    return
  elseif holder and holder.image == image then
    if not loans[image] then
      return images.give(fields, images.copy(image))
    end
    images.give(holder, loans[image])
  end
  images.give(fields, image)
  loans[image] = images.copy(image)
end

---A script that paints and then looks at the result through the frame means that paint for that frame.
---@param image atlasrun.Image
function images.note_read(image)
  if loans[image] and not pixels.shared(loans[image], image) then
    loans[image] = false
  end
end

---A data frame keeps the values that its file stores, though that was read before anyone knew it for data.
---@param fields table a frame's
function images.restore_data(fields)
  if fields.data and codec.origins[fields.image] then
    dependencies.add("path", codec.origins[fields.image])
  end
  local stored = fields.data and codec.stored(fields.image)
  if stored and stored ~= fields.image then
    images.give(fields, stored)
  end
end

function images.end_loans()
  for image in pairs(loans) do
    if is_image(image) then -- a weak key outlives its finalizer, as that of a removed frame does
      images.give(holders[image], images.copy(image))
    end
  end
end

return images
