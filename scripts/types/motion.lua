---@meta atlasrun.native.motion

---@class atlasrun.native.motion
local motion = {}

---For each pair of images of one size, the image that is that far between them along their motion.
---@param firsts atlasrun.Image[]
---@param seconds atlasrun.Image[]
---@param times number[] from 0, the first, to 1, the second
---@return atlasrun.Image[]
function motion.morph(firsts, seconds, times) end

return motion
