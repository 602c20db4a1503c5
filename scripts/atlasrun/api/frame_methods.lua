-- The ways to change a frame's cell so that its pivot, and any other geometry, stays on the same pixels.
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local host = require "atlasrun.native.host"
local options = require "atlasrun.options"

---@class atlasrun.Frame
local Frame = frames.methods

local SIDE = host.limits.side
local FILTER = { name = "filter", type = "choice", choices = { "cubic", "linear", "area", "nearest" } }

---@param owner string
---@param width any
---@param height any
---@return integer, integer
local function size_of(owner, width, height)
  return options.integer(owner, "width", width, 1, SIDE), options.integer(owner, "height", height, 1, SIDE)
end

---@param self any
---@param method string
---@return atlasrun.Image
local function image_of(self, method)
  if not frames.is_frame(self) then
    errors.raise("%s is a method of a frame; write frame:%s, with a colon", method, method)
  end
  return self.image
end

---Replaces the cell by a picture that was made from it. A point (px, py) of the old cell lies at
---(px * scale_x + x, py * scale_y + y) in the new one. A pivot that was never set stays in the middle.
---@param image atlasrun.Image
---@param x number
---@param y number
---@param scale_x number? 1 by default
---@param scale_y number? by default as scale_x
function Frame:transform(image, x, y, scale_x, scale_y)
  local before = image_of(self, "transform")
  options.convert("frame:transform", { name = "image", type = "image" }, image)
  local move =
    { x = x, y = y, scale_x = scale_x or 1, scale_y = scale_y or scale_x or 1, from = before, to = image }
  for _, name in ipairs { "x", "y", "scale_x", "scale_y" } do
    options.convert("frame:transform", { name = name, type = "number" }, move[name])
  end
  frames.move(self, move)
  self.image = image
end

---Keeps a part of the cell, which may reach beyond its edge. The frame stays where it was drawn.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
function Frame:crop(x, y, width, height)
  local image = image_of(self, "crop")
  x, y =
    options.integer("frame:crop", "x", x, -SIDE, SIDE), options.integer("frame:crop", "y", y, -SIDE, SIDE)
  local part = image:crop(x, y, size_of("frame:crop", width, height))
  self.pivot = self.pivot
  self:transform(part, -x, -y)
end

---Grows the cell by clear pixels. A negative amount cuts.
---@param left integer
---@param top integer? by default as left
---@param right integer? by default as left
---@param bottom integer? by default as top
function Frame:pad(left, top, right, bottom)
  local image = image_of(self, "pad")
  local amounts = { left, top or left, right or left, bottom or top or left }
  for index, name in ipairs { "left", "top", "right", "bottom" } do
    amounts[index] = options.integer("frame:pad", name, amounts[index], -SIDE, SIDE)
  end
  self.pivot = self.pivot
  self:transform(image:padded(table.unpack(amounts)), amounts[1], amounts[2])
end

---@param width integer
---@param height integer
---@param filter "cubic"|"linear"|"area"|"nearest"|nil
function Frame:resize(width, height, filter)
  local image = image_of(self, "resize")
  width, height = size_of("frame:resize", width, height)
  filter = options.convert("frame:resize", FILTER, filter or "cubic")
  self:transform(image:resized(width, height, filter), 0, 0, width / image.width, height / image.height)
end
