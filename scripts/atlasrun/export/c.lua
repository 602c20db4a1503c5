-- One header for C and C++: the player, and the map as tables inside a function, so that it adds a single name.
local atlas = require "atlasrun.api"
local batching = require "atlasrun.export.shared.batching"
local outlines = require "atlasrun.export.shared.outlines"

-- The longest string that a C99 compiler must take, in bytes.
local LONGEST_STRING = 4095

---@class atlasrun.c.Tables
---@field rows table<string, string[]>
local Tables = {}
Tables.__index = Tables

-- Each table comes after those that it points into.
-- stylua: ignore
local KINDS = {
  { "texts", "char" }, { "slices", "float" }, { "stops", "int" }, { "pages", "AtlasrunPage" }, { "pieces", "AtlasrunPiece" },
  { "draws", "AtlasrunDraw" }, { "boxes", "AtlasrunBox" }, { "frames", "AtlasrunFrame" },
  { "steps", "AtlasrunStep" }, { "events", "AtlasrunEvent" }, { "clips", "AtlasrunClip" },
}

---@generic T
---@param name string of a table
---@param entries T[]
---@param row_of fun(entry: T, index: integer): string
---@return string # a pointer to the first of the new rows
function Tables:add(name, entries, row_of)
  local rows = self.rows[name] or {}
  local pointer = entries[1] and ("%s + %d"):format(name, #rows) or "NULL"
  for index, entry in ipairs(entries) do
    rows[#rows + 1] = row_of(entry, index)
  end
  self.rows[name] = rows
  return pointer
end

---@param byte string
---@return string
local function octal(byte)
  return ("\\%03o"):format(byte:byte())
end

---Plain ASCII, with no trigraph, so that every compiler reads the same bytes.
---@param text string
---@return string
function Tables:string(text)
  if #text <= LONGEST_STRING then
    return '"' .. text:gsub('["\\?]', "\\%0"):gsub("[^ -~]", octal) .. '"'
  end
  local bytes = {}
  for byte in (text .. "\0"):gmatch "." do
    bytes[#bytes + 1] = "'" .. octal(byte) .. "'"
  end
  return self:add("texts", bytes, tostring)
end

---@return string
function Tables:text()
  local texts = {}
  for _, kind in ipairs(KINDS) do
    local rows = self.rows[kind[1]] or {}
    texts[#texts + 1] = rows[1]
      and ("  static const %s %s[] = {\n    %s\n  };\n"):format(
        kind[2],
        kind[1],
        table.concat(rows, ",\n    ")
      )
  end
  return table.concat(texts)
end

---@param number number
---@return string
local function float(number)
  local text = atlas.json.number(number)
  return text .. (text:find "[.e]" and "f" or ".0f")
end

---@param ... string|number
---@return string
local function row(...)
  return "{" .. table.concat({ ... }, ", ") .. "}"
end

---@param tables atlasrun.c.Tables
---@param frame table of the map
---@param unit number the map's resolution
---@param stops integer[][] of its outlines
---@return string
local function frame_row(tables, frame, unit, stops)
  local function full(length)
    return float(length / unit)
  end
  local function boxes(named)
    local names = atlas.text.keys(named)
    return tables:add("boxes", names, function(name)
      local x, y, width, height = table.unpack(named[name])
      x, y = x - frame.pivot[1], y - frame.pivot[2]
      return row(tables:string(name), full(x), full(y), full(width or 0), full(height or 0))
    end),
      #names
  end
  local draws = tables:add("draws", frame.draws, function(draw, index)
    local ways = tables:add("stops", stops[index], tostring)
    return row(draw[1], frame.box[1] + draw[2], frame.box[2] + draw[3], draw[4] or 0, ways, #stops[index] - 1)
  end)
  local first_box, box_count = boxes(frame.boxes or {})
  local first_point, point_count = boxes(frame.points or {})
  return row(
    tables:string(frame.name),
    full(frame.size[1]),
    full(frame.size[2]),
    full(frame.pivot[1]),
    full(frame.pivot[2]),
    draws,
    first_box,
    first_point,
    tables:add("slices", frame.slice or {}, full),
    frame.meta ~= nil and tables:string(atlas.json.encode(frame.meta, 0)) or "NULL",
    #frame.draws,
    box_count,
    point_count
  )
end

---@param tables atlasrun.c.Tables
---@param name string
---@param clip table of the map
---@return string
local function clip_row(tables, name, clip)
  local passed, events = 0, clip.events or {}
  local steps = tables:add("steps", clip.frames, function(frame, at)
    passed = passed + clip.durations[at]
    return row("frames + " .. frame, atlas.json.number(passed / 1000))
  end)
  local first_event = tables:add("events", events, function(event)
    return row(tables:string(event[2]), event[1])
  end)
  local duration = atlas.json.number(passed / 1000)
  return row(tables:string(name), steps, first_event, duration, #clip.frames, #events, clip.loop and 1 or 0)
end

---@param map atlasrun.Map
---@return string # the body of the function that returns it
local function body_of(map)
  local tables, unit, names =
    setmetatable({ rows = {} }, Tables), map.resolution or 1, atlas.text.keys(map.clips)
  local pages = tables:add("pages", map.pages, function(page)
    return row(tables:string(page.image), page.width, page.height, page.data and 1 or 0, page.mipmaps or 0)
  end)
  local pieces = tables:add("pieces", map.pieces, function(piece)
    return row(table.unpack(piece))
  end)
  local frames = tables:add("frames", map.frames, function(frame)
    return frame_row(tables, frame, unit, (outlines.of(map, frame)))
  end)
  local clips = tables:add("clips", names, function(name)
    return clip_row(tables, name, map.clips[name])
  end)
  local whole = row(pages, pieces, frames, clips, #map.pages, #map.pieces, #map.frames, #names, float(unit))
  return ("%s  static const AtlasrunAtlas atlas = %s;\n  return &atlas;\n"):format(tables:text(), whole)
end

---@param byte string
---@return string
local function hex(byte)
  return ("%02x"):format(byte:byte())
end

local HEADER = [[
/* An atlasrun atlas and its player, for C99 and C++. %s() gives the atlas. */

%s
#ifndef %s
#define %s

static inline const AtlasrunAtlas *%s(void) {
%s}

#endif
]]

atlas.exporter {
  name = "c",
  summary = "a header for C and C++, with the map as tables and a player that gives quads",
  constraints = { bleed_color = true },
  write = function(job)
    local symbol = ("atlas_" .. job.name):gsub("[\x80-\xff]", hex):gsub("[^0-9A-Za-z]+", "_")
    -- By the exact name, so that the compiler reports two atlases with one symbol, and does not skip the second.
    local guard = "ATLASRUN_ATLAS_" .. job.name:gsub(".", hex)
    local body = body_of(batching.by_page(atlas.json.decode(job:atlas(), true)))
    job:add_file(
      job.name .. ".h",
      HEADER:format(symbol, atlas.asset "players/player.h", guard, guard, symbol, body)
    )
  end,
}
