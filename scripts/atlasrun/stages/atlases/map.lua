-- atlasrun's own map.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"

local map = {}

---@param document atlasrun.old.Document
---@param given any
---@param what string
---@param count integer
---@param read function a method of the document
---@param least integer?
---@return any[]
local function numbers(document, given, what, count, read, least)
  local list = {}
  for at = 1, count do
    list[at] = read(document, document:list(given, what)[at], ("%s[%d]"):format(what, at - 1), least)
  end
  return list
end

---@param document atlasrun.old.Document
---@param list any[]
---@param index any from 0
---@param what string
---@return any
local function entry_at(document, list, index, what)
  return list[document:integer(index, what, 0, #list - 1) + 1]
end

---@param document atlasrun.old.Document
---@param given any
---@param what string
---@param count integer
---@return table<string, number[]>?
local function named_numbers(document, given, what, count)
  local named = {}
  for _, name in ipairs(atlas.text.keys(document:object(given or {}, what))) do
    named[document:name(name, what)] = numbers(document, given[name], what, count, document.number)
    for at = 3, count do
      document:number(named[name][at], what, 0)
    end
  end
  return next(named) and named
end

---@param document atlasrun.old.Document
---@param given table
---@param pieces any[]
local function read_frame(document, given, pieces)
  local size = numbers(document, given.size, "size", 2, document.integer, 1)
  local box, draws, area = numbers(document, given.box, "box", 4, document.integer), {}, 0
  for at, entry in ipairs(document:list(given.draws, "draws")) do
    local draw = numbers(document, entry, "draw", 3, document.integer)
    local piece =
      numbers(document, entry_at(document, pieces, draw[1], "draw"), "piece", 5, document.integer, 0)
    draws[at] = {
      page = entry_at(document, document.pages, piece[1], "piece's page"),
      x = piece[2],
      y = piece[3],
      width = piece[4],
      height = piece[5],
      turn = document:integer(entry[4] or 0, "turn", 0, 7),
      left = box[1] + draw[2],
      top = box[2] + draw[3],
    }
    area = area + piece[4] * piece[5]
    if area > size[1] * size[2] then
      document:fail "its draws are larger than its cell; build the atlas again"
    end
  end
  local frame = document:add_frame(document:name(given.name, "name"), size[1], size[2], draws)
  local is_data = draws[1] and draws[1].page.data or nil
  frame.fields = {
    pivot = numbers(document, given.pivot, "pivot", 2, document.number),
    boxes = named_numbers(document, given.boxes, "boxes", 4),
    points = named_numbers(document, given.points, "points", 2),
    meta = given.meta,
    data = is_data,
    alone = is_data and draws[1].page.width == size[1] and draws[1].page.height == size[2] or nil,
  }
  if given.slice then
    document:set_slice(frame, numbers(document, given.slice, "slice", 4, document.integer))
  end
end

---@param document atlasrun.old.Document
---@param name string
---@param given table
local function read_clip(document, name, given)
  local count = #document:list(given.frames, "frames")
  local clip = { frames = {}, loop = document:boolean(given.loop, "loop") }
  clip.durations = numbers(document, given.durations, "durations", count, document.number, 0)
  for at, index in ipairs(given.frames) do
    clip.frames[at] = entry_at(document, document.frames, index, "frames").name
  end
  for _, event in ipairs(document:list(given.events or {}, "events")) do
    local position = document:integer(document:list(event, "event")[1], "event", 0, count - 1) + 1
    clip.events = clip.events or {}
    clip.events[position] = clip.events[position] or {}
    table.insert(clip.events[position], document:name(event[2], "event"))
  end
  document:add_clip(name, clip)
end

---@param document atlasrun.old.Document
---@param root table
function map.read(document, root)
  document.format, document.clips, document.scale = "atlasrun map", {}, tonumber(root.resolution)
  if document:integer(root.version, "version", 1) ~= 1 then
    document:fail(
      "it is a map of version %s, and this atlasrun reads version 1; upgrade atlasrun",
      root.version
    )
  end
  for _, given in ipairs(document:list(root.pages, "pages")) do
    local page = document:add_page(
      document:name(document:object(given, "pages").image, "image"),
      given.width,
      given.height
    )
    page.data, page.premultiplied = document:boolean(given.data, "data"), false
  end
  local pieces, clips = document:list(root.pieces, "pieces"), document:object(root.clips, "clips")
  for _, given in ipairs(document:list(root.frames, "frames")) do
    document.place = "frame " .. Document.show(document:object(given, "frames").name)
    read_frame(document, given, pieces)
  end
  for _, name in ipairs(atlas.text.keys(clips)) do
    document.place = "clip " .. Document.show(name)
    read_clip(document, document:name(name, "name"), document:object(clips[name], "clip"))
  end
end

return map
