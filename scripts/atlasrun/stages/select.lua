local atlas = require "atlasrun.api"
local edit = require "atlasrun.stages.sheets.edit"
local picks = require "atlasrun.stages.sheets.picks"

---@param job atlasrun.Job
---@param options table
---@return atlasrun.Frame[] # each once
local function choose(job, options)
  local list, seen = {}, {}
  for _, frame in ipairs(options.except and job:find_frames(options.except, "except") or {}) do
    seen[frame] = true
  end
  for _, frame in ipairs(picks.span(picks.frames(job, options.frames or { "*" }), options)) do
    list[#list + 1], seen[frame] = not seen[frame] and frame or nil, true
  end
  return list
end

---A clip plays in the new order, unless it has an order of its own: one that is not the job's.
---@param clip atlasrun.Clip
---@param before table<atlasrun.Frame, integer>
---@param after table<atlasrun.Frame, integer>
local function reorder(clip, before, after)
  local frames, old_place, durations, places = clip.frames, {}, {}, {}
  for at, frame in ipairs(frames) do
    if at > 1 and before[frame] <= before[frames[at - 1]] then
      return
    end
    old_place[frame], durations[at] = at, clip.durations[at]
  end
  table.sort(frames, function(a, b)
    return after[a] < after[b]
  end)
  for at, frame in ipairs(frames) do
    clip.durations[at], places[old_place[frame]] = durations[old_place[frame]], at
  end
  clip.events = atlas.moved_events(clip.events, #frames, places)
end

---@param frames atlasrun.Frame[]
---@return table<atlasrun.Frame, integer>
local function indices_of(frames)
  local indices = {}
  for index, frame in ipairs(frames) do
    indices[frame] = index
  end
  return indices
end

---@type atlasrun.StageDeclaration
return {
  name = "select",
  summary = "keep only some of the frames, in the order given",
  phase = "pixels",
  options = picks.with_span {
    {
      name = "frames",
      type = "list",
      position = 1,
      help = "names, patterns, and numbers in the job's list; all by default",
    },
    { name = "except", type = "glob", help = "leave out the frames whose names match" },
  },
  check = function(options)
    if not (options.frames or options.except or options.from or options.to or options.step) then
      return 'it needs frames to keep, as in { "walk/*" }, or `except`, `from`, `to` or `step`'
    end
    return picks.check(options)
  end,
  run = function(job, options)
    local kept, gone = choose(job, options), {}
    if kept[1] and kept[1].draws then
      atlas.fail "it comes too late: frames are fixed from the first layout step on; move it before that"
    elseif #kept == 0 then
      atlas.fail "no frame would be left; check `frames` and `except`"
    end
    local before, after = indices_of(job.frames), indices_of(kept)
    for _, frame in ipairs(job.frames) do
      gone[frame] = not after[frame] and {} or nil
    end
    job:count("frames kept", #kept)
    job:count("dropped", #job.frames - #kept)
    edit.replace_in_clips(job, job:clip_names(), gone)
    job.frames = kept
    for _, clip in pairs(job.clips) do
      reorder(clip, before, after)
    end
  end,
}
