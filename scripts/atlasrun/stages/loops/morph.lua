-- Closes a loop: each of a clip's first frames becomes a picture between itself and the frame one period later.
local atlas = require "atlasrun.api"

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

---Sets the clip, which gets `overlap` frames shorter. A frame that shows anywhere else is left as it is, and one
---that no longer shows at all leaves the job.
---@param job atlasrun.Job
---@param name string
---@param clip atlasrun.Clip of at least twice `overlap` frames
---@param overlap integer
return function(job, name, clip, overlap)
  local before = clip.frames --[[@as atlasrun.Frame[] ]]
  local period, uses = #before - overlap, {}
  local frames, durations = table.move(before, 1, period, 1, {}), table.move(clip.durations, 1, period, 1, {})
  job:set_clip(name, clip)
  for at, frame in ipairs(before) do
    uses[frame] = (uses[frame] or #job:clip_names(frame) - 1) + 1
    if frame.data and (at <= overlap or at > period) then
      atlas.fail("'%s' holds data, which no stage alters; leave `morph` out for '%s'", frame.name, name)
    end
  end
  for first = 1, overlap, BATCH do
    local all, tails, heads, times = {}, {}, {}, {}
    for index = 1, math.min(BATCH, overlap - first + 1) do
      local at = first + index - 1
      all[index], times[index] = paired(before[at], before[period + at]), at / (overlap + 1)
      tails[index], heads[index] = table.unpack(all[index].images)
    end
    for index, image in ipairs(atlas.kernels.morph(tails, heads, times)) do
      local at, head = first + index - 1, all[index].head
      frames[at] = uses[head] == 1 and head or job:add_frame { name = free_name(job, name, at), from = head }
      frames[at].file_bytes = nil
      repaint(frames[at], all[index], image, times[index])
    end
  end
  job:set_clip(name, { frames = frames, durations = durations, loop = clip.loop })
  for _, frame in ipairs(before) do
    if uses[frame] and not job:clip_names(frame)[1] then
      uses[frame] = nil
      job:remove_frame(frame)
    end
  end
  job:count("morphed", overlap)
end
