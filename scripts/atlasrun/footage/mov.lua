-- The boxes of MP4 and MOV: whether they are all there, and when the video ends.
local mov = {}

---The boxes that may stand at the top of a file.
---@type table<string, boolean>
mov.BOXES = {}
for name in ("ftyp moov mdat moof mfra sidx styp free skip wide pnot uuid meta udta"):gmatch "%a+" do
  mov.BOXES[name] = true
end

---@class atlasrun.footage.Box
---@field name string
---@field body integer
---@field ending integer
---@field whole boolean

---Goes through the boxes inside another, and stops after one that does not fit.
---@param file atlasrun.footage.File
---@param parent { body: integer, ending: integer }
---@return fun(): atlasrun.footage.Box?
local function boxes(file, parent)
  local position = parent.body
  return function()
    if parent.ending - position < 8 then
      return nil
    end
    local size, name = file:unpack(position, ">I4c4")
    local header, room = 8, parent.ending - position
    if size == 1 then
      header, size = 16, file:unpack(position + 8, ">i8")
    elseif size == 0 then
      size = room
    end
    local whole, body = size >= header and size <= room, position + header
    position = whole and position + size or parent.ending
    return { name = name, body = body, ending = position, whole = whole }
  end
end

---@param file atlasrun.footage.File
---@param parent atlasrun.footage.Box
---@param name string
---@param ... string names further in
---@return atlasrun.footage.Box?
local function find(file, parent, name, ...)
  for box in boxes(file, parent) do
    if box.name == name and box.whole then
      return ... == nil and box or find(file, box, ...)
    end
  end
  return nil
end

---@param file atlasrun.footage.File
---@param box atlasrun.footage.Box
---@return boolean
local function has_long_times(file, box)
  return file:unpack(box.body, "B") == 1
end

---The length of the first video track with its edits. With reordered frames, this is the only record of how
---long the last one lasts.
---@param file atlasrun.footage.File
---@param movie atlasrun.footage.Box
---@return number? seconds
local function video_ending(file, movie)
  local header = find(file, movie, "mvhd")
  for track in boxes(file, movie) do
    local handler = track.name == "trak" and find(file, track, "mdia", "hdlr")
    if handler and file:peek(handler.body + 8, 4) == "vide" then
      local about = find(file, track, "tkhd")
      if not (header and about and find(file, track, "edts", "elst")) then
        return nil
      end
      local rate = file:unpack(header.body + (has_long_times(file, header) and 20 or 12), ">I4")
      local long = has_long_times(file, about)
      local ticks = file:unpack(about.body + (long and 28 or 20), long and ">i8" or ">i4")
      return rate > 0 and ticks > 0 and ticks / rate or nil
    end
  end
  return nil
end

---@param file atlasrun.footage.File
---@return table
function mov.check(file)
  local movie, fragmented, awaits_data, reached = nil, false, false, 0
  for box in boxes(file, { body = 0, ending = file.size }) do
    -- A box of no known name that does not fit is something that a camera has appended.
    if not box.whole and mov.BOXES[box.name] then
      file:truncated()
    end
    local stray = fragmented
      and (box.name == "mdat" and box.ending > box.body and not awaits_data or not box.name:find "^[%w ]+$")
    if stray then
      file:damaged "a fragment has lost its header"
    end
    movie = movie or box.name == "moov" and box or nil
    fragmented = fragmented or box.name == "moof"
    local lists_samples = box.name == "moof" and find(file, box, "traf", "trun") ~= nil
    awaits_data = lists_samples or (awaits_data and box.name ~= "mdat")
    reached = box.ending
  end
  if awaits_data or (fragmented and reached < file.size) then
    file:truncated()
  elseif not movie then
    file:refuse "the video is truncated or damaged: it has no index (moov); export or copy it again"
  end
  return { demuxer = "mov", ending = not fragmented and video_ending(file, assert(movie)) or nil }
end

return mov
