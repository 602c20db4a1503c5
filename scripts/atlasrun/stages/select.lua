local edit = require "atlasrun.stages.sheets.edit"
local errors = require "atlasrun.util.errors"
local glob = require "atlasrun.util.glob"
local picks = require "atlasrun.stages.sheets.picks"

---@param job atlasrun.Job
---@param options table
---@return atlasrun.Frame[] # each once
local function choose(job, options)
  local list, seen = {}, {}
  local is_dropped = options.except and glob.matcher(options.except)
  local dropped_any = false
  for _, frame in
    ipairs(picks.span(options.frames and picks.frames(job, options.frames) or job.frames, options))
  do
    local dropped = is_dropped and is_dropped(frame.name)
    list[#list + 1] = not dropped and not seen[frame] and frame or nil
    seen[frame], dropped_any = true, dropped_any or dropped
  end
  if is_dropped and not dropped_any then
    job:warn "select: `except` matches none of the chosen frames, so it left nothing out"
  end
  return list
end

---A clip plays in the new order, unless it has an order of its own: one that is not the job's.
---@param clip atlasrun.Clip
---@param before table<atlasrun.Frame, integer>
---@param after table<atlasrun.Frame, integer>
local function reorder(clip, before, after)
  local frames, duration_of = clip.frames, {}
  for at, frame in ipairs(frames) do
    if at > 1 and before[frame] <= before[frames[at - 1]] then
      return
    end
    duration_of[frame] = clip.durations[at]
  end
  table.sort(frames, function(a, b)
    return after[a] < after[b]
  end)
  for at, frame in ipairs(frames) do
    clip.durations[at] = duration_of[frame]
  end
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
    edit.settle_clips(job)
    local kept, gone = choose(job, options), {}
    if #kept == 0 then
      errors.raise "no frame would be left; check `frames` and `except`"
    end
    local before, after = indices_of(job.frames), indices_of(kept)
    for _, frame in ipairs(job.frames) do
      gone[frame] = not after[frame] and {} or nil
    end
    job:count("frames kept", #kept)
    job:count("dropped", #job.frames - #kept)
    edit.set_frames(job, kept)
    edit.replace_in_clips(job, gone)
    for _, clip in pairs(job.clips) do
      reorder(clip, before, after)
    end
  end,
}
