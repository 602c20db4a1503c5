---@meta atlasrun.native.gpu

---@class atlasrun.NativeGpuFormat
---@field name string
---@field ending string
---@field program string
---@field whole_blocks boolean
---@field blocks integer[] the sides that its blocks can have

---@class atlasrun.TextureSource
---@field image atlasrun.Image the page
---@field pieces atlasrun.Rect[] as they lie on it
---@field border integer
---@field mipmaps integer
---@field straight boolean? the texture's alpha is not premultiplied

---Of one piece at one level, in premultiplied values.
---@class atlasrun.TextureError
---@field visible integer texels
---@field color integer the summed differences
---@field alpha integer
---@field squares integer in all four channels
---@field stray integer texels that show, in a block where the piece and its border are clear

---@class atlasrun.native.gpu
---@field formats atlasrun.NativeGpuFormat[]
---@field block_bytes integer
---@field missing fun(format: string): string? what to install, if its program is not there
---@field encode fun(format: string, block: integer, source: atlasrun.TextureSource, effort: integer): string
---@field decode fun(format: string, block: integer, source: atlasrun.TextureSource, file: string): atlasrun.Image with straight alpha
local gpu = {}

---@param format string
---@param block integer
---@param source atlasrun.TextureSource
---@param file string
---@return atlasrun.TextureError[][]? # for each level and piece
---@return any # the first level as it is decoded; or after nil, why the file does not decode
function gpu.measure(format, block, source, file) end

return gpu
