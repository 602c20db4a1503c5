---@meta atlasrun.native.aseprite

---@class atlasrun.AsepriteLayer
---@field name string
---@field parent integer? its group
---@field group boolean
---@field visible boolean
---@field reference boolean

---@class atlasrun.AsepriteTag
---@field name string
---@field from integer frames count from 1
---@field to integer
---@field repeats integer 0 is for ever
---@field reverse boolean
---@field pingpong boolean

---@class atlasrun.AsepriteKey a slice's shape from one frame on
---@field frame integer
---@field box integer[] {x, y, width, height}
---@field center integer[]? likewise, from the box's corner
---@field pivot integer[]? {x, y} from the box's corner

---@class atlasrun.AsepriteFacts
---@field width integer
---@field height integer
---@field pixel integer[] a pixel's width and height, as a ratio
---@field durations integer[] in milliseconds, for each frame
---@field layers atlasrun.AsepriteLayer[] from the bottom up, each group before its content
---@field tags atlasrun.AsepriteTag[]
---@field slices { name: string, keys: atlasrun.AsepriteKey[] }[]

---An open file. It can be closed.
---@class atlasrun.AsepriteSprite
---@field describe fun(self: atlasrun.AsepriteSprite): atlasrun.AsepriteFacts
---@field draw atlasrun.AsepriteDraw those frames of the layers that are shown, or nil and the cause

---@alias atlasrun.AsepriteDraw fun(self: any, first: integer, last: integer, shown: boolean[], color: string?): atlasrun.Image[]?, string?

---@class atlasrun.native.aseprite
---@field open fun(path: string): atlasrun.AsepriteSprite?, string?
local aseprite = {}

return aseprite
