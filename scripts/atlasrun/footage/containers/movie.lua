-- What the index of an MP4, MOV or AVIF says of its video that ffmpeg's log does not.
local boxes = require "atlasrun.footage.containers.boxes"

local find = boxes.find

-- The fixed fields of a video's sample entry, which come before its boxes.
local SAMPLE_ENTRY_BYTES = 78

---A header's times take eight bytes each from version 1 on, which moves the fields after them.
---@param file atlasrun.footage.File
---@param header atlasrun.footage.Box mvhd, tkhd or mdhd
---@return integer position of the field after the two dates
---@return string format of a time
local function after_dates(file, header)
  local long = file:unpack(header.body, "B") == 1
  return header.body + (long and 20 or 12), long and ">i8" or ">i4"
end

---@param file atlasrun.footage.File
---@param header atlasrun.footage.Box?
---@return integer value the ticks in a second of mvhd or mdhd, or the id of tkhd; 0 without the header
local function first_field(file, header)
  return header and file:unpack(after_dates(file, header), ">I4") or 0
end

---The track's length with its edits. With reordered frames, this is the only record of how long the last one
---lasts.
---@param file atlasrun.footage.File
---@param movie atlasrun.footage.Box
---@param header atlasrun.footage.Box the track's
---@return number? seconds
local function edited_length(file, movie, header)
  local rate, position, format = first_field(file, find(file, movie, "mvhd")), after_dates(file, header)
  local ticks = file:unpack(position + 8, format)
  return rate > 0 and ticks > 0 and ticks / rate or nil
end

---@param file atlasrun.footage.File
---@param track atlasrun.footage.Box
---@return atlasrun.footage.Count?
local function count_samples(file, track)
  local times = find(file, track, "mdia", "minf", "stbl", "stts")
  local rate = first_field(file, find(file, track, "mdia", "mdhd"))
  if not times or rate == 0 then
    return nil
  end
  local runs, frames, duration, shortest = file:peek(times.body, times.ending - times.body), 0, 0, math.huge
  for position = 9, #runs - 7, 8 do
    local count, ticks = (">I4I4"):unpack(runs, position)
    frames, duration = frames + count, duration + count * (ticks / rate)
    if count > 1 or position + 15 <= #runs then -- some muxers give the last frame a token tick
      shortest = math.min(shortest, ticks / rate)
    end
  end
  return { frames = frames, duration = duration, shortest = shortest }
end

---@param file atlasrun.footage.File
---@param fragments atlasrun.footage.Box[]
---@param id integer the track's
---@return atlasrun.footage.Count
local function count_in_fragments(file, fragments, id)
  local frames, owner = 0, nil
  for _, fragment in ipairs(fragments) do
    for part in boxes.within(file, fragment) do
      for box in boxes.within(file, part.name == "traf" and part or { body = 0, ending = 0 }) do
        if box.name == "tfhd" then
          owner = file:unpack(box.body + 4, ">I4")
        elseif box.name == "trun" and owner == id then
          frames = frames + file:unpack(box.body + 4, ">I4")
        end
      end
    end
  end
  return { frames = frames }
end

---@param file atlasrun.footage.File
---@param track atlasrun.footage.Box
---@return fun(): atlasrun.footage.Box? # the boxes that describe its samples
local function sample_boxes(file, track)
  local list = find(file, track, "mdia", "minf", "stbl", "stsd")
  local entry = list and boxes.within(file, { body = list.body + 8, ending = list.ending })()
  entry = entry or { body = 0, ending = 0 }
  return boxes.within(file, { body = entry.body + SAMPLE_ENTRY_BYTES, ending = entry.ending })
end

---@param file atlasrun.footage.File
---@param track atlasrun.footage.Box
---@return string?
local function profile_of(file, track)
  for box in sample_boxes(file, track) do
    local kind = box.name == "colr" and box.ending - box.body > 4 and file:peek(box.body, 4)
    if kind == "prof" or kind == "rICC" then
      return file:peek(box.body + 4, box.ending - box.body - 4)
    end
  end
  return nil
end

---An auxiliary track is alpha unless it says that it is something else, such as depth.
---@param file atlasrun.footage.File
---@param track atlasrun.footage.Box
---@param id integer of the track with the colour
---@return boolean
local function is_alpha_of(file, track, id)
  local link = find(file, track, "tref", "auxl")
  if not link or file:unpack(link.body, ">I4") ~= id then
    return false
  end
  for box in sample_boxes(file, track) do
    if box.name == "auxi" then
      local role = file:peek(box.body, 64)
      return (role:find ":alpha" or role:find ":auxid:1") ~= nil
    end
  end
  return true
end

---@param file atlasrun.footage.File
---@param header atlasrun.footage.Box a track's
---@return boolean
local function is_mirrored(file, header)
  local position, format = after_dates(file, header)
  local a, b, c, d = file:unpack(position + 24 + format:packsize(), ">i4i4xxxxi4i4")
  return a * d < b * c
end

---@param file atlasrun.footage.File
---@param tracks atlasrun.footage.Box[]
---@return integer? index of the first that shows pictures
---@return string? handler "pict" for an image sequence, such as AVIF's
local function first_visual(file, tracks)
  for index, track in ipairs(tracks) do
    local handler = find(file, track, "mdia", "hdlr")
    local kind = handler and file:peek(handler.body + 8, 4)
    if (kind == "vide" or kind == "pict") and not find(file, track, "tref", "auxl") then
      return index, kind
    end
  end
  return nil
end

---@param file atlasrun.footage.File
---@param movie atlasrun.footage.Box
---@param fragments atlasrun.footage.Box[]
---@param has_stills boolean
---@return table
return function(file, movie, fragments, has_stills)
  local found, tracks = { kind = "mov" }, {}
  for box in boxes.within(file, movie) do
    tracks[#tracks + 1] = box.name == "trak" and box or nil
  end
  local color, handler = first_visual(file, tracks)
  local track = tracks[color]
  local header = track and find(file, track, "tkhd")
  if not header then
    return found
  end
  local id, edits, alpha = first_field(file, header), find(file, track, "edts", "elst"), nil
  for index, other in ipairs(tracks) do
    alpha = alpha or is_alpha_of(file, other, id) and index - 1 or nil
  end
  if alpha or handler == "pict" then
    found.tracks = { color = color - 1, alpha = alpha, total = #tracks, after_stills = has_stills }
  end
  if edits and handler == "pict" then -- its length counts the repeats
    found.once = file:unpack(edits.body, ">I4") & 1 == 0
  elseif edits and not fragments[1] then
    found.ending = edited_length(file, movie, header)
  end
  found.count = fragments[1] and count_in_fragments(file, fragments, id) or count_samples(file, track)
  found.profile, found.mirrored = profile_of(file, track), is_mirrored(file, header)
  return found
end
