-- Closes a loop: each of a clip's first frames becomes a picture between itself and the frame one period later.
local atlas = require "atlasrun.api"
local joint = require "atlasrun.stages.loops.joint"

-- Pairs that are padded and morphed at once: enough for the cores, and little memory.
local BATCH = 16

---@class atlasrun.MorphPair
---@field head atlasrun.Frame
---@field images atlasrun.Image[] the later frame's and the head's, on one cell with their pivots together
---@field left integer where that cell starts in the head's
---@field top integer
---@field rest number[] the part of a pixel by which the pivots are still apart

---@param head atlasrun.Frame
---@param tail atlasrun.Frame
---@return atlasrun.MorphPair
local function paired(head, tail)
  local apart = { head.pivot[1] - tail.pivot[1], head.pivot[2] - tail.pivot[2] }
  local x, y = math.floor(apart[1] + 0.5), math.floor(apart[2] + 0.5)
  local a, b, left, top = tail.image, head.image, math.min(x, 0), math.min(y, 0)
  local width, height = math.max(b.width, x + a.width) - left, math.max(b.height, y + a.height) - top
  if math.max(width, height) > atlas.limits.side or width * height > atlas.limits.pixels then
    local text = "the pivots of '%s' and '%s' lie too far apart to morph them; set the pivots on the figure"
    atlas.fail(text, tail.name, head.name)
  end
  return {
    head = head,
    images = { a:crop(left - x, top - y, width, height), b:crop(left, top, width, height) },
    left = left,
    top = top,
    rest = { x - apart[1], y - apart[2] },
  }
end

---The frame keeps its cell, unless the new picture reaches beyond that.
---@param frame atlasrun.Frame the pair's head, or a copy of it
---@param pair atlasrun.MorphPair
---@param image atlasrun.Image
---@param time number
local function repaint(frame, pair, image, time)
  local left, top = -pair.left, -pair.top
  local right, bottom = left + frame.image.width, top + frame.image.height
  local x, y, width, height = image:ink_box()
  if x and y then
    left, top = math.min(left, x), math.min(top, y)
    right, bottom = math.max(right, x + width), math.max(bottom, y + height)
  end
  frame:crop(left + pair.left, top + pair.top, right - left, bottom - top)
  frame.image = image:crop(left, top, right - left, bottom - top)
  frame.pivot = { frame.pivot[1] + pair.rest[1] * (1 - time), frame.pivot[2] + pair.rest[2] * (1 - time) }
end

---@param job atlasrun.Job
---@param clip string
---@param at integer
---@return string
local function free_name(job, clip, at)
  local name, round = ("%s/morph-%04d"):format(clip, at), 1
  while job:frame(name) do
    round = round + 1
    name = ("%s/morph%d-%04d"):format(clip, round, at)
  end
  return name
end

---@param before atlasrun.Frame[]
---@param blends atlasrun.MorphBlend[] each with a tail
---@return atlasrun.MorphPair[], atlasrun.Image[]
local function morphed(before, blends)
  local all, tails, heads, times = {}, {}, {}, {}
  for index, blend in ipairs(blends) do
    all[index], times[index] = paired(before[blend.head], before[blend.tail]), blend.time
    tails[index], heads[index] = table.unpack(all[index].images)
  end
  return all, atlas.kernels.morph(tails, heads, times)
end

---Replaces those of the clip's frames that are to lie between two. A frame that shows anywhere else is left as it is.
---@param job atlasrun.Job
---@param name string the clip's, which has been set to `before`
---@param before atlasrun.Frame[]
---@param frames atlasrun.Frame[] the closed loop's, as yet with the head of each blend
---@param blends atlasrun.MorphBlend[]
local function paint(job, name, before, frames, blends)
  local uses, wanted, places = {}, {}, {}
  for at, frame in ipairs(frames) do
    local blend = blends[at] or {}
    uses[frame] = (uses[frame] or #job:clip_names(frame) - 1) + 1
    if blend.tail then
      wanted[#wanted + 1], places[#wanted + 1] = blend, at
      uses[before[blend.tail]] = (uses[before[blend.tail]] or 0) + 2
    end
  end
  for first = 1, #wanted, BATCH do
    local all, images =
      morphed(before, table.move(wanted, first, math.min(first + BATCH - 1, #wanted), 1, {}))
    for index, image in ipairs(images) do
      local at, head = places[first + index - 1], all[index].head
      frames[at] = uses[head] == 1 and head or job:add_frame { name = free_name(job, name, at), from = head }
      frames[at].file_bytes = nil
      repaint(frames[at], all[index], image, blends[at].time)
    end
  end
  job:count("morphed", #wanted)
end

---@param name string
---@param count integer
---@param overlap integer
---@param spare integer
---@return string
local function explain(name, count, overlap, spare)
  local text = "'%s' comes round after %d of its %d frames, so morph = %d shows the %d round its seam as %d; "
    .. "for an even frame rate, give it %d frames (`atlasrun scan` prints such spans)"
  return text:format(
    name,
    count - spare,
    count,
    overlap,
    2 * overlap - spare,
    overlap,
    count - spare + overlap
  )
end

---Sets the clip, which gets `overlap` frames shorter. A frame that no longer shows at all leaves the job.
---@param job atlasrun.Job
---@param name string
---@param clip atlasrun.Clip of at least twice `overlap` frames
---@param overlap integer
---@param is_timed boolean the script has said how long each frame lasts
---@param is_exact boolean? its source has read one period and `overlap` frames more
return function(job, name, clip, overlap, is_timed, is_exact)
  local before = clip.frames --[[@as atlasrun.Frame[] ]]
  local count, seen = #before - overlap, {}
  for at, frame in ipairs(before) do
    if frame.data and (at <= overlap or at > count) then
      atlas.fail("'%s' holds data, which no stage alters; leave `morph` out for '%s'", frame.name, name)
    end
  end
  local spare, is_seamless = overlap, nil
  if not is_exact then
    spare, is_seamless = joint.spare_frames(before, overlap)
  end
  if spare ~= overlap then
    job:note(explain(name, #before, overlap, spare))
  end
  local frames, durations = table.move(before, 1, count, 1, {}), table.move(clip.durations, 1, count, 1, {})
  local blends = joint.blends(clip.durations, overlap, spare, is_seamless)
  for at, blend in ipairs(blends) do
    frames[at], durations[at] = before[blend.head], is_timed and durations[at] or blend.duration
  end
  job:set_clip(name, clip)
  paint(job, name, before, frames, blends)
  local places = {}
  for at = 1, #before do
    places[at] = at <= count and at or at - count
  end
  local events = atlas.moved_events(clip.events, #before, places)
  job:set_clip(name, { frames = frames, durations = durations, loop = clip.loop, events = events })
  for _, frame in ipairs(before) do
    if not seen[frame] and not job:clip_names(frame)[1] then
      job:remove_frame(frame)
    end
    seen[frame] = true
  end
end
