-- The .atlas text of libGDX and Spine, with `xy`, `size`, `orig` and `offset`, or with `bounds` and `offsets`.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"

---@class atlasrun.old.Block a name and the fields below it
---@field name string
---@field line integer
---@field fields table<string, string>
---@field first boolean it starts the file, or follows an empty line

local libgdx = {}

local TURNS = {
  ["false"] = 0,
  ["0"] = 0,
  ["true"] = Document.ANTICLOCKWISE,
  ["90"] = Document.ANTICLOCKWISE,
  ["180"] = Document.UPSIDE_DOWN,
  ["270"] = Document.CLOCKWISE,
}

-- stylua: ignore
local KNOWN = {
  xy = true, size = true, bounds = true, offset = true, orig = true, offsets = true, rotate = true, index = true,
  split = true, pad = true, pivot = true, duration = true, loop = true,
}

---@param text string
---@return string
local function trimmed(text)
  return text:match("^.*%S", text:find "%S" or #text + 1) or ""
end

---@param text string
---@return atlasrun.old.Block[]
local function blocks_of(text)
  local blocks, number, first = {}, 0, true
  for whole in text:gsub("^\xef\xbb\xbf", ""):gsub("\r\n?", "\n"):gmatch "[^\n]*" do
    local line = trimmed(whole)
    local key, value = line:match "^([^:]*):(.*)$"
    number = number + 1
    if key and not value:find "^[/\\]" then -- a page may be named with its drive
      (blocks[#blocks] or { fields = {} }).fields[trimmed(key)] = trimmed(value)
    elseif line ~= "" then
      blocks[#blocks + 1] = { name = line, line = number, fields = {}, first = first }
    end
    first = line == "" or not blocks[1]
  end
  return blocks
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
---@param field string
---@param count integer
---@param least integer?
---@return integer[]
local function integers(document, block, field, count, least)
  local list, text = {}, block.fields[field]
  for part in (text or ""):gmatch "[^,]+" do
    list[#list + 1] = trimmed(part)
  end
  if #list ~= count then
    document:refuse(field, text, atlas.text.counted(count, "numbers"))
  end
  for at, part in ipairs(list) do
    list[at] = document:integer(part, field, least)
  end
  return list
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
---@param new string a field of four numbers
---@param first string the old fields that hold two of them each
---@param second string
---@return integer[]
local function four(document, block, new, first, second)
  if block.fields[new] then
    return integers(document, block, new, 4)
  end
  return table.move(integers(document, block, second, 2, 0), 1, 2, 3, integers(document, block, first, 2))
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
---@param frame atlasrun.old.Frame
local function read_game_data(document, block, frame)
  local given, fields = block.fields, frame.fields
  if given.pivot then
    local x, y = table.unpack(integers(document, block, "pivot", 2))
    fields.pivot = { x, frame.height - y }
  end
  if given.split then
    local left, right, top, bottom = table.unpack(integers(document, block, "split", 4))
    document:set_slice(frame, { left, top, right, bottom })
    local pad = given.pad and integers(document, block, "pad", 4, -1)
    for at, inset in ipairs(pad and { left, right, top, bottom } or {}) do
      pad[at] = pad[at] == -1 and inset or pad[at]
    end
    fields.boxes = pad
      and {
        content = {
          pad[1],
          pad[3],
          math.max(frame.width - pad[1] - pad[2], 0),
          math.max(frame.height - pad[3] - pad[4], 0),
        },
      }
  end
  for key, value in pairs(given) do
    if not KNOWN[key] and utf8.len(key .. value) then
      fields.meta = fields.meta or {}
      fields.meta[key] = atlas.json.decode("[" .. value .. "]") or value
    end
  end
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
---@param name string
---@return atlasrun.old.Frame
local function read_region(document, block, name)
  local given, rect = block.fields, four(document, block, "bounds", "xy", "size")
  if math.min(table.unpack(rect)) < 0 then
    document:refuse("bounds", given.bounds or given.xy, "0 or more")
  end
  given.offset, given.orig = given.offset or "0, 0", given.orig or "0, 0"
  local left, bottom, width, height = table.unpack(four(document, block, "offsets", "offset", "orig"))
  if width == 0 and height == 0 then
    width, height = rect[3], rect[4]
  end
  local turn = TURNS[(given.rotate or "false"):lower()]
    or document:refuse("rotate", given.rotate, "true, false, 90, 180 or 270")
  local draw = Document.draw(document.pages[#document.pages], rect, turn, left, height - bottom - rect[4])
  local frame = document:add_frame(name, width, height, { draw })
  read_game_data(document, block, frame)
  return frame
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
local function read_page(document, block)
  local given = block.fields
  local page =
    document:add_page(block.name, table.unpack(given.size and integers(document, block, "size", 2) or {}))
  page.premultiplied, document.scale = document:boolean(given.pma, "pma"), tonumber(given.scale)
end

---atlasrun's export lists a frame under its own name, and again under its clip's, with a duration.
---@param own table<string, { next: integer, [integer]: string }> the names of the frames, by what they show
---@param keys string[] the closest first
---@return string?
local function twin_of(own, keys)
  local names = own[keys[1]] or own[keys[2]]
  if names then
    names.next = names.next % #names + 1
    return names[names.next]
  end
end

---@param document atlasrun.old.Document
---@param name string
---@param steps { index: integer, frame: string, duration: number?, loop: boolean? }[]
local function add_clip(document, name, steps)
  table.sort(steps, function(a, b)
    return a.index < b.index
  end)
  local clip = { frames = {}, durations = {}, loop = steps[1].loop }
  for at, step in ipairs(steps) do
    clip.frames[at], clip.durations[at] = step.frame, step.duration
  end
  document:add_clip(name, clip)
end

---@param document atlasrun.old.Document
---@param block atlasrun.old.Block
---@param own table
---@param clips table<string, table[]>
local function read_entry(document, block, own, clips)
  local given, name = block.fields, document:name(block.name, "name")
  local index = given.index and integers(document, block, "index", 1, -1)[1] or -1
  local shown = ("%d %s %s %s"):format(#document.pages, given.bounds, given.offsets, given.pivot)
  if index < 0 then
    read_region(document, block, name)
    for _, key in ipairs { shown .. name:reverse():gsub("^%d*%p?", "", 1):reverse(), shown } do
      own[key] = own[key] or { next = 0 }
      table.insert(own[key], name)
    end
    return
  end
  clips[name] = clips[name] or {}
  table.insert(clips[name], {
    index = index,
    frame = given.duration and given.bounds and twin_of(own, { shown .. name, shown })
      or read_region(document, block, ("%s_%d"):format(name, index)).name,
    duration = given.duration and document:number(given.duration, "duration", 0),
    loop = document:boolean(given.loop, "loop"),
  })
end

---@param document atlasrun.old.Document
---@param text string
---@return boolean # whether the text is such an atlas
function libgdx.read(document, text)
  local blocks, own, clips, any = blocks_of(text), {}, {}, false
  for _, block in ipairs(blocks) do
    any = any or (block.fields.xy or block.fields.bounds) ~= nil
  end
  document.format, document.export = "libGDX atlas", "libgdx"
  for _, block in ipairs(any and blocks or {}) do
    local given = block.fields
    document.place = ("line %d, %s"):format(block.line, Document.show(block.name))
    if not (given.xy or given.bounds) and (block.first or given.filter or given.format) then
      read_page(document, block)
    elseif not document.pages[1] then
      document:fail "no page is named before this region; put the picture's file name in the first line"
    else
      read_entry(document, block, own, clips)
    end
  end
  for name, steps in pairs(clips) do
    add_clip(document, name, steps)
  end
  return any
end

return libgdx
