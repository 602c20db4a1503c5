-- The JSON that TexturePacker made usual, which PixiJS and Phaser read.
local atlas = require "atlasrun.api"

local json_sheet = {}

local RECT = { "x", "y", "w", "h" }
local ENTRY = { "filename", "frame", "rotated", "trimmed", "spriteSourceSize", "sourceSize", "anchor" }

---@param x number
---@param y number
---@param width number
---@param height number
---@return table
function json_sheet.rect(x, y, width, height)
  return atlas.json.object({ x = x, y = y, w = width, h = height }, RECT)
end

---@param width integer
---@param height integer
---@return table
function json_sheet.size(width, height)
  return atlas.json.object({ w = width, h = height }, RECT)
end

---@param named table<string, number[]>?
---@param unit number
---@return table<string, number[]>?
local function divided(named, unit)
  local copy = atlas.json.object {}
  for name, numbers in pairs(named or {}) do
    copy[name] = {}
    for index, number in ipairs(numbers) do
      copy[name][index] = number / unit
    end
  end
  return named and copy
end

---@param sprite atlasrun.Sprite
---@param unit number how many pixels the engine counts as one, for boxes and points
---@return table
function json_sheet.frame(sprite, unit)
  local width, height = sprite.width, sprite.height
  return atlas.json.object({
    frame = json_sheet.rect(sprite.x, sprite.y, width, height),
    rotated = sprite.rotated,
    trimmed = width ~= sprite.cell_width or height ~= sprite.cell_height,
    spriteSourceSize = json_sheet.rect(sprite.left, sprite.top, width, height),
    sourceSize = json_sheet.size(sprite.cell_width, sprite.cell_height),
    anchor = { x = sprite.pivot[1] / sprite.cell_width, y = sprite.pivot[2] / sprite.cell_height },
    boxes = divided(sprite.boxes, unit),
    points = divided(sprite.points, unit),
    meta = sprite.meta,
  }, ENTRY)
end

return json_sheet
