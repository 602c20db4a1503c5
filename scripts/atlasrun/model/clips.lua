-- A job's clips: the only record of which clip a frame is in. A script may edit job.clips itself, so the index
-- from frames to clips is built again after it has had that table in its hands.
local edits = require "atlasrun.model.edits"
local errors = require "atlasrun.util.errors"
local events = require "atlasrun.model.events"
local names = require "atlasrun.model.names"
local natural = require "atlasrun.util.natural"
local options = require "atlasrun.options"

---@class atlasrun.Clip
---@field frames (atlasrun.Frame|integer)[] frames, or their indices in job.frames; one may come several times
---@field durations number[] milliseconds, one for each entry of `frames`; the last one given serves for the rest
---@field loop boolean
---@field events atlasrun.Events?

---@alias atlasrun.Place { clip: string, at: integer } a frame's entry in a clip lies there, or has moved up since

---@class atlasrun.Clips
---@field named table<string, atlasrun.Clip> job.clips
---@field stale boolean? that table may have been edited
---@field roster atlasrun.Roster
---@field private places table<atlasrun.Frame, atlasrun.Place[]> the first is in the clip that the frame came with
local Clips = { DEFAULT_DURATION = 1000 / 24 }
Clips.__index = Clips

local FIELDS = { "frames", "durations", "loop", "events" }
local TIMING = "give `durations` in milliseconds, or use atlas.clip { NAME, fps = N }"
local REMEDIES = { fps = TIMING, duration = TIMING, pingpong = "use atlas.clip { NAME, pingpong = true }" }

---@param roster atlasrun.Roster
---@return atlasrun.Clips
function Clips.new(roster)
  return setmetatable({ named = {}, roster = roster, places = {} }, Clips)
end

---@param name string
---@param clip any
local function check_shape(name, clip)
  if type(clip) ~= "table" or type(clip.frames) ~= "table" or type(clip.durations or {}) ~= "table" then
    errors.raise(
      "clip '%s' must be { frames = {...}, durations = {...}, loop = true }; correct the stage that set it",
      name
    )
  elseif clip.loop ~= nil then
    options.convert(("clip '%s'"):format(name), { name = "loop", type = "boolean" }, clip.loop)
  end
  for field in pairs(clip) do
    edits.check_own_field("clip", field, FIELDS, REMEDIES)
  end
end

---Checks a clip and indexes it. An index among its frames becomes the frame, as it would go stale.
---@private
---@param name string
---@param clip any
function Clips:enter(name, clip)
  check_shape(name, clip)
  if clip.events ~= nil then
    events.listed(clip.events, name, #clip.frames)
  end
  for at = 1, edits.length_of(clip.frames, ("the list of frames of clip '%s'"):format(name)) do
    local entry, duration = clip.frames[at], (clip.durations or {})[at] or 0
    local frame = type(entry) == "number" and self.roster.list[entry] or entry
    if type(duration) ~= "number" or not (duration >= 0 and duration < 1e12) then
      local text = "duration %d of clip '%s' must be a number of milliseconds, not %s"
      errors.raise(text, at, name, options.show(duration))
    elseif type(frame) ~= "table" or frame.image == nil then
      local text = "entry %d of clip '%s' must be one of job.frames, or its index, not %s"
      errors.raise(text, at, name, options.show(entry))
    end
    clip.frames[at], self.places[frame] = frame, self.places[frame] or {}
    table.insert(self.places[frame], { clip = name, at = at })
  end
end

---@param places atlasrun.Place[]?
---@param home string?
local function put_first(places, home)
  for index, place in ipairs(places or {}) do
    if place.clip == home then
      return table.insert(places --[[@as table]], 1, table.remove(places --[[@as table]], index))
    end
  end
end

---@return string[] # in natural order
function Clips:names()
  local list = {}
  for name in pairs(self.named) do
    list[#list + 1] = name
  end
  for index, name in ipairs(list) do
    list[index] = names.checked("clip", name)
    if list[index] ~= name and self.named[list[index]] then
      errors.raise("two clips are named '%s', with their accents typed in two ways; keep one", list[index])
    elseif list[index] ~= name then
      self.named[list[index]], self.named[name] = self.named[name], nil
    end
  end
  return natural.sort(list)
end

---Checks the clips and indexes them, if they may have been edited.
function Clips:refresh()
  if not self.stale then
    return
  end
  local before = self.places
  self.places = {}
  for _, name in ipairs(self:names()) do
    self:enter(name, self.named[name])
  end
  for frame, places in pairs(self.places) do
    put_first(places, before[frame] and before[frame][1] and before[frame][1].clip)
  end
  self.stale = false
end

---@param frame atlasrun.Frame
---@return string? # the clip that it came with, or else its first
function Clips:home(frame)
  local place = (self.places[frame] or {})[1]
  local clip = place and self.named[place.clip]
  if not (type(clip) == "table" and type(clip.frames) == "table" and clip.frames[place.at] == frame) then
    self:refresh()
    place = (self.places[frame] or {})[1]
  end
  return place and place.clip
end

---@param frame atlasrun.Frame
---@return string[] # every clip that it is in, its home first
function Clips:of(frame)
  self:refresh()
  local list, seen = {}, {}
  for _, place in ipairs(self.places[frame] or {}) do
    list[#list + 1], seen[place.clip] = not seen[place.clip] and place.clip or nil, true
  end
  return list
end

---@param name string
---@return atlasrun.Clip? # a copy with a duration for each frame, and without frames that have left the job
function Clips:get(name)
  self.roster:refresh()
  self:refresh()
  local clip, duration = self.named[name], Clips.DEFAULT_DURATION
  local copy = { frames = {}, durations = {}, loop = clip and clip.loop ~= false }
  local places = {}
  for at, frame in ipairs(clip and clip.frames or {}) do
    duration = (clip.durations or {})[at] or duration
    if
      self.roster:holds(frame --[[@as atlasrun.Frame]])
    then
      copy.frames[#copy.frames + 1], copy.durations[#copy.frames + 1] = frame, duration
      places[at] = clip.events and #copy.frames
    end
  end
  copy.events = clip and events.moved(clip.events, #clip.frames, places)
  return copy.frames[1] and copy or nil
end

---@param name string
---@param clip atlasrun.Clip? nil, or one without frames, removes it
function Clips:set(name, clip)
  self:refresh()
  local homes = {}
  for _, frame in ipairs(self.named[name] and self.named[name].frames or {}) do
    local places = self.places[frame] or {}
    homes[frame] = homes[frame] or places[1] and places[1].clip
    for index = #places, 1, -1 do
      if places[index].clip == name then
        table.remove(places, index)
      end
    end
  end
  self.named[name], self.stale = nil, true -- until the new one has passed its checks
  if clip ~= nil then
    self:enter(name, clip)
  end
  self.named[name], self.stale = clip and clip.frames[1] and clip or nil, false
  for frame, home in pairs(homes) do
    put_first(self.places[frame], home)
  end
end

---@type table<number[], atlasrun.Clip> the clip that each complete list of durations was made for
local timed = setmetatable({}, { __mode = "k" })

---Gives a clip a duration for each frame, in a list that no other clip shares.
---@param clip atlasrun.Clip
local function complete(clip)
  if timed[clip.durations] ~= clip or #clip.durations ~= #clip.frames then
    local given, durations = clip.durations or {}, {}
    for at = 1, #clip.frames do
      durations[at] = given[at] or durations[at - 1] or Clips.DEFAULT_DURATION
    end
    clip.durations, timed[durations] = durations, clip
  end
end

---@param name string it is made if need be
---@param frame atlasrun.Frame
---@param duration number? by default as its last frame
---@param loop boolean?
function Clips:append(name, frame, duration, loop)
  local clip = self.named[name] or { frames = {}, loop = true }
  if self.stale then
    check_shape(name, clip)
  end
  complete(clip)
  local at = #clip.frames + 1
  clip.frames[at], clip.durations[at] = frame, duration or clip.durations[at - 1] or Clips.DEFAULT_DURATION
  if loop ~= nil then
    clip.loop = loop
  end
  self.named[name], self.places[frame] = clip, { { clip = name, at = at } }
end

---Takes a frame out of every clip. A clip that is left empty goes.
---@param frame atlasrun.Frame
function Clips:drop(frame)
  self:refresh()
  for _, place in ipairs(self.places[frame] or {}) do
    local clip = self.named[place.clip]
    for at = clip and math.min(place.at, #clip.frames) or 0, 1, -1 do
      if clip.frames[at] == frame then
        complete(clip)
        clip.events = events.without(clip.events, #clip.frames, at)
        table.remove(clip.frames, at)
        table.remove(clip.durations, at)
        self.named[place.clip] = clip.frames[1] and clip or nil
        break
      end
    end
  end
  self.places[frame] = nil
end

---Says which clip each frame came with, after `named` has been filled anew.
---@param homes table<atlasrun.Frame, string>
function Clips:rehome(homes)
  self.places, self.stale = {}, true
  for frame, home in pairs(homes) do
    self.places[frame] = { { clip = home, at = 0 } }
  end
end

---@param other atlasrun.Clips an empty one
---@param twins table<atlasrun.Frame, atlasrun.Frame> its frame for each of this one's
function Clips:copy_to(other, twins)
  for _, name in ipairs(self:names()) do
    local clip = self:get(name)
    for at, frame in ipairs(clip and clip.frames or {}) do
      assert(clip).frames[at] = twins[frame]
    end
    other:set(name, clip)
  end
  for frame, twin in pairs(twins) do
    put_first(other.places[twin], self:home(frame))
  end
end

return Clips
