---@meta atlasrun.native.codec

---@alias atlasrun.ColorMode "srgb"|"stored"

---@class atlasrun.Format
---@field name string as scripts spell it
---@field title string as messages do
---@field ending string without the dot
---@field endings string[] all that such files go by
---@field mime string
---@field block integer pages and pieces must lie on a grid of this many pixels
---@field opaque boolean it has no alpha
---@field exact_alpha boolean at any quality
---@field lossless boolean without a quality, it keeps all four channels everywhere
---@field lossy boolean it takes a quality
---@field palette boolean a picture of at most 256 colours takes fewer bytes
---@field heavy_sheets boolean a sheet often takes more bytes than its frames do as separate files

---@class atlasrun.Probe
---@field format string? if the file starts as an image does
---@field foreign string? the title of a picture format that cannot be read, by its content or its ending
---@field is_video boolean it is animated, or of a format that only `video` reads
---@field width integer
---@field height integer
---@field problem string? in place of the size

---The functions that take a list work on all cores.
---@class atlasrun.native.codec
---@field formats table<string, atlasrun.Format> by name
---@field format_names string[] sorted
---@field probe fun(paths: string[]): atlasrun.Probe[]
---@field load fun(paths: string[], color: atlasrun.ColorMode?): atlasrun.Image[]?, string?, integer? or nil, the cause, and which file
---@field origins table<atlasrun.Image, string> the file of each image that `load` has converted
---@field stored fun(image: atlasrun.Image): atlasrun.Image its file's stored values, if `load` converted it and it is unchanged; else itself
---@field decode fun(bytes: string, color: atlasrun.ColorMode?): atlasrun.Image "stored" by default
---@field sniff fun(bytes: string): string?
---@field encode fun(images: atlasrun.Image[], format: string?, quality: integer?, effort: integer?): string[]
local codec = {}

return codec
