---@meta atlasrun.native.cells

---The true pixels of a picture, with the arguments that `frame:transform` needs.
---@class atlasrun.TruePixels
---@field image atlasrun.Image
---@field x number
---@field y number
---@field scale_x number
---@field scale_y number

---@class atlasrun.PixelGrid
---@field [integer] atlasrun.TruePixels for each image, if a grid is found
---@field found boolean
---@field exact boolean every cell was of one colour
---@field pitch number the side of a cell, in pixels
---@field misfit number 0 if all edges lie on the grid's lines, and 0.5 if they lie anywhere
---@field colors integer in the palette; 0 if the colours were left as they are

---@class atlasrun.native.cells
local cells = {}

---Finds one grid and one palette for the frames of a clip. Works on all cores.
---@param images atlasrun.Image[]
---@param pitch number? from 2 to 128; with it, a grid is always found
---@param colors integer? at most, without clear
---@return atlasrun.PixelGrid
function cells.recover(images, pitch, colors) end

return cells
