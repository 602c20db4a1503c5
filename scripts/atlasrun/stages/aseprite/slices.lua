-- A file's slices, as a frame's pivot, boxes, points and nine-slice.

---@alias atlasrun.aseprite.Shape { name: string, key: atlasrun.AsepriteKey } a slice in one frame

local slices = {}

---@param keys atlasrun.AsepriteKey[]
---@return table<integer, atlasrun.AsepriteKey>
local function by_frame(keys)
  local found = {}
  for _, key in ipairs(keys) do
    found[key.frame] = key
  end
  return found
end

---A key holds until the next one. One without an area hides its slice.
---@param facts atlasrun.AsepriteFacts
---@return atlasrun.aseprite.Shape[][] # for each frame
function slices.shapes(facts)
  local frames = {}
  for number in ipairs(facts.durations) do
    frames[number] = {}
  end
  for _, slice in ipairs(facts.slices) do
    local keys, shape = by_frame(slice.keys), nil
    for number, shapes in ipairs(frames) do
      local key = keys[number]
      if key then
        shape = key.box[3] > 0 and key.box[4] > 0 and { name = slice.name, key = key } or nil
      end
      shapes[#shapes + 1] = shape
    end
  end
  return frames
end

---@param shapes atlasrun.aseprite.Shape[]
---@return atlasrun.AsepriteKey[] # those of the nine-slices
function slices.nines(shapes)
  local keys = {}
  for _, shape in ipairs(shapes) do
    keys[#keys + 1] = shape.key.center and shape.key
  end
  return keys
end

---@param key atlasrun.AsepriteKey
---@param cell integer[] {x, y, width, height} on the canvas
---@return integer[]? # nil unless some of its centre lies in the cell
local function insets(key, cell)
  local center, found = assert(key.center), {}
  for axis = 1, 2 do
    local from = key.box[axis] + center[axis] - cell[axis]
    found[axis], found[axis + 2] = math.max(from, 0), math.max(cell[axis + 2] - from - center[axis + 2], 0)
    if found[axis] + found[axis + 2] >= cell[axis + 2] then
      return nil
    end
  end
  return found
end

---The fields of a frame that is the whole canvas.
---@param shapes atlasrun.aseprite.Shape[]
---@param facts atlasrun.AsepriteFacts
---@return table
function slices.of_canvas(shapes, facts)
  local boxes, points, pivot, nines = {}, {}, nil, slices.nines(shapes)
  for _, shape in ipairs(shapes) do
    local x, y, width, height = table.unpack(shape.key.box)
    local own = shape.key.pivot and { x + shape.key.pivot[1], y + shape.key.pivot[2] }
    boxes[shape.name], points[shape.name] = { x, y, width, height }, own
    if shape.name:lower() == "pivot" then
      pivot = own or { x + width / 2, y + height / 2 }
    end
    pivot = pivot or own
  end
  return {
    pivot = pivot,
    boxes = next(boxes) and boxes,
    points = next(points) and points,
    slice = #nines == 1 and insets(nines[1], { 0, 0, facts.width, facts.height }) or nil,
  }
end

---The fields of a frame that is cut out along one slice.
---@param key atlasrun.AsepriteKey
---@return table
function slices.of_cut(key)
  return { pivot = key.pivot, slice = key.center and insets(key, key.box) }
end

return slices
