-- A clip's events: by position from 1, a name or a list of names.
local errors = require "atlasrun.util.errors"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"

---@alias atlasrun.Events table<integer, string|string[]>

local events = {}

---@param given any
---@param clip string
---@param length integer
---@return { [1]: integer, [2]: string }[] # positions and names, in playing order
function events.listed(given, clip, length)
  local label, positions, list = ("the events of clip '%s'"):format(clip), {}, {}
  for key in pairs(options.convert(label, { name = "events", type = "table" }, given or {})) do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      local text = '%s are at positions from 1 to %d, as in { [1] = "step" }; not at %s'
      errors.raise(text, label, length, options.show(key))
    end
    positions[#positions + 1] = key
  end
  table.sort(positions)
  for _, position in ipairs(positions) do
    local entry = given[position]
    for _, name in ipairs(type(entry) == "table" and entry[1] and entry or { entry }) do
      list[#list + 1] = { position, names.checked("event", name) }
    end
  end
  return list
end

---The events of a clip whose entries have moved. Those of an entry that is gone pass to the next that stays, or else
---to the last, so that none is lost.
---@param given atlasrun.Events?
---@param length integer the clip's, before
---@param places table<integer, integer> the new position of each that stays
---@return atlasrun.Events?
function events.moved(given, length, places)
  local moved, waiting, last = {}, {}, nil
  local function put(place)
    local there = type(moved[place]) == "table" and moved[place] or { moved[place] } --[[@as table]]
    table.move(waiting, 1, #waiting, #there + 1, there)
    moved[place], waiting = there[2] and there or there[1], {}
  end
  for position = 1, given and next(given) and length or 0 do
    local entry, place = assert(given)[position], places[position]
    entry = type(entry) == "table" and entry or { entry }
    table.move(entry, 1, #entry, #waiting + 1, waiting)
    last = place or last
    if place then
      put(place)
    end
  end
  if last then
    put(last)
  end
  return next(moved) and moved or nil
end

---@param given atlasrun.Events?
---@param length integer
---@param gone integer the position of an entry that is taken out
---@return atlasrun.Events?
function events.without(given, length, gone)
  local places = {}
  for position = 1, given and length or 0 do
    places[position] = position < gone and position or position > gone and position - 1 or nil
  end
  return events.moved(given, length, places)
end

return events
