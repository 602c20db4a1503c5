-- A frame as a texture of Godot 4. Sprites there are centred, so each texture has the pivot in its middle.
local atlas = require "atlasrun.api"
local game_data = require "atlasrun.export.godot.game_data"
local outlines = require "atlasrun.export.shared.outlines"
local values = require "atlasrun.export.godot.values"

local textures = {}

---@param map atlasrun.Map
---@param frame table
---@return boolean # whether it needs the script; an AtlasTexture is one upright piece at its own size
function textures.is_scripted(map, frame)
  local draw = frame.draws[1]
  return draw ~= nil and (frame.draws[2] or draw[4] or map.resolution) ~= nil
end

---@param map atlasrun.Map
---@param frame table
---@param size integer[]
---@param corner number[]
---@return string[]
local function scripted(map, frame, size, corner)
  local pages, slots, numbers = {}, {}, {}
  for _, draw in ipairs(frame.draws) do
    local page, x, y, width, height = table.unpack(map.pieces[draw[1] + 1])
    if not slots[page] then
      slots[page] = #pages
      pages[#pages + 1] = ('ExtResource("%d")'):format(page + 1)
    end
    local left, top = frame.box[1] + draw[2], frame.box[2] + draw[3]
    table.move({ slots[page], x, y, width, height, left, top, draw[4] or 0 }, 1, 8, #numbers + 1, numbers)
  end
  local stops, needed = outlines.of(map, frame)
  local ways = {}
  for _, list in ipairs(needed and stops or {}) do
    table.move(list, 1, #list, #ways + 1, ways)
  end
  return {
    'script = SubResource("pieces")',
    ("pages = Array[Texture2D]([%s])"):format(table.concat(pages, ", ")),
    "draws = " .. values.numbers("PackedInt32Array", numbers),
    "stops = " .. values.numbers("PackedInt32Array", ways),
    "size = " .. values.numbers("Vector2i", size),
    "corner = " .. values.numbers("Vector2", corner),
    "resolution = " .. atlas.json.number(map.resolution or 1),
  }
end

---A region of size 0 would mean the whole page, so an empty frame is a whole cell of no page.
---@param map atlasrun.Map
---@param frame table
---@param size integer[]
---@param corner number[]
---@return string[]
local function plain(map, frame, size, corner)
  local draw = frame.draws[1]
  if not draw then
    return { "region = " .. values.numbers("Rect2", { 0, 0, size[1], size[2] }) }
  end
  local page, x, y, width, height = table.unpack(map.pieces[draw[1] + 1])
  local left, top = corner[1] + frame.box[1] + draw[2], corner[2] + frame.box[2] + draw[3]
  return {
    ('atlas = ExtResource("%d")'):format(page + 1),
    "region = " .. values.numbers("Rect2", { x, y, width, height }),
    "margin = " .. values.numbers("Rect2", { left, top, size[1] - width, size[2] - height }),
  }
end

---@param map atlasrun.Map
---@param frame table a nine-slice, which is one upright piece
---@param id string
---@return string
local function style_box(map, frame, id)
  local page, x, y, width, height = table.unpack(map.pieces[frame.draws[1][1] + 1])
  return table.concat({
    ('[sub_resource type="StyleBoxTexture" id="%s"]'):format(id),
    ('texture = ExtResource("%d")'):format(page + 1),
    "region_rect = " .. values.numbers("Rect2", { x, y, width, height }),
    game_data.margins(frame, { "texture_margin" }),
  }, "\n")
end

---@param blocks string[] gets its sub-resources
---@param map atlasrun.Map
---@param index integer of the frame, from 1
---@return string # how to refer to it
function textures.add(blocks, map, index)
  local frame, unit, size, corner = map.frames[index], map.resolution or 1, {}, {}
  for axis, pivot in ipairs(frame.pivot) do
    size[axis] = math.ceil(2 * math.max(pivot, frame.size[axis] - pivot) / unit)
    corner[axis] = size[axis] / 2 - pivot / unit
  end
  local is_scripted = textures.is_scripted(map, frame)
  local lines = (is_scripted and scripted or plain)(map, frame, size, corner)
  lines[#lines + 1] = "metadata/pivot = " .. values.numbers("Vector2", { size[1] / 2, size[2] / 2 })
  for _, entry in ipairs(game_data.of_frame(frame, unit)) do
    lines[#lines + 1] = ("metadata/%s = %s"):format(entry[1], entry[2])
  end
  if frame.slice and frame.draws[1] then
    blocks[#blocks + 1] = style_box(map, frame, "style_" .. index)
    lines[#lines + 1] = ('metadata/style_box = SubResource("style_%d")'):format(index)
  end
  blocks[#blocks + 1] = ('[sub_resource type="%s" id="frame_%d"]\nresource_name = %s\n%s'):format(
    is_scripted and "Texture2D" or "AtlasTexture",
    index,
    values.string(frame.name),
    table.concat(lines, "\n")
  )
  return ('SubResource("frame_%d")'):format(index)
end

return textures
