-- Stands in for the start of one source's lane, and keeps the frames after each of its steps for the next run. The
-- key of each place is the source and the steps up to there, so other sources and later steps do not matter.
local Witness = require "atlasrun.incremental.cache.witness"
local Playback = require "atlasrun.incremental.cache.playback"
local Tap = require "atlasrun.incremental.cache.tap"
local atlas = require "atlasrun.api"
local host = require "atlasrun.native.host"
local identity = require "atlasrun.incremental.cache.identity"

---@class atlasrun.Stop a place in a lane
---@field place integer
---@field key string
---@field runs atlasrun.StepRun[] the source, and the steps up to here
---@field step atlasrun.Identity of the last of those
---@field tap atlasrun.Tap?

local lanes = {}

-- A lane that has to run again is being worked on, so its frames are worth this many times as much.
local EAGER = 4

-- What a script's stage would say to get at frames that it was not given.
local REACHING = { "frames", "clips", "frame", "clip", "find_frames", "fork" }
local JOB_ARGUMENT = 3

---Such a stage could see or change the frames that wait in an earlier step, which are blank in a playback.
---@param run atlasrun.StepRun
---@return boolean
local function may_reach_back(run)
  local stage = run.use.stage
  local work = stage.frame or stage.clip or stage.batch
  local shape = work and not identity.is_built_in(stage) and debug.getinfo(work, "u")
  if not shape or shape.nparams < JOB_ARGUMENT and not shape.isvararg then
    return false
  end
  local words = (identity.of { run } or {}).words
  for _, word in ipairs(REACHING) do
    if not words or words[word] then
      return true
    end
  end
  return false
end

---A built-in stage is taken at its word. A script's frame stage is watched; see `keep`.
---@param stage atlasrun.Stage
---@return boolean?
local function may_be_independent(stage)
  if identity.is_built_in(stage) then
    return stage.independent
  end
  return stage.per_frame and not stage.finish
end

---@param cache atlasrun.OpenCache
---@param lane atlasrun.Lane
---@return atlasrun.Stop[]
local function find_stops(cache, lane)
  local stops, runs, reaching = {}, {}, 0
  local start = Witness.pictures(lane.runs[1].parts)
  for place = #lane.runs, lane.places[1], -1 do
    reaching = reaching == 0 and may_reach_back(lane.runs[place]) and place or reaching
  end
  for index, place in ipairs(lane.places) do
    local run = lane.runs[place]
    local holds_back = index > 1 and lane.flow.steps[place].hold and place < reaching
    local step = may_be_independent(run.use.stage) and not holds_back and identity.of { run }
    if not step then
      break
    end
    runs[index] = run
    local key = cache:key("lane", index > 1 and stops[index - 1].key or start, step.digest)
    stops[index] = { place = place, key = key, step = step, runs = table.move(runs, 1, index, 1, {}) }
  end
  return stops
end

---@param cache atlasrun.OpenCache
---@param lane atlasrun.Lane
---@param stop atlasrun.Stop
---@return atlasrun.Entry? # which the lane now starts from
local function resume(cache, lane, stop)
  local entry, summary = cache:open(stop.key, stop.runs)
  if not (entry and summary and entry:check()) then
    return entry and entry:close()
  end
  local source = stop.runs[1]
  local playback = Playback.new(lane.flow.supplies, source.parts.clips)
  summary.lines[1].counts.frames = summary.lines[1].counts.frames and 0 -- the stream counts them again
  cache:replay(stop.runs, summary)
  for _, run in ipairs(stop.runs) do
    for _, warning in ipairs(run.line.warnings) do
      source.parts.log:show(warning)
    end
  end
  lane.flow:tap(stop.place, playback)
  lane.resumed = {
    place = stop.place,
    source = function(_, _, stream)
      for _, clip in ipairs(atlas.text.keys(summary.even)) do
        stream:even_clip(clip)
      end
      playback:play(entry, stream)
    end,
  }
  return entry
end

---The seconds so far of a stop's step, and of those before it whose frames are not being kept.
---@param stops atlasrun.Stop[]
---@param index integer
---@param started number on the clock
---@return number
local function seconds_saved_by(stops, index, started)
  local runs = stops[index].runs
  local seconds = runs[index].line.seconds
  while index > 1 and stops[index - 1].tap and not stops[index - 1].tap.draft:is_open() do
    index = index - 1
    seconds = seconds + runs[index].line.seconds
  end
  return seconds + (index == 1 and host.clock() - started or 0) -- a source's line gets its time when it ends
end

---Leaves an empty entry as a mark.
---@param cache atlasrun.OpenCache
---@param source atlasrun.Stop
---@return boolean
local function has_run_before(cache, source)
  local key = cache:key("mark", source.key)
  local mark <close> = cache.store:open(key)
  if not mark then
    cache.store:draft(key):finish ""
  end
  return mark ~= nil
end

---@param cache atlasrun.OpenCache
---@param lane atlasrun.Lane
---@param stops atlasrun.Stop[]
---@param first integer
local function set_taps(cache, lane, stops, first)
  local started, eagerness = host.clock(), stops[first] and has_run_before(cache, stops[1]) and EAGER or 1
  for index = first, #stops do
    stops[index].tap = Tap.new(cache.store:draft(stops[index].key), lane.flow.supplies, function()
      return cache:bytes_worth(eagerness * seconds_saved_by(stops, index, started), true)
    end)
    lane.flow:tap(stops[index].place, stops[index].tap)
  end
  function lane.on_supply(specs, frames, clips)
    for index = first, #stops do
      stops[index].tap:on_supply(specs, frames, clips)
    end
  end
end

---@param cache atlasrun.OpenCache
---@param lane atlasrun.Lane
---@param stops atlasrun.Stop[]
---@param seconds number
local function keep(cache, lane, stops, seconds)
  local warned = false
  for index, stop in ipairs(stops) do
    local run = stop.runs[index]
    local is_alone = identity.is_built_in(run.use.stage)
      or cache.witness:has_kept_to_itself(run) and not next(lane.flow.steps[stop.place].state)
    if not (is_alone and identity.is_unchanged({ run }, stop.step)) then
      return
    end
    warned = warned or run.line.warnings[1] ~= nil
    local conditions = stop.tap and stop.tap:is_complete() and cache.witness:conditions(stop.runs, warned)
    if conditions then
      local summary = { conditions = conditions, seconds = seconds * index / #stops, even = stop.tap.even }
      cache:finish(stop.tap.draft, stop.runs, summary)
    end
  end
end

---@param cache atlasrun.OpenCache
---@param lane atlasrun.Lane
function lanes.run(cache, lane)
  local stops, started = find_stops(cache, lane), cache:seconds()
  local first, found = #stops + 1, nil
  while first > 1 and not found do
    found = resume(cache, lane, stops[first - 1])
    first = found and first or first - 1
  end
  local _ <close> = found
  local _ <close> = setmetatable({}, {
    __close = function()
      for _, stop in ipairs(stops) do
        lane.flow:tap(stop.place, stop.tap and stop.tap.draft:abandon())
      end
    end,
  })
  set_taps(cache, lane, stops, first)
  if lane.run() then
    keep(cache, lane, stops, cache:seconds() - started)
  end
end

return lanes
