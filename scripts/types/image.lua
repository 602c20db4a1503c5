---@meta atlasrun.native.image

---A shared buffer of straight-alpha RGBA8. Pixels count from 0, and channels run from 0 to 255.
---@class atlasrun.Image
---@field width integer
---@field height integer
local Image = {}

---@param x integer
---@param y integer
---@return integer r, integer g, integer b, integer a
function Image:get(x, y) end

---@param x integer
---@param y integer
---@param r number
---@param g number
---@param b number
---@param a number
function Image:set(x, y, r, g, b, a) end

---Changes each pixel in place. A call that returns nothing leaves its pixel as it is.
---@param fn fun(r: integer, g: integer, b: integer, a: integer, x: integer, y: integer): number?, number?, number?, number?
---@return atlasrun.Image self
function Image:map(fn) end

---An image of its own with the same pixels. It costs nothing until either is written to.
---@return atlasrun.Image
function Image:copy() end

---A new image of a part, which may reach beyond the edge.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return atlasrun.Image
function Image:crop(x, y, width, height) end

---A new image, transposed if `turn & 4`, then mirrored left to right if `turn & 1` and top to bottom if `turn & 2`.
---@param turn integer
---@return atlasrun.Image
function Image:turned(turn) end

---A new image with clear pixels added round this one.
---@param left integer
---@param top integer
---@param right integer
---@param bottom integer
---@return atlasrun.Image
function Image:padded(left, top, right, bottom) end

---A new image, resampled with premultiplied alpha.
---@param width integer
---@param height integer
---@param filter "cubic"|"linear"|"area"|"nearest"|nil
---@return atlasrun.Image
function Image:resized(width, height, filter) end

---Sets every pixel, or those of a part.
---@param r number
---@param g number
---@param b number
---@param a number
---@param x integer?
---@param y integer?
---@param width integer?
---@param height integer?
---@return atlasrun.Image self
function Image:fill(r, g, b, a, x, y, width, height) end

---Copies another image, or a part of it, to (x, y), without blending.
---@param source atlasrun.Image
---@param x integer
---@param y integer
---@param from_x integer?
---@param from_y integer?
---@param width integer?
---@param height integer?
---@param turn integer?
---@return atlasrun.Image self
function Image:paste(source, x, y, from_x, from_y, width, height, turn) end

---The box round the pixels that are not clear, in all or in a part; nothing if there are none.
---@param x integer?
---@param y integer?
---@param width integer?
---@param height integer?
---@return integer? x, integer? y, integer? width, integer? height
function Image:ink_box(x, y, width, height) end

---@return integer # the number of pixels that are not clear
function Image:ink() end

---@param other atlasrun.Image
---@return boolean
function Image:equals(other) end

---@return string # four bytes a pixel, row by row
function Image:bytes() end

---@param format "png"|"webp"|"jpeg"|nil PNG by default
---@param quality integer? lossless without it
---@param effort integer? 0 to 9
---@return string # the file
function Image:encode(format, quality, effort) end

---@class atlasrun.native.image
---@field new fun(width: integer, height: integer, bytes: string?): atlasrun.Image
---@field is_image fun(value: any): boolean
---@field methods table<string, function> those of every image
local image = {}

return image
