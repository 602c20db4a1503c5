-- Refusals of a video that is too large, made before its frames are decoded.
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.video"

local limits = {}

---@param name string the file's
---@param width integer
---@param height integer
function limits.check_size(name, width, height)
  local fits, excess = native.size_fits(width, height)
  if not fits then
    errors.raise("%s: %s", name, excess)
  end
end

---Never more than the span will give, so that no video within the limit is refused. At a steady rate it is exact.
---@param count atlasrun.footage.Count
---@param span atlasrun.footage.Span
---@param ending number? where edits cut the stored frames short
---@return number
local function least_frames(count, span, ending)
  if not count.duration then
    return span.from == 0 and not span.to and not span.step and count.frames or 0
  end
  local length = math.min(span.to or math.huge, ending or math.huge, count.duration) - span.from
  if span.step then
    return length / span.step
  end
  local left_out = count.duration - length
  return count.frames - (left_out > 0.002 and left_out / count.shortest or 0)
end

---@param container atlasrun.Container
---@param count atlasrun.footage.Count?
---@param span atlasrun.footage.Span
function limits.check_frames(container, count, span)
  local frames = span.count or count and least_frames(count, span, container.ending) or 0
  if frames > host.limits.frames + 0.5 then
    errors.raise(
      "%s: %.0f frames are over the limit of %d; take fewer with `from`, `to`, `fps` or `count`",
      container.name,
      frames,
      host.limits.frames
    )
  end
end

---@param frames integer? an estimate
---@return boolean
function limits.may_be_over(frames)
  return (frames or 0) > host.limits.frames
end

return limits
