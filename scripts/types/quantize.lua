---@meta atlasrun.native.quantize

---@class atlasrun.native.quantize
local quantize = {}

---New images of at most `colors` colours, made on all cores. Each run of images gets one palette.
---@param images atlasrun.Image[]
---@param lengths integer[] of the runs, which add up to the number of images
---@param colors integer
---@param dither boolean
---@return atlasrun.Image[]
function quantize.run(images, lengths, colors, dither) end

return quantize
