-- A frame, and the one list of its fields. Scripts hold a front that checks each write at its line; the library
-- and the native stages work on the fields behind it.
local areas = require "atlasrun.model.areas"
local codec = require "atlasrun.native.codec"
local edits = require "atlasrun.model.edits"
local errors = require "atlasrun.util.errors"
local game_data = require "atlasrun.model.game_data"
local images = require "atlasrun.model.images"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"

---@class atlasrun.Rect
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class atlasrun.Draw a piece's pixels, as they lie in its own frame, put into a cell
---@field piece integer an index into job.pieces
---@field x integer in the cell
---@field y integer
---@field turn integer? as in the map

---@class atlasrun.Frame
---@field name string
---@field image atlasrun.Image the whole cell
---@field clip string? the clip that it is in; of several, the one that it came with. It cannot be set
---@field pivot number[] {x, y} in the cell; the middle until it is set
---@field boxes table<string, number[]>? by name, {x, y, width, height} in the cell
---@field points table<string, number[]>? by name, {x, y} in the cell
---@field slice integer[]? the insets {left, top, right, bottom} of a nine-slice
---@field meta any JSON data for the game
---@field data boolean? its channels are data, which no stage alters
---@field alone boolean? never trimmed or diced, and stored on a page of exactly its own size
---@field format string? of that page
---@field quality integer? likewise
---@field backdrop integer? the colour that `key` removed, as 0xrrggbb
---@field pose_of string? the sheet of one character's poses that `split` cut it from
---@field file_bytes integer? the size of the file that held this frame alone
---@field cuts atlasrun.Rect[]? where `dice` should try cutting it first, as `hold` sets them
---@field source_picture atlasrun.SourcePicture? how its source delivered it; see the constraint `source_pictures`
---@field suspects atlasrun.Area[]? the places that a step has marked as doubtful
---@field steadying atlasrun.Steadying? what `align` and `pin` have done to it
---@field box atlasrun.Rect from the first layout step on
---@field draws atlasrun.Draw[] likewise
local Frame = {}

---@class atlasrun.Move scales first, and then shifts
---@field x number
---@field y number
---@field scale_x number
---@field scale_y number
---@field from atlasrun.Image the cell before
---@field to atlasrun.Image and after

---@class atlasrun.FrameField: atlasrun.Option
---@field moved? fun(value: any, move: atlasrun.Move): any it is geometry, and follows the pixels
---@field read? fun(value: any): any checks it further, and gives it in its one form
---@field personal? boolean a frame that is made from this one does not get it
---@field linked? boolean it points at other frames, so not even a whole copy gets it
---@field shared boolean? it is replaced and never edited, so copies share it

---What a frame tells and asks the job that it is in.
---@class atlasrun.FrameOwner
---@field clip_of fun(frame: atlasrun.Frame): string?
---@field on_rename fun()

local FAR = 1 << 24

---@type atlasrun.FrameField[]
local SCHEMA = {
  { name = "name", type = "string", required = true, personal = true },
  { name = "image", type = "image", required = true },
  {
    name = "pivot",
    type = "point",
    min = -FAR,
    max = FAR,
    moved = game_data.moved_point,
  },
  { name = "boxes", type = "table", read = game_data.boxes, moved = game_data.moved_boxes },
  { name = "points", type = "table", read = game_data.points, moved = game_data.moved_points },
  { name = "slice", type = "table", read = game_data.slice, moved = game_data.moved_slice },
  { name = "meta", type = "any", read = game_data.meta },
  { name = "data", type = "boolean" },
  { name = "alone", type = "boolean" },
  { name = "format", type = "choice", choices = codec.format_names },
  { name = "quality", type = "integer", min = 0, max = 100 },
  { name = "backdrop", type = "integer", min = 0, max = 0xffffff },
  { name = "pose_of", type = "string" },
  { name = "file_bytes", type = "integer", min = 0, personal = true },
  {
    name = "cuts",
    type = "rects",
    moved = function(rects, move)
      local x, y, moved = math.tointeger(move.x), math.tointeger(move.y), {}
      for index, rect in ipairs(rects) do
        moved[index] = x
            and y
            and { x = rect.x + x, y = rect.y + y, width = rect.width, height = rect.height }
          or nil
      end
      return move.scale_x == 1 and move.scale_y == 1 and moved[1] and moved or nil
    end,
  },
  { name = "source_picture", type = "table", moved = areas.moved_picture, shared = true },
  { name = "suspects", type = "table", moved = areas.moved_list },
  { name = "steadying", type = "table", linked = true },
  { name = "box", type = "table", personal = true },
  { name = "draws", type = "table", personal = true },
}

local REMEDIES = {
  clip = "put the frame into job.clips[NAME].frames, or use atlas.clip",
  duration = "a frame's duration is in its clip, as job.clips[NAME].durations[i]",
  loop = "set job.clips[NAME].loop",
}

local frames = { NAMES = {} }

---@type table<any, atlasrun.FrameField>
local declared = {}
for index, field in ipairs(SCHEMA) do
  declared[field.name], frames.NAMES[index] = field, field.name
end

local FIELDS, OWNER, MIDDLE = {}, {}, {} -- keys that no script has
local front = { __name = "atlasrun.frame" }

---@param value any
---@return boolean
function frames.is_frame(value)
  return getmetatable(value) == front
end

---@param frame atlasrun.Frame
---@return table
function frames.fields(frame)
  return frame[FIELDS]
end

---A pivot that was only read is still free to follow the middle of whatever image the frame gets.
---@param frame atlasrun.Frame
function frames.free_pivot(frame)
  local fields, middle = frame[FIELDS], rawget(frame, MIDDLE)
  if middle and fields.pivot == middle then
    local untouched = middle[1] == fields.image.width / 2 and middle[2] == fields.image.height / 2
    fields.pivot = not (untouched and not middle.x and not middle.y) and middle or nil
  end
  rawset(frame, MIDDLE, nil)
end

function front.__index(frame, key)
  local fields = frame[FIELDS]
  local value = fields[key]
  if key == "image" then
    images.note_read(value)
  elseif key == "pivot" and not value then
    value = { fields.image.width / 2, fields.image.height / 2 }
    fields.pivot = value
    rawset(frame, MIDDLE, value)
  elseif key == "clip" then
    return rawget(frame, OWNER) and frame[OWNER].clip_of(frame)
  elseif value == nil then
    return Frame[key]
  end
  return value
end

function front.__newindex(frame, key, value)
  local fields, field = frame[FIELDS], declared[key]
  if not field then
    edits.check_own_field("frame", value ~= nil and fields[key] == nil and key, frames.NAMES, REMEDIES, Frame)
  elseif key == "name" then
    value = names.checked("frame", value)
  elseif value ~= nil or field.required then
    value = options.convert("frame", field, value)
    if field.read then
      field.read(value)
    end
  end
  if key == "image" then
    frames.free_pivot(frame)
    return images.lend(fields, value)
  elseif key == "name" and rawget(frame, OWNER) then
    frame[OWNER].on_rename()
  end
  fields[key] = key == "pivot" and value and { value[1], value[2] } or value
end

function front.__pairs(frame)
  return next, frame[FIELDS], nil
end

---@param key any
---@return boolean
function frames.is_field(key)
  return declared[key] ~= nil
end

---@return atlasrun.Frame # which must be given a name and an image at once
function frames.new()
  return setmetatable({ [FIELDS] = {} }, front)
end

---Makes a frame of a plain table, which keeps its identity.
---@param plain table
---@return atlasrun.Frame
function frames.adopt(plain)
  local frame = frames.new()
  frame.name, frame.image = plain.name, plain.image
  for key, value in pairs(plain) do
    if key ~= "name" and key ~= "image" and key ~= "clip" then
      frame[key] = value
    end
  end
  for key in pairs(plain) do
    plain[key] = nil
  end
  rawset(plain, FIELDS, frame[FIELDS])
  return setmetatable(plain, front)
end

---@param frame atlasrun.Frame
---@param owner atlasrun.FrameOwner?
function frames.set_owner(frame, owner)
  rawset(frame, OWNER, owner)
end

---What a script may have changed in place, and not through the front.
---@param frame atlasrun.Frame
function frames.check(frame)
  local pivot = frame[FIELDS].pivot
  if pivot then
    options.convert("frame", declared.pivot, { pivot[1], pivot[2] })
    if (pivot.x or pivot[1]) ~= pivot[1] or (pivot.y or pivot[2]) ~= pivot[2] then
      errors.raise "frame.pivot is the list {x, y}; set pivot[1] and pivot[2], not pivot.x and pivot.y"
    end
  end
end

---@param value any
---@param within table<table, table>? the tables that hold it, with their copies
---@return any
local function deep_copy(value, within)
  if type(value) ~= "table" or within and within[value] then
    return within and within[value] or value
  end
  local copy = {}
  within = within or {}
  within[value] = copy
  for key, entry in pairs(value) do
    copy[key] = deep_copy(entry, within)
  end
  within[value] = nil
  return not frames.is_frame(value) and setmetatable(copy, getmetatable(value)) or copy
end

---A frame in no job. It shares the tables in a script's own fields.
---@param frame atlasrun.Frame
---@param whole boolean? with the personal fields too
---@return atlasrun.Frame
function frames.copy(frame, whole)
  frames.free_pivot(frame)
  local copy = {}
  for key, value in pairs(frame[FIELDS]) do
    local field = declared[key]
    if not field or field.shared then
      copy[key] = value
    elseif key ~= "image" and not field.linked and (whole or not field.personal) then
      copy[key] = deep_copy(value)
    end
  end
  images.give(copy, images.copy(frame[FIELDS].image))
  return setmetatable({ [FIELDS] = copy }, front)
end

---The one way in which geometry follows the pixels.
---@param frame atlasrun.Frame
---@param move atlasrun.Move
function frames.move(frame, move)
  frames.check(frame)
  frames.free_pivot(frame)
  local fields = frame[FIELDS]
  for _, field in ipairs(SCHEMA) do
    if field.moved and fields[field.name] then
      fields[field.name] = field.moved(fields[field.name], move)
    end
  end
end

frames.methods = Frame

-- The keys and the metatable that a frame is built with.
frames.INNARDS = { fields = FIELDS, owner = OWNER, middle = MIDDLE, front = front }

return frames
