---@meta atlasrun.native.pixels

---@class atlasrun.native.pixels
---@field solid_error fun(before: atlasrun.Image, after: atlasrun.Image): integer, integer the summed colour difference, and the pixels solid in both
---@field release_clear fun(image: atlasrun.Image) frees the memory behind its clear rows; no pixel changes
---@field settle fun(images: atlasrun.Image[]) makes each pixel with alpha 0 (0, 0, 0, 0)
---@field resized fun(images: atlasrun.Image[], sizes: integer[][], filter: string?): atlasrun.Image[]
---@field shared fun(a: atlasrun.Image, b: atlasrun.Image): boolean whether they have one buffer
---@field inks fun(images: atlasrun.Image[]): integer[]
local pixels = {}

return pixels
