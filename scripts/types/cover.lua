---@meta atlasrun.native.cover

---Other tools' mattes. Both functions work on all cores.
---@class atlasrun.native.cover
local cover = {}

---@param pictures atlasrun.Image[]
---@return atlasrun.Image[] covers whose alpha is the matte
---@return ("alpha"|"grey"|"color")[] kinds how each picture held it; an opaque one in colour covers everything
function cover.read(pictures) end

---@param images atlasrun.Image[]
---@param covers atlasrun.Image[] of the same sizes
---@return atlasrun.Image[] # new images, with their alpha multiplied by that of the covers
function cover.apply(images, covers) end

return cover
