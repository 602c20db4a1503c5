-- Frames.
local errors = require "atlasrun.util.errors"
local images = require "atlasrun.native.image"
local options = require "atlasrun.options"

---@class atlasrun.Rect
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class atlasrun.Draw a piece's pixels, as they lie in its own frame, put into a cell
---@field piece integer an index into job.pieces
---@field x integer in the cell
---@field y integer
---@field turn integer? as in the map

---@class atlasrun.Frame
---@field name string
---@field image atlasrun.Image the whole cell
---@field clip string? the clip that it came with
---@field pivot number[] {x, y} in the cell; the middle until it is read or set
---@field data boolean? its channels are data, which no stage alters
---@field alone boolean? never trimmed or diced, and stored on a page of exactly its own size
---@field format "webp"|"png"|"jpeg"|nil of that page
---@field quality integer? likewise
---@field backdrop integer? the shade that `key` removed, as 0xrrggbb
---@field box atlasrun.Rect from the first layout step on
---@field draws atlasrun.Draw[] likewise
local Frame = {}

local frame = {}

local SIDE = { type = "integer", min = -32768, max = 32768 }
local PIVOT = { name = "frame.pivot", type = "point" }

---@param self any
---@return atlasrun.Image
local function image_of(self)
  if type(self) ~= "table" or self.name == nil and self.image == nil then
    errors.raise "pad is a method of a frame; write frame:pad, with a colon"
  elseif not images.is_image(self.image) then
    errors.raise(
      "frame.image must be an image, not %s; correct the stage that set it",
      options.show(self.image)
    )
  end
  return self.image
end

---Grows the cell by clear pixels, and moves the pivot along. A negative amount cuts.
---@param left integer
---@param top integer? by default as left
---@param right integer? by default as left
---@param bottom integer? by default as top
function Frame:pad(left, top, right, bottom)
  local image = image_of(self)
  local amounts = { left, top or left, right or left, bottom or top or left }
  for index, name in ipairs { "left", "top", "right", "bottom" } do
    SIDE.name = name
    amounts[index] = options.convert("frame:pad", SIDE, amounts[index])
  end
  local pivot = options.convert("frame:pad", PIVOT, self.pivot)
  self.image = image:padded(table.unpack(amounts))
  self.pivot = { pivot[1] + amounts[1], pivot[2] + amounts[2] }
end

local metatable = { __name = "atlasrun.frame" }

function metatable.__index(self, key)
  if key == "pivot" then
    local image = image_of(self)
    self.pivot = { image.width / 2, image.height / 2 }
    return self.pivot
  end
  return Frame[key]
end

---@param fields table
---@return atlasrun.Frame
function frame.new(fields)
  return setmetatable(fields, metatable)
end

---The name of a frame or a clip must survive JSON, C strings and file names.
---@param kind string
---@param name any
function frame.check_name(kind, name)
  if type(name) ~= "string" or name == "" then
    errors.raise("a %s's name must be a string that is not empty, not %s", kind, options.show(name))
  elseif not utf8.len(name) or name:find "%z" then
    local escaped = name:gsub("[%z\x80-\xff]", function(byte)
      return ("\\x%02x"):format(byte:byte())
    end)
    errors.raise(
      "the %s name '%s' is not plain UTF-8 text, so the map cannot hold it; rename it",
      kind,
      escaped
    )
  end
end

return frame
