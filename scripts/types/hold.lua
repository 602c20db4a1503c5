---@meta atlasrun.native.hold

---@class atlasrun.Held
---@field [integer] { image: atlasrun.Image, cuts: atlasrun.Rect[] } for each image; no cuts if it is as it was
---@field ink integer the visible pixels of all images
---@field saving integer those of them that need not be stored
---@field error number the mean squared error of a premultiplied channel of a visible pixel
---@field worst_error number the same for the worst image
---@field clean integer the images that were left alone because they have no noise

---@class atlasrun.native.hold
local hold = {}

---New images in which the parts that differ by no more than noise are equal, made on all cores.
---@param images atlasrun.Image[] those of a clip together, in playing order
---@param clips integer[] a number for each image, the same within a clip; 0 for an image in none
---@param tolerance integer from 1 to 255
---@param draws number the pieces that an image may be cut into, on average
---@param border integer
---@param block integer each side of a piece with its border is padded to a multiple of this
---@return atlasrun.Held
function hold.run(images, clips, tolerance, draws, border, block) end

return hold
