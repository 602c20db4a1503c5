---@meta atlasrun.native.paint

---A name such as "red", "#rgb", "#rgba", "#rrggbb", "#rrggbbaa", or { r, g, b [, a] } from 0 to 255.
---@alias atlasrun.PaintColor string|number[]

---@alias atlasrun.Blend
---| "over" # on top; the default
---| "under" # behind what is there
---| "atop" # only where there is ink, whose alpha stays
---| "add" # as light
---| "multiply" # as shade
---| "erase" # takes alpha away
---| "mask" # keeps only what the paint covers, and clears the rest of the image

---It has one of `color`, `linear` and `radial`.
---@class atlasrun.Style
---@field color atlasrun.PaintColor?
---@field linear number[]? a gradient along { x1, y1, x2, y2 }
---@field radial number[]? a gradient out from { x, y, radius } or { x, y, x_radius, y_radius }
---@field colors atlasrun.PaintColor[]? a gradient's, 2 to 64
---@field stops number[]? where each of them lies, rising from 0 to 1; evenly by default
---@field blend atlasrun.Blend?
---@field opacity number? 0 to 1
---@field antialias boolean? false paints whole pixels: those that are at least half covered
---@field stroke number? paints a line this wide along a shape's outline, and not its inside
---@field radius number? of a rectangle's corners
---@field angle number? of an ellipse, in degrees clockwise
---@field width number? of a line; 1 by default
---@field round boolean? false cuts a line's ends off flat

---@alias atlasrun.Paint atlasrun.PaintColor|atlasrun.Style

---For painting, pixel (0, 0) is the square from (0, 0) to (1, 1).
---@class atlasrun.Image
local Image = {}

---@param x number
---@param y number
---@param radius number
---@param paint atlasrun.Paint
---@return atlasrun.Image self
function Image:circle(x, y, radius, paint) end

---@param x number
---@param y number
---@param x_radius number
---@param y_radius number
---@param paint atlasrun.Paint
---@return atlasrun.Image self
function Image:ellipse(x, y, x_radius, y_radius, paint) end

---@param x number
---@param y number
---@param width number
---@param height number
---@param paint atlasrun.Paint
---@return atlasrun.Image self
function Image:rectangle(x, y, width, height, paint) end

---Filled by the non-zero rule.
---@param points number[] { x1, y1, x2, y2, ... }
---@param paint atlasrun.Paint
---@return atlasrun.Image self
function Image:polygon(points, paint) end

---A line through the points, with round joins.
---@param points number[] { x1, y1, x2, y2, ... }
---@param paint atlasrun.Paint
---@return atlasrun.Image self
function Image:line(points, paint) end

---Blends an image, which may be this one, with its corner at (x, y).
---@param source atlasrun.Image
---@param x integer?
---@param y integer?
---@param options { blend: atlasrun.Blend?, opacity: number? }?
---@return atlasrun.Image self
function Image:composite(source, x, y, options) end

---Blurs in place, with a standard deviation of about half the radius.
---@param radius number 0 to 1000
---@return atlasrun.Image self
function Image:blur(radius) end

return {}
