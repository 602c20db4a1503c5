local atlas = require "atlasrun.api"

local INDEXED = 3 -- the colour type of a PNG of at most 256 colours

---Whether a picture has hard alpha and few colours.
---@param image atlasrun.Image
---@return boolean
return function(image)
  local solid = select(2, atlas.kernels.solid_error(image, image))
  return solid == image:ink() and image:encode("png", nil, 0):byte(26) == INDEXED
end
