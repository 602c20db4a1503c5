-- What Aseprite adds to TexturePacker's JSON. Tags and slices mean what they do in its own files.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"
local slices = require "atlasrun.stages.aseprite.slices"
local tags = require "atlasrun.stages.aseprite.tags"

local aseprite = { FORMAT = "Aseprite JSON" }

local DIRECTIONS = { forward = true, reverse = true, pingpong = true, pingpong_reverse = true }

-- Slices times frames.
local MOST_SHAPES = 1000000

---@param meta table
---@return boolean
function aseprite.wrote(meta)
  return meta.frameTags ~= nil or meta.slices ~= nil or tostring(meta.app):lower():find "aseprite" ~= nil
end

---Tags go by position, so Aseprite lets names be empty or equal; those get numbers. And a tool that sorts keys puts
---"hero 10" before "hero 2", which is undone.
---@param document atlasrun.old.Document
---@param entries { name: any, entry: table }[]
function aseprite.name_frames(document, entries)
  local named, names, alike, usable = {}, {}, true, true
  for at, item in ipairs(entries) do
    usable = usable and type(item.name) == "string" and item.name ~= "" and not named[item.name]
    if usable then
      named[item.name], names[at] = item, item.name
      alike = alike and item.name:reverse():gsub("%d+", "0", 1) == names[1]:reverse():gsub("%d+", "0", 1)
    end
  end
  for at, name in ipairs(usable and alike and atlas.text.sort(names) or {}) do
    entries[at] = named[name]
  end
  for at, item in ipairs(usable and {} or entries) do
    item.name = ("%s/%04d"):format(atlas.path.stem(document.path), at)
  end
end

---@param document atlasrun.old.Document
---@param given table
---@return atlasrun.AsepriteTag
local function tag_of(document, given)
  document.place = "tag " .. Document.show(given.name)
  local direction, last = given.direction or "forward", #document.frames - 1
  if not DIRECTIONS[direction] then
    document:refuse("direction", direction, "forward, reverse, pingpong or pingpong_reverse")
  elseif document:integer(given.to, "to", 0) > last then
    local text = 'it ends at frame %s, and the sheet at %d; export all frames, without "Ignore Empty"'
    document:fail(text, given.to, last)
  end
  return {
    name = document:name(given.name, "name"),
    from = document:integer(given.from, "from", 0, last) + 1,
    to = document:integer(given.to, "to", 0) + 1,
    reverse = direction:find "reverse" ~= nil,
    pingpong = direction:find "pingpong" ~= nil,
    repeats = document:integer(given["repeat"] or 0, "repeat", 0, 65535),
  }
end

---@param document atlasrun.old.Document
---@param given any
---@param what string
---@param fields string[]
---@return integer[]
local function numbers_of(document, given, what, fields)
  local numbers = {}
  for at, field in ipairs(fields) do
    numbers[at] = document:integer(document:object(given, what)[field], what .. "." .. field, -65535, 65535)
  end
  return numbers
end

---@param document atlasrun.old.Document
---@param given table
---@return table
local function slice_of(document, given)
  document.place = "slice " .. Document.show(given.name)
  local keys, rect = {}, { "x", "y", "w", "h" }
  for at, key in ipairs(document:list(given.keys, "keys")) do
    keys[at] = {
      frame = document:integer(document:object(key, "keys").frame, "frame", 0) + 1,
      box = numbers_of(document, key.bounds, "bounds", rect),
      center = key.center and numbers_of(document, key.center, "center", rect),
      pivot = key.pivot and numbers_of(document, key.pivot, "pivot", { "x", "y" }),
    }
  end
  return { name = document:name(given.name, "name"), keys = keys }
end

---@param document atlasrun.old.Document
---@param meta table
---@param field string
---@param read fun(document: atlasrun.old.Document, given: table): table
---@return table[] # with names that differ
local function read_all(document, meta, field, read)
  local list, counts = {}, {}
  document.place = nil
  for at, given in ipairs(document:list(meta[field] or {}, field)) do
    list[at] = read(document, document:object(given, field))
    local name = list[at].name
    while counts[list[at].name] do
      counts[name] = counts[name] + 1
      list[at].name = ("%s %d"):format(name, counts[name])
    end
    counts[list[at].name] = 1
  end
  document.place = nil
  return list
end

---@param document atlasrun.old.Document with its frames
---@param meta table
function aseprite.read(document, meta)
  local frames, durations = document.frames, {}
  for at, frame in ipairs(frames) do
    durations[at] = frame.duration or atlas.default_duration
  end
  local facts = {
    durations = durations,
    tags = read_all(document, meta, "frameTags", tag_of),
    slices = read_all(document, meta, "slices", slice_of),
  } --[[@as any]]
  if #facts.slices * #frames > MOST_SHAPES then
    document:fail(
      "its slices times its frames are over the limit of %d; export it without slices",
      MOST_SHAPES
    )
  end
  for at, shapes in ipairs(slices.shapes(facts)) do
    facts.width, facts.height = frames[at].width, frames[at].height
    for field, value in pairs(slices.of_canvas(shapes, facts)) do
      frames[at].fields[field] = value
    end
  end
  local function warn(text)
    table.insert(document.warnings, text)
  end
  for _, take in ipairs(facts.tags[1] and tags.takes(facts, atlas.path.show(document.path), warn) or {}) do
    local clip = { frames = {}, loop = take.loop }
    for at, number in ipairs(take.numbers) do
      clip.frames[at] = frames[number].name
    end
    document:add_clip(assert(take.name), clip)
  end
end

return aseprite
