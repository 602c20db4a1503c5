---@meta atlasrun.native.animation

---It can be closed.
---@class atlasrun.native.Animation
---@field take fun(self: atlasrun.native.Animation): atlasrun.Image?, string? the next frame, or nil and the cause

---@class atlasrun.native.GifFacts
---@field width integer
---@field height integer
---@field delays integer[] in hundredths of a second
---@field repeats boolean
---@field profile string?

---@class atlasrun.native.Gif: atlasrun.native.Animation
---@field describe fun(self: atlasrun.native.Gif): atlasrun.native.GifFacts

---@class atlasrun.native.animation
---@field gif fun(path: string): atlasrun.native.Gif?, string?
---@field webp fun(path: string): atlasrun.native.Animation?, string?
---@field exif_turn fun(exif: string): integer that sets the picture upright, for `image:turned`
local animation = {}

return animation
