---@meta atlasrun.native.codec

---@class atlasrun.Probe
---@field format string? if the file starts as an image does
---@field width integer
---@field height integer
---@field problem string? in place of the size

---The functions that take a list work on all cores.
---@class atlasrun.native.codec
---@field probe fun(paths: string[]): atlasrun.Probe[]
---@field load fun(paths: string[]): atlasrun.Image[]?, string?, integer? or nil, the cause, and which file
---@field decode fun(bytes: string): atlasrun.Image
---@field sniff fun(bytes: string): string?
---@field encode fun(images: atlasrun.Image[], format: string?, quality: integer?, effort: integer?): string[]
local codec = {}

return codec
