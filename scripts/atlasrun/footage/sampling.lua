-- Which of a video's frames a clip takes, and for how long. Times are seconds from the first frame.
local sampling = {}

---@class atlasrun.footage.Span
---@field from number
---@field to? number
---@field step? number resample: a frame this often, each the one that shows at its instant
---@field count? integer with `step`: exactly this many

---Files round their times, to a millisecond at worst, and so do people.
---@param moment atlasrun.footage.Moment
---@return number
local function slack(moment)
  return math.min(0.0015, moment.duration / 4)
end

---Whether the frame is the last that the span can want.
---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
---@return boolean
function sampling.ends(span, moment)
  return moment.last or (span.to ~= nil and moment.start + moment.duration >= span.to - slack(moment))
end

---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
---@return boolean
function sampling.is_before(span, moment)
  return moment.start + moment.duration <= span.from + slack(moment)
end

---The frames that start within the span; if none does, the one that shows throughout.
---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
---@return boolean
local function starts_within(span, moment)
  return moment.start >= span.from - slack(moment) or sampling.ends(span, moment)
end

---How many times the clip takes a frame that is not before the span.
---@param span atlasrun.footage.Span
---@param moment atlasrun.footage.Moment
---@param taken integer the clip's frames so far
---@return integer
function sampling.copies(span, moment, taken)
  if not span.step then
    return starts_within(span, moment) and 1 or 0
  elseif span.count and sampling.ends(span, moment) then
    return span.count - taken
  end
  local ending = math.min(moment.start + moment.duration, span.to or math.huge) - slack(moment)
  local instants = math.max(1, math.ceil((ending - span.from) / span.step))
  return math.max(0, math.min(instants, span.count or math.maxinteger) - taken)
end

return sampling
