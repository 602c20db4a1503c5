-- The map, version 1, as docs/map.md describes it.
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local events = require "atlasrun.model.events"
local game_data = require "atlasrun.model.game_data"
local gpu = require "atlasrun.model.gpu"
local incremental = require "atlasrun.native.incremental"
local jobs = require "atlasrun.model.job"
local json = require "atlasrun.util.json"
local layout = require "atlasrun.model.layout"

---@class atlasrun.MapPage
---@field image string
---@field width integer
---@field height integer
---@field bytes integer
---@field hash string
---@field border integer
---@field bled boolean
---@field data boolean?
---@field mipmaps integer?
---@field gpu { format: string, image: string, bytes: integer, hash: string, premultiplied: boolean }[]?

---@class atlasrun.MapFrame
---@field name string
---@field size integer[]
---@field box integer[]
---@field pivot number[]
---@field draws integer[][]
---@field boxes table<string, number[]>?
---@field points table<string, number[]>?
---@field slice integer[]?
---@field meta any

---@class atlasrun.Map the file as it parses: its indices count from 0
---@field format string
---@field version integer
---@field pages atlasrun.MapPage[]
---@field pieces integer[][] [page, x, y, width, height]
---@field frames atlasrun.MapFrame[]
---@field clips table<string, { frames: integer[], durations: number[], loop: boolean, events: { [1]: integer, [2]: string }[]? }>
---@field resolution number?

local map = { VERSION = 1 }

---What the map calls a file's `hash`. It only has to tell one version of a file from the next.
---@param bytes string
---@return string
function map.hash(bytes)
  return incremental.digest(bytes):sub(1, 8)
end

---@param turn integer
---@return integer
local function with_mirrors_swapped(turn)
  return turn & 4 | turn >> 1 & 1 | (turn & 1) << 1
end

---The turn that undoes how a piece is stored, and then does its draw's.
---@param stored integer
---@param drawn integer
---@return integer
local function turn_from_page(stored, drawn)
  local undo = stored & 4 ~= 0 and with_mirrors_swapped(stored) or stored
  return (drawn & 4 ~= 0 and with_mirrors_swapped(undo) or undo) ~ drawn
end

---@param number number
---@return string
local function thousandths(number)
  return json.number(math.floor(number * 1000 + 0.5) / 1000)
end

---@param parts atlasrun.JobParts
---@return string[] # each page's file name
function map.page_names(parts)
  local job, names = parts.fields, {}
  for index, page in ipairs(job.pages) do
    if not page.bytes then
      errors.raise("page %d has not been encoded; put atlas.encode {} after the step that made it", index)
    end
    local ending = codec.formats[codec.sniff(page.bytes) or page.format or "png"].ending
    names[index] = ("%s%s.%s"):format(job.name, #job.pages > 1 and "-" .. index or "", ending)
  end
  return names
end

---@param page_name string
---@param format string a GPU format's name
---@param variant string? such as "straight"
---@return string
function map.gpu_name(page_name, format, variant)
  return page_name:match "^.*%." .. (variant and variant .. "." or "") .. gpu.formats[format].ending
end

---@param page atlasrun.Page
---@param index integer
---@param name string
---@return string
local function gpu_field(page, index, name)
  local entries = {}
  for at, file in ipairs(gpu.files_of(page, index)) do
    entries[at] = ('{"format": "%s", "image": %s, "bytes": %d, "hash": "%s", "premultiplied": true}'):format(
      file.format,
      json.string(map.gpu_name(name, file.format)),
      #file.bytes,
      map.hash(file.bytes)
    )
  end
  return entries[1] and (', "gpu": [%s]'):format(table.concat(entries, ", ")) or ""
end

---@param job table the native view
---@param names string[]
---@return string[]
local function page_lines(job, names)
  local lines = {}
  for index, name in ipairs(names) do
    local page = job.pages[index]
    lines[index] = ('{"image": %s, "width": %d, "height": %d, "bytes": %d, "hash": "%s", "border": %d, "bled": %s%s%s%s}'):format(
      json.string(name),
      page.image.width,
      page.image.height,
      #page.bytes,
      map.hash(page.bytes),
      page.border or job.border,
      page.bled and "true" or "false",
      page.data and ', "data": true' or "",
      (page.mipmaps or 0) > 0 and (', "mipmaps": %d'):format(page.mipmaps) or "",
      gpu_field(page, index, name)
    )
  end
  return lines
end

---@param job table
---@return string[]
local function piece_lines(job)
  local lines = {}
  for index, piece in ipairs(job.pieces) do
    local width, height = piece.width, piece.height
    if not piece.page then
      errors.raise("piece %d lies on no page; put atlas.pack {} after the step that made it", index)
    elseif (piece.turn or 0) & 4 ~= 0 then
      width, height = height, width
    end
    lines[index] = ("[%d, %d, %d, %d, %d]"):format(piece.page - 1, piece.page_x, piece.page_y, width, height)
  end
  return lines
end

---@param named table<string, number[]>
---@return table?
local function rounded_all(named)
  for _, numbers in pairs(named) do
    for index, number in ipairs(numbers) do
      numbers[index] = math.floor(number * 1000 + 0.5) / 1000
    end
  end
  return next(named) and named
end

---@param frame table its fields
---@return string # those that are for the game, each after a comma
local function game_fields(frame)
  if not (frame.boxes or frame.points or frame.slice) and frame.meta == nil then
    return ""
  end
  local slice, image = frame.slice and game_data.slice(frame.slice), frame.image
  if slice and (slice[1] + slice[3] > image.width or slice[2] + slice[4] > image.height) then
    local text =
      "the insets {%s} in the `slice` of %s do not fit its cell of %dx%d; resize it with frame:resize, which moves them"
    errors.raise(text, table.concat(slice, ", "), frame.name, image.width, image.height)
  end
  local fields = {
    boxes = rounded_all(game_data.boxes(frame.boxes or {})),
    points = rounded_all(game_data.points(frame.points or {})),
    slice = slice,
  }
  if frame.meta ~= nil then
    fields.meta = game_data.meta(frame.meta)
  end
  local text = json.encode(json.object(fields, { "boxes", "points", "slice" }), 0):sub(2, -2)
  return text == "" and text or ", " .. text
end

---@param job table
---@param frame table its fields
---@return string
local function frame_line(job, frame)
  local box, draws = frame.draws[1] and frame.box or { x = 0, y = 0, width = 0, height = 0 }, {}
  for index, draw in ipairs(frame.draws) do
    local turn = turn_from_page(job.pieces[draw.piece].turn or 0, draw.turn or 0)
    draws[index] = (turn == 0 and "[%d, %d, %d]" or "[%d, %d, %d, %d]"):format(
      draw.piece - 1,
      draw.x - box.x,
      draw.y - box.y,
      turn
    )
  end
  local width, height = frame.image.width, frame.image.height
  local pivot = frame.pivot or { width / 2, height / 2 }
  return ('{"name": %s, "size": [%d, %d], "box": [%d, %d, %d, %d], "pivot": [%s, %s], "draws": [%s]%s}'):format(
    json.string(frame.name),
    width,
    height,
    box.x,
    box.y,
    box.width,
    box.height,
    thousandths(pivot[1]),
    thousandths(pivot[2]),
    table.concat(draws, ", "),
    game_fields(frame)
  )
end

---@param name string
---@param clip atlasrun.Clip
---@param index_of table<atlasrun.Frame, integer>
---@return string
local function clip_line(name, clip, index_of)
  local indices, durations = {}, {}
  for at, frame in ipairs(clip.frames) do
    indices[at], durations[at] = index_of[frame] - 1, thousandths(clip.durations[at])
  end
  local listed = events.listed(clip.events, name, #clip.frames)
  for _, event in ipairs(listed) do
    event[1] = event[1] - 1
  end
  return ('%s: {"frames": [%s], "durations": [%s], "loop": %s%s}'):format(
    json.string(name),
    table.concat(indices, ", "),
    table.concat(durations, ", "),
    clip.loop,
    listed[1] and ', "events": ' .. json.encode(listed, 0) or ""
  )
end

---@param lines string[]
---@return string
local function block(lines)
  return lines[1] and "\n    " .. table.concat(lines, ",\n    ") .. "\n  " or ""
end

local LAYOUT = [[
{
  "format": "atlasrun",
  "version": %d,%s
  "pages": [%s],
  "pieces": [%s],
  "frames": [%s],
  "clips": {%s}
}
]]

---@param parts atlasrun.JobParts
---@return string
function map.serialise(parts)
  jobs.check(parts, true)
  local job = layout.check(parts)
  local pieces, frame_lines, clip_lines, index_of = piece_lines(job), {}, {}, {}
  for index, frame in ipairs(parts.roster.list) do
    frame_lines[index], index_of[frame] = frame_line(job, job.frames[index]), index
  end
  for _, name in ipairs(parts.clips:names()) do
    local clip = parts.clips:get(name)
    clip_lines[#clip_lines + 1] = clip and clip_line(name, clip, index_of)
  end
  return LAYOUT:format(
    map.VERSION,
    (parts.fields.resolution or 1) ~= 1
        and ('\n  "resolution": %s,'):format(json.number(parts.fields.resolution))
      or "",
    block(page_lines(job, map.page_names(parts))),
    block(pieces),
    block(frame_lines),
    block(clip_lines)
  )
end

---@param text string
---@return atlasrun.Map
function map.parse(text)
  local parsed, problem = json.decode(text)
  return parsed or errors.raise_check("the map does not parse: %s", problem)
end

return map
