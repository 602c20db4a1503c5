-- Which of a clip's measured spans are good loops, and in what order.
local judge = {}

-- A jump of up to this part of the motion at its place does not show. Skipping a whole frame makes about 1.
judge.SEAMLESS = 0.75
-- A morph spreads the jump over its steps. Each may gain this many times what passes unseen at a cut.
local SPREAD = 2
-- Frames further apart than this part of the loop's reach are different poses, which no warp joins.
local SAME_POSE = 0.6
-- An action repeats if its echo is under this part of its reach.
local REPEATED = 0.4
-- A twitch during a pause is not the loop: the least reach, as a part of the widest loop's.
local LIVELY, LIVELY_IF_REPEATED = 0.5, 0.25
-- Spans at one place whose lengths differ by less than this factor are the same loop.
local SAME_LENGTH = 1.2
-- A longer loop takes more memory, and a shorter one shows its flaw more often.
local BEST_SECONDS = 1
-- In levels: the codec's noise, which keeps a standstill from counting as a perfect match.
local NOISE = 0.5
-- Every pair of this many is compared.
local MOST_SIFTED = 500

---@class atlasrun.footage.Candidate: atlasrun.Span
---@field closes "cut"|"morph"|false
---@field repeats boolean
---@field flaw number of the joint that would be used
---@field seconds number
---@field fragment? boolean it is only a part of the action
---@field loop atlasrun.footage.Loop

---@param joint atlasrun.Joint
---@return number
local function ratio(joint)
  return joint.jump / joint.unseen
end

---@param span atlasrun.Span
---@return boolean
function judge.is_seamless(span)
  return span.returns and ratio(span.cut) <= judge.SEAMLESS
end

---@param span atlasrun.Span
---@return "cut"|"morph"|false
local function way_to_close(span)
  local morph = span.morph
  if judge.is_seamless(span) then
    return "cut"
  end
  local is_near = morph
    and ratio(morph) <= SPREAD * (morph.overlap + 1)
    and morph.gap <= SAME_POSE * span.reach
  return span.returns and is_near and "morph" or false
end

---How much of the shorter one lies within the other, up to 1. Negative if they lie apart.
---@param a atlasrun.Span
---@param b atlasrun.Span
---@return number
local function shared(a, b)
  local frames = math.min(a.cut.first + a.length, b.cut.first + b.length) - math.max(a.cut.first, b.cut.first)
  return frames / math.min(a.length, b.length)
end

---Keeps the first of those that are the same loop.
---@param list atlasrun.footage.Candidate[]
---@param most integer
---@return atlasrun.footage.Candidate[]
local function distinct(list, most)
  local kept = {}
  for _, span in ipairs(list) do
    local is_new = #kept < most
    for index = 1, is_new and #kept or 0 do
      local short, long = math.min(span.length, kept[index].length), math.max(span.length, kept[index].length)
      if long <= SAME_LENGTH * short + 1 and shared(span, kept[index]) > 0.5 then
        is_new = false
        break
      end
    end
    kept[#kept + 1] = is_new and span or nil
  end
  return kept
end

---@param list atlasrun.footage.Candidate[]
---@param key fun(span: atlasrun.footage.Candidate): integer, number a class, and a cost within it
local function sort_by(list, key)
  local classes, costs = {}, {}
  for _, span in ipairs(list) do
    classes[span], costs[span] = key(span)
  end
  table.sort(list, function(a, b)
    if classes[a] ~= classes[b] then
      return classes[a] < classes[b]
    elseif costs[a] ~= costs[b] then
      return costs[a] < costs[b]
    end
    return a.length < b.length or a.length == b.length and a.cut.first < b.cut.first
  end)
end

---Whether the span's frames lie in the longer one, or close by in one of its repeats.
---@param span atlasrun.footage.Candidate
---@param whole atlasrun.footage.Candidate
---@param thumbnails atlasrun.Thumbnails
---@return boolean
local function shows_the_same(span, whole, thumbnails)
  local first = span.cut.first - (span.cut.first > whole.cut.first and whole.length or 0)
  return shared(span, whole) > 0.5
    or shared(span, whole) > -1
      and thumbnails:lag_distance(math.max(first, 1), math.max(first + span.length - 1, 1), whole.length) < REPEATED * whole.reach
end

---Whether a longer span is the action's period, and this one is not: the two halves of a stride are only alike.
---Several periods can also close better than one that is no whole number of frames, so rounding is allowed for.
---@param span atlasrun.footage.Candidate
---@param whole atlasrun.footage.Candidate
---@param thumbnails atlasrun.Thumbnails
---@return boolean
local function is_part_of(span, whole, thumbnails)
  local times = math.floor(whole.length / span.length + 0.5)
  local rounding = math.abs(whole.length / math.max(times, 1) - span.length)
  local is_period = whole.repeats or whole.closes == "cut" and times == 2 and rounding <= 1
  if
    not is_period
    or whole.length <= SAME_LENGTH * span.length + 1
    or not shows_the_same(span, whole, thumbnails)
  then
    return false
  end
  local apart = thumbnails:lag_distance(whole.cut.first, whole.cut.first + whole.length - 1, span.length)
  return apart > 2 * whole.echo + 1.5 * math.min(rounding, 0.5) * whole.step + 0.05 * whole.reach
end

---1 for a loop that needs nothing more, 2 for one that a morph closes, 3 for one that comes back, and otherwise 4.
---@param span atlasrun.footage.Candidate
---@return integer
local function grade(span)
  return span.closes == "cut" and 1 or span.closes and 2 or span.returns and 3 or 4
end

---@param span atlasrun.footage.Candidate
---@return number # from 0, if the next repeat is the same, to 1
local function unlike_its_echo(span)
  return span.echoes and math.min(span.echo / (span.reach + NOISE), 1) or 1
end

---The best form of each loop among the spans of one set of thumbnails.
---@param spans atlasrun.Span[]
---@param thumbnails atlasrun.Thumbnails
---@return atlasrun.footage.Candidate[]
function judge.sift(spans, thumbnails)
  local list = spans --[[@as atlasrun.footage.Candidate[] ]]
  for _, span in ipairs(list) do
    span.closes = way_to_close(span)
    span.repeats = span.returns and unlike_its_echo(span) < REPEATED
    local joint = span.closes ~= "cut" and span.morph or span.cut
    span.flaw = ratio(joint) * (joint.gap + NOISE) / (span.reach + NOISE)
  end
  sort_by(list, function(span)
    return grade(span), span.closes == "cut" and ratio(span.cut) + unlike_its_echo(span) or span.flaw
  end)
  list = distinct(list, MOST_SIFTED)
  for _, span in ipairs(list) do
    for _, whole in ipairs(span.returns and list or {}) do
      span.fragment = span.fragment or is_part_of(span, whole, thumbnails)
    end
  end
  return list
end

---The shortest good loop comes first. Among the others that are long, half the flaw makes up for four times the length.
---@param list atlasrun.footage.Candidate[]
---@param most integer how many to keep
---@return atlasrun.footage.Candidate[]
function judge.rank(list, most)
  local widest = 0
  for _, span in ipairs(list) do
    widest = math.max(widest, span.returns and span.reach or 0)
  end
  sort_by(list, function(span)
    local is_whole = not span.fragment
      and span.reach >= widest * (span.repeats and LIVELY_IF_REPEATED or LIVELY)
    if is_whole and (span.closes == "cut" or span.closes and span.repeats) then
      -- The factor stays under 2, so that two periods never come before one.
      return 1, span.length * (1 + (math.min(ratio(span.cut), judge.SEAMLESS) + unlike_its_echo(span)) / 2)
    end
    local is_lesser = not (is_whole and span.returns)
    local seconds = math.max(span.seconds, 1e-3)
    return grade(span) + (is_lesser and 4 or 0), span.flaw * math.sqrt(seconds + BEST_SECONDS ^ 2 / seconds)
  end)
  return distinct(list, most)
end

return judge
