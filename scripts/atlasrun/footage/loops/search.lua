-- The search for loops in frames that pass by. It holds thumbnails of a window of them, so that its time grows only
-- with the video's length, and its memory not at all.
local errors = require "atlasrun.util.errors"
local judge = require "atlasrun.footage.loops.judge"
local native = require "atlasrun.native.cycle"
local options = require "atlasrun.options"

---@class atlasrun.footage.Wish: atlasrun.footage.Selection
---@field min? number the least that a loop may last, in seconds
---@field max? number
---@field morph? integer the frames that a morph will join, at `fps` or `count` if given; by default what suits each

---@class atlasrun.footage.Morph what to read for `clip { morph = frames }`: the loop, and that many frames more
---@field from number seconds
---@field to number
---@field frames integer
---@field count? integer with `fps` or `count`: how many frames to resample that to

---@class atlasrun.footage.Loop
---@field from number seconds
---@field to number
---@field first integer among the frames that were searched
---@field length integer frames
---@field searched integer frames
---@field seam number the jump at the seam where it shows most, out of 255
---@field step number what the usual step between frames hides at that place
---@field closes "cut"|"morph"|false it is seamless as it is; a morph makes it so; or neither
---@field returns boolean it comes back to its first pose, moving the same way; if not, it is no loop at all
---@field repeats boolean the video shows the same action again before or after it
---@field morph? atlasrun.footage.Morph if the video has the frames for one

---@class atlasrun.footage.Search
---@field private wish atlasrun.footage.Wish
---@field private thumbnails atlasrun.Thumbnails
---@field private times number[] when each frame of the window starts, and the last one ends
---@field private passed integer the frames before the window
---@field private found atlasrun.footage.Candidate[]
local Search = {}
Search.__index = Search

-- Frames. Windows overlap by half, so every loop of up to half as many is found. With a `max`, a window holds that
-- loop with its repeats on either side.
local WINDOW, LEAST_WINDOW, LOOPS_IN_WINDOW = 1200, 300, 6
local MOST_LOOPS = 20
-- A morph of this many seconds is long enough to hide a jump, and leaves most frames as they were.
local MORPH_SECONDS = 0.25
-- A span that does not come back is offered from this many seconds on. Two frames would always meet best.
local LEAST_SECONDS = 1
-- Seconds by which files and people round their times.
local SLACK = 0.0015

---@type atlasrun.Option[]
local WISHES = {
  { name = "min", type = "number", min = 0, max = 1e7 },
  { name = "max", type = "number", min = 0, max = 1e7 },
  { name = "morph", type = "integer", min = 0, max = 1000000 },
}

---@param owner string
---@param given table
---@param selection atlasrun.footage.Selection its other fields, checked
---@return atlasrun.footage.Wish
function Search.checked(owner, given, selection)
  local wish = { fps = selection.fps, count = selection.count }
  for _, option in ipairs(WISHES) do
    local value = given[option.name]
    wish[option.name] = value ~= nil and options.convert(owner, option, value) or nil
  end
  if wish.min and wish.max and wish.min > wish.max then
    errors.raise(
      "%s: min = %g is more than max = %g; both are a loop's length in seconds",
      owner,
      wish.min,
      wish.max
    )
  end
  return wish
end

---@param wish atlasrun.footage.Wish
---@return atlasrun.footage.Search search to be closed
function Search.new(wish)
  return setmetatable(
    { wish = wish, thumbnails = native.thumbnails(), times = { 0 }, passed = 0, found = {} },
    Search
  )
end

function Search:__close()
  local _ <close> = self.thumbnails
end

---How many frames a loop of that duration is resampled to, if it is.
---@param wish atlasrun.footage.Wish
---@param seconds number
---@return integer?
local function resampled(wish, seconds)
  return wish.count or wish.fps and math.max(1, math.floor(seconds * wish.fps + 0.5))
end

---The frames that a morph joins: as the clip will count them, and as the video does.
---@private
---@param length integer
---@return integer, integer
function Search:overlap(length)
  local times, frames = self.times, #self.times - 1
  local duration = (times[#times] - times[1]) / frames
  local count = resampled(self.wish, length * duration) or length
  local suited = math.max(2, math.floor(MORPH_SECONDS * count / (length * duration) + 0.5))
  local morph = self.wish.morph or math.min(suited, count // 3, (frames - length) * count // length)
  return morph, morph <= count and math.ceil(morph * length / count) or 0
end

---@private
---@param span atlasrun.footage.Candidate
---@return atlasrun.footage.Loop
function Search:loop_of(span)
  local times, morph = self.times, nil
  if span.morph then
    local first, frames = span.morph.first, self:overlap(span.length)
    local from, period = times[first], times[first + span.length] - times[first]
    local count = resampled(self.wish, period)
    morph = { from = from, to = times[first + span.length + span.morph.overlap], frames = frames }
    if count then
      morph.to, morph.count =
        math.min(from + period * (count + frames) / count, times[#times]), count + frames
    end
  end
  return {
    from = times[span.cut.first],
    to = times[span.cut.first + span.length],
    first = self.passed + span.cut.first,
    length = span.length,
    searched = 0,
    seam = span.cut.jump,
    step = span.cut.unseen,
    closes = span.closes,
    returns = span.returns,
    repeats = span.repeats,
    morph = morph,
  }
end

---@private
function Search:search_window()
  local overlaps, wish, times = {}, self.wish, self.times
  for length = 1, #times - 1 do
    overlaps[length] = select(2, self:overlap(length))
  end
  local spans =
    self.thumbnails:spans(times, overlaps, (wish.min or 0) - SLACK, (wish.max or math.huge) + SLACK)
  local least, wanted =
    math.min(LEAST_SECONDS, (wish.max or math.huge) / 2, (times[#times] - times[1]) / 2), {}
  for _, span in ipairs(spans) do
    local seconds = times[span.cut.first + span.length] - times[span.cut.first]
    local has_room = span.morph or (wish.morph or 0) == 0 or judge.is_seamless(span)
    wanted[#wanted + 1] = has_room and (span.returns or seconds >= least) and span or nil
  end
  local sifted = judge.sift(wanted, self.thumbnails)
  for _, span in ipairs(sifted) do
    span.seconds = self.times[span.cut.first + span.length] - self.times[span.cut.first]
  end
  for _, span in ipairs(judge.rank(sifted, MOST_LOOPS)) do
    span.loop = self:loop_of(span)
    span.cut.first = span.loop.first
    table.insert(self.found, span)
  end
end

---@private
---@param coming integer
---@return boolean
function Search:is_full(coming)
  local frames, seconds, wish = #self.times - 1, self.times[#self.times] - self.times[1], self.wish
  return frames + coming > native.most_frames
    or frames >= WINDOW and seconds >= 2 * (wish.max or (2 * (wish.min or 0)))
    or frames >= LEAST_WINDOW and seconds >= LOOPS_IN_WINDOW * (wish.max or math.huge)
end

---@param shots atlasrun.footage.Shot[] a batch, of far fewer than a window
function Search:add(shots)
  if self:is_full(#shots) then
    self:search_window()
    local half = #self.times // 2
    self.thumbnails:forget(half)
    self.times, self.passed = table.move(self.times, half + 1, #self.times, 1, {}), self.passed + half
  end
  local images, times = {}, self.times
  for index, shot in ipairs(shots) do
    images[index], times[#times], times[#times + 1] = shot.image, shot.start, shot.start + shot.duration
  end
  self.thumbnails:add(images)
end

---@return atlasrun.footage.Loop[] # the best first
function Search:finish()
  self:search_window()
  local loops = {}
  for index, span in ipairs(judge.rank(self.found, MOST_LOOPS)) do
    loops[index], span.loop.searched = span.loop, self.passed + #self.times - 1
  end
  return loops
end

return Search
