---@meta atlasrun.native.embedded

---The files below scripts/, which the binary holds.
---@class atlasrun.native.embedded
---@field read fun(path: string): string?
---@field list fun(folder: string): string[] the paths below it, sorted
local embedded = {}

return embedded
