-- Game data as the metadata of Godot's resources.
local atlas = require "atlasrun.api"
local values = require "atlasrun.export.godot.values"

local game_data = {}

---@alias atlasrun.godot.Entry { [1]: string, [2]: string } a name, and its value as Godot spells it

local SIDES = { "left", "top", "right", "bottom" }

---Boxes and points are measured from the pivot, as a sprite's children are.
---@param frame table of the map
---@param unit number how many pixels Godot counts as one
---@return atlasrun.godot.Entry[]
function game_data.of_frame(frame, unit)
  local entries = {}
  for _, field in ipairs { { "boxes", "Rect2" }, { "points", "Vector2" } } do
    local text = values.dictionary(frame[field[1]] or {}, function(numbers)
      local moved = {}
      for index, number in ipairs(numbers) do
        moved[index] = (number - (frame.pivot[index] or 0)) / unit
      end
      return values.numbers(field[2], moved)
    end)
    entries[#entries + 1] = frame[field[1]] and { field[1], text } or nil
  end
  entries[#entries + 1] = frame.meta ~= nil and { "meta", values.json(frame.meta) } or nil
  return entries
end

---@param frame table of the map, with a `slice`
---@param names string[] what the properties of the slice start with
---@return string # the margins of a StyleBoxTexture
function game_data.margins(frame, names)
  local lines, box = {}, (frame.boxes or {}).content
  local padding = box and { box[1], box[2], frame.size[1] - box[1] - box[3], frame.size[2] - box[2] - box[4] }
  for index, side in ipairs(SIDES) do
    for _, name in ipairs(names) do
      lines[#lines + 1] = ("%s_%s = %d"):format(name, side, frame.slice[index])
    end
    if padding then
      lines[#lines + 1] = ("content_margin_%s = %s"):format(
        side,
        atlas.json.number(math.max(padding[index], 0))
      )
    end
  end
  return table.concat(lines, "\n")
end

---@param events { [1]: integer, [2]: string }[] in playing order
---@return string # lists of names, by the animation's frame
function game_data.events(events)
  local places, names = {}, {}
  for _, event in ipairs(events) do
    if not names[event[1]] then
      places[#places + 1], names[event[1]] = event[1], {}
    end
    table.insert(names[event[1]], event[2])
  end
  for index, place in ipairs(places) do
    places[index] = ("%d: %s"):format(place, values.json(names[place]))
  end
  return "{" .. table.concat(places, ", ") .. "}"
end

return game_data
