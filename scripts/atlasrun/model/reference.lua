-- The reference: the frames as they stand at the first layout step, which the atlas is held to. It has shares of
-- their buffers that no script can reach, so any later write to a frame copies its buffer first.
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local handles = require "atlasrun.model.images"
local pixels = require "atlasrun.native.pixels"

---@class atlasrun.Reference
---@field frames { name: string, image: atlasrun.Image, data: boolean? }[]
---@field ink integer

local reference = {}

---@param fields table a frame's
---@param index integer
---@param pieces atlasrun.Piece[]
---@param stored boolean
local function start_layout(fields, index, pieces, stored)
  local width, height = stored and fields.image.width or 0, stored and fields.image.height or 0
  fields.box = fields.box or { x = 0, y = 0, width = width, height = height }
  if stored and not fields.draws then
    table.insert(pieces, { frame = index, x = 0, y = 0, width = width, height = height })
    fields.draws = { { piece = #pieces, x = 0, y = 0, turn = 0 } }
  end
  fields.draws = fields.draws or {}
end

---Starts each frame with ink as one piece.
---@param list atlasrun.Frame[]
---@param pieces atlasrun.Piece[]
---@return atlasrun.Reference
function reference.take(list, pieces)
  if #list == 0 then
    errors.raise "there are no frames to lay out; start the pipeline with a source, such as atlas.images"
  end
  local self, images, visual, seen = { frames = {}, ink = 0 }, {}, {}, {}
  for index, frame in ipairs(list) do
    if seen[frame.name] then
      errors.raise("two frames are named '%s'; give one another name", frame.name)
    end
    handles.restore_data(frames.fields(frame))
    seen[frame.name], images[index] = true, frame.image
    visual[#visual + 1] = not frame.data and frame.image or nil
  end
  pixels.settle(visual)
  for index, ink in ipairs(pixels.inks(images)) do
    local frame = list[index]
    self.frames[index] = { name = frame.name, image = frame.image:copy(), data = frame.data }
    self.ink = self.ink + ink
    start_layout(frames.fields(frame), index, pieces, ink > 0 or frame.data or false)
  end
  return self
end

---@param self atlasrun.Reference?
---@param list atlasrun.Frame[]
---@return string? # the name of the first frame that has changed since
function reference.first_changed(self, list)
  for index, wanted in ipairs(self and self.frames or {}) do
    local frame = list[index]
    if frames.is_frame(frame) and frame.name == wanted.name and not wanted.image:equals(frame.image) then
      return wanted.name
    end
  end
end

return reference
