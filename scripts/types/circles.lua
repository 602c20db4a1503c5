---@meta atlasrun.native.circles

---@class atlasrun.native.circles
---@field FINEST integer the most that size / min_radius may be
local circles = {}

---Packs circles into a square data texture that tiles.
---@param size integer
---@param min_radius number
---@param max_radius number
---@param gap number
---@param bias number
---@param seed integer
---@return atlasrun.Image image, integer count
function circles.texture(size, min_radius, max_radius, gap, bias, seed) end

return circles
