-- A file's tags, as the frames that each plays.
local atlas = require "atlasrun.api"

---@class atlasrun.aseprite.Take
---@field name string? nil for a file without tags
---@field from integer
---@field to integer
---@field numbers integer[] its frames in playing order
---@field loop boolean
---@field straight boolean it plays each frame once, in the file's order

local tags = {}

-- In all the tags of a file, with their repeats.
local MOST_ENTRIES = 1000000

---A ping-pong shows the frame at which it turns once, and counts each way as one repeat.
---@param tag atlasrun.AsepriteTag
---@param from integer
---@param to integer
---@return integer length
---@return fun(step: integer): integer # how far from its start the frame at a step lies; both count from 0
local function course_of(tag, from, to)
  local span = to - from
  if not tag.pingpong or span == 0 then
    return (span + 1) * math.max(tag.repeats, 1), function(step)
      return step % (span + 1)
    end
  end
  return tag.repeats == 0 and 2 * span or span * tag.repeats + 1,
    function(step)
      return span - math.abs(step % (2 * span) - span)
    end
end

---@param facts atlasrun.AsepriteFacts with names that differ
---@param file string as it is shown
---@param warn fun(text: string)
---@return atlasrun.aseprite.Take[]
function tags.takes(facts, file, warn)
  local count, takes, entries = #facts.durations, {}, 0
  local whole = count > 1 and { from = 1, to = count, repeats = 0 } or nil
  for _, tag in ipairs(facts.tags[1] and facts.tags or { whole }) do
    local from, to = tag.from, math.min(tag.to, count)
    if from > to then
      warn(("%s: the tag '%s' has no frames, so it gives no clip"):format(file, tag.name))
    else
      local length, offset_at = course_of(tag --[[@as atlasrun.AsepriteTag]], from, to)
      entries = entries + length
      if entries > MOST_ENTRIES then
        local text =
          "%s: its tags play over the limit of %s frames; lower their repeats, such as that of '%s'"
        atlas.fail(text, file, atlas.text.grouped(MOST_ENTRIES), tag.name)
      end
      local numbers = {}
      for step = 0, length - 1 do
        numbers[step + 1] = tag.reverse and to - offset_at(step) or from + offset_at(step)
      end
      local straight = length == to - from + 1 and not tag.reverse
      takes[#takes + 1] = {
        name = tag.name,
        from = from,
        to = to,
        numbers = numbers,
        loop = tag.repeats == 0,
        straight = straight,
      }
    end
  end
  return takes
end

---Divides the frames into batches. A batch ends inside one take at most, and only if that is straight.
---@param takes atlasrun.aseprite.Take[]
---@param count integer
---@param size integer of a batch, unless a take needs more
---@param may_divide boolean otherwise every take arrives whole
---@return { first: integer, last: integer }[]
function tags.batches(takes, count, size, may_divide)
  local covers, bound, batches, first = {}, {}, {}, 1
  for _, take in ipairs(takes) do
    for number = take.from, take.to - 1 do
      bound[number], covers[number] = covers[number] or not (take.straight and may_divide), true
    end
  end
  for number = 1, count do
    if number == count or not bound[number] and number - first + 1 >= size then
      batches[#batches + 1], first = { first = first, last = number }, number + 1
    end
  end
  return batches
end

return tags
