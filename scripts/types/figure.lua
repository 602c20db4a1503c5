---@meta atlasrun.native.figure

---The largest solid shape in an image, without the haze, shadows, sparks and loose props round it.
---@class atlasrun.Figure: atlasrun.Rect
---@field area integer
---@field columns integer[] its pixels in each column of its box
---@field bottoms integer[] for each column, the image's row below the lowest of them; 0 if there is none
---@field silhouette atlasrun.Image? of its box's size

---@alias atlasrun.Figures table<integer, atlasrun.Figure|false> a list, with false for an empty image

---@class atlasrun.native.figure
local figure = {}

---Works on all cores.
---@param images atlasrun.Image[]
---@param with_silhouettes boolean?
---@return atlasrun.Figures
function figure.find(images, with_silhouettes) end

return figure
