-- MP4, MOV and AVIF: whether all their boxes are there.
local boxes = require "atlasrun.footage.containers.boxes"
local describe_movie = require "atlasrun.footage.containers.movie"

local mov = {}

---The boxes that may stand at the top of a file.
---@type table<string, boolean>
mov.BOXES = {}
for name in ("ftyp moov mdat moof mfra sidx styp free skip wide pnot uuid meta udta"):gmatch "%a+" do
  mov.BOXES[name] = true
end

---@param file atlasrun.footage.File
---@return table
function mov.check(file)
  local movie, fragments, has_stills, awaits_data, reached = nil, {}, false, false, 0
  for box in boxes.within(file, { body = 0, ending = file.size }) do
    -- A box of no known name that does not fit is something that a camera has appended.
    if not box.whole and mov.BOXES[box.name] then
      file:truncated()
    end
    local stray = fragments[1]
      and (box.name == "mdat" and box.ending > box.body and not awaits_data or not box.name:find "^[%w ]+$")
    if stray then
      file:damaged "a fragment has lost its header"
    end
    movie = movie or box.name == "moov" and box or nil
    has_stills = has_stills or box.name == "meta" and not movie
    fragments[#fragments + 1] = box.name == "moof" and box or nil
    local lists_samples = box.name == "moof" and boxes.find(file, box, "traf", "trun") ~= nil
    awaits_data = lists_samples or (awaits_data and box.name ~= "mdat")
    reached = box.ending
  end
  if awaits_data or (fragments[1] and reached < file.size) then
    file:truncated()
  elseif has_stills and not movie then
    file:refuse "this is a still AVIF or HEIC picture, not a video; export it as PNG, and read that with `images`"
  elseif not movie then
    file:refuse "the video is truncated or damaged: it has no index (moov); export or copy it again"
  end
  return describe_movie(file, assert(movie), fragments, has_stills)
end

return mov
