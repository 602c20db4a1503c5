-- What a frame carries for the game: boxes, points, a nine-slice and any other data. A script may write each in
-- several ways and edit it in place, so it is read into its one form whenever it is used.
local errors = require "atlasrun.util.errors"
local json = require "atlasrun.util.json"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"

local game_data = {}

local FAR, DEEPEST = 1 << 24, 50
local BOX, POINT, SLICE = { "x", "y", "width", "height" }, { "x", "y" }, { "left", "top", "right", "bottom" }

---@param value any a list, or a table with those fields
---@param fields string[]
---@param label string
---@param first_unsigned integer the entries from here on cannot be negative
---@return number[]
local function read_numbers(value, fields, label, first_unsigned)
  local list = {}
  for index, field in ipairs(type(value) == "table" and #value <= #fields and fields or {}) do
    local number = value[field] or value[index]
    local fits = type(number) == "number"
      and number >= (index >= first_unsigned and 0 or -FAR)
      and number <= FAR
    list[#list + 1] = fits and number or nil
  end
  if #list < #fields then
    errors.raise("%s must be {%s} in pixels, not %s", label, table.concat(fields, ", "), options.show(value))
  end
  return list
end

---@param value table
---@param kind string
---@param label string
---@param fields string[]
---@return table<string, number[]>
local function read_named(value, kind, label, fields)
  local read = {}
  for name, entry in pairs(value) do
    if type(name) ~= "string" then
      errors.raise("%s holds its entries by name, as in { hit = {%s} }", label, table.concat(fields, ", "))
    end
    read[names.checked(kind, name)] = read_numbers(entry, fields, label .. "." .. name, 3)
  end
  return read
end

---@param from number
---@param to number
---@param scale number
---@param shift number
---@return number, number # the lower first, as a mirror swaps them
local function moved_span(from, to, scale, shift)
  from, to = from * scale + shift, to * scale + shift
  return math.min(from, to), math.max(from, to)
end

---@param point number[]
---@param move atlasrun.Move
---@return number[]
function game_data.moved_point(point, move)
  return { point[1] * move.scale_x + move.x, point[2] * move.scale_y + move.y }
end

---@param value table
---@return table<string, number[]>
function game_data.boxes(value)
  return read_named(value, "box", "frame.boxes", BOX)
end

---@param value table
---@param move atlasrun.Move
---@return table<string, number[]>
function game_data.moved_boxes(value, move)
  local boxes = game_data.boxes(value)
  for name, box in pairs(boxes) do
    local left, right = moved_span(box[1], box[1] + box[3], move.scale_x, move.x)
    local top, bottom = moved_span(box[2], box[2] + box[4], move.scale_y, move.y)
    boxes[name] = { left, top, right - left, bottom - top }
  end
  return boxes
end

---@param value table
---@return table<string, number[]>
function game_data.points(value)
  return read_named(value, "point", "frame.points", POINT)
end

---@param value table
---@param move atlasrun.Move
---@return table<string, number[]>
function game_data.moved_points(value, move)
  local points = game_data.points(value)
  for name, point in pairs(points) do
    points[name] = game_data.moved_point(point, move)
  end
  return points
end

---@param value table
---@return integer[]
function game_data.slice(value)
  local insets = read_numbers(value, SLICE, "frame.slice", 1)
  for index, side in ipairs(SLICE) do
    insets[index] = options.integer("frame.slice", side, insets[index], 0)
  end
  return insets
end

---Engines cut on whole pixels. The insets grow outwards to those, as a corner that is stretched in part would smear.
---@param value table
---@param move atlasrun.Move
---@return integer[]
function game_data.moved_slice(value, move)
  local insets = game_data.slice(value)
  for axis, side in ipairs { "width", "height" } do
    local scale, shift = axis == 1 and move.scale_x or move.scale_y, axis == 1 and move.x or move.y
    local length = move.to[side]
    local from, to = moved_span(insets[axis], move.from[side] - insets[axis + 2], scale, shift)
    from = math.max(math.min(math.ceil(from - 1e-6), length - 1), 0)
    insets[axis], insets[axis + 2] =
      from, length - math.min(math.max(math.floor(to + 1e-6), from + 1), length)
  end
  return insets
end

---@param value table
---@return boolean # whether it is a list without holes, or has only names for keys
local function is_list_or_object(value)
  local count = 0
  for key in pairs(value) do
    count = count + 1
    if
      value[1] == nil and not (type(key) == "string" and utf8.len(key))
      or value[1] ~= nil and value[count] == nil
    then
      return false
    end
  end
  return true
end

---@param value any
---@param place string
---@param depth integer
local function check_json(value, place, depth)
  local kind = type(value)
  local is_plain = kind == "string" and utf8.len(value) or kind == "number" and value - value == 0
  if kind == "table" and depth == DEEPEST then
    errors.raise("frame.meta holds itself, or has over %d levels, so it cannot go into the map", DEEPEST)
  elseif kind == "table" and not is_list_or_object(value) then
    errors.raise(
      "%s goes into the map as JSON, so it must be a list without holes, or have only names for keys",
      place
    )
  elseif kind ~= "table" and not (is_plain or kind == "boolean" or value == json.null) then
    local text =
      "%s goes into the map as JSON, so it must be UTF-8 text, a number, a boolean or a table; not %s"
    errors.raise(text, place, options.show(value))
  end
  for key, entry in pairs(kind == "table" and value or {}) do
    check_json(entry, place .. "." .. key, depth + 1)
  end
end

---@param value any
---@return any
function game_data.meta(value)
  check_json(value, "frame.meta", 0)
  return value
end

return game_data
