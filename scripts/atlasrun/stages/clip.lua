local edit = require "atlasrun.stages.sheets.edit"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local glob = require "atlasrun.util.glob"
local jobs = require "atlasrun.model.job"
local picks = require "atlasrun.stages.sheets.picks"
local show = require("atlasrun.options").show
local suggest = require "atlasrun.util.suggest"

---@alias atlasrun.Slot { frame: atlasrun.Frame, duration: number }

local LONGEST = 1e9

---@param clip atlasrun.Clip
---@return atlasrun.Slot[]
local function slots_of(clip)
  local slots = {}
  for at, frame in ipairs(clip.frames) do
    slots[at] = { frame = frame, duration = clip.durations[at] }
  end
  return slots
end

---Each frame keeps the duration that it has in the clip that it came with, or else in its first.
---@param job atlasrun.Job
---@param names string[]
---@param chosen atlasrun.Frame[]
---@return atlasrun.Slot[]
local function slots_for(job, names, chosen)
  local duration_of, slots = {}, {}
  for _, name in ipairs(names) do
    for _, slot in ipairs(slots_of(job.clips[name])) do
      if slot.frame.clip == name or not duration_of[slot.frame] then
        duration_of[slot.frame] = slot.duration
      end
    end
  end
  for at, frame in ipairs(chosen) do
    slots[at] = { frame = frame, duration = duration_of[frame] or jobs.DEFAULT_DURATION }
  end
  return slots
end

---@param name string
---@param slots atlasrun.Slot[]
---@param options table
---@param loop boolean unless the options say otherwise
---@return atlasrun.Clip
local function build(name, slots, options, loop)
  slots = picks.span(slots, options)
  if options.durations and #options.durations ~= #slots then
    errors.raise(
      "'%s' has %d frames but %d `durations`; give one for each, or one `duration` for all",
      name,
      #slots,
      #options.durations
    )
  end
  local clip = { frames = {}, durations = {}, loop = options.loop or options.loop == nil and loop }
  for at, slot in ipairs(slots) do
    clip.frames[at] = slot.frame
    clip.durations[at] = options.durations and options.durations[at]
      or options.fps and 1000 / options.fps
      or options.duration
      or slot.duration
  end
  for at = options.pingpong and #slots - 1 or 0, clip.loop and 2 or 1, -1 do
    table.insert(clip.frames, clip.frames[at])
    table.insert(clip.durations, clip.durations[at])
  end
  return clip
end

---@param job atlasrun.Job
---@param names string[]
---@param options table
local function create(job, names, options)
  local old, leaving = job.clips[options.name], {}
  local slots = slots_for(job, names, picks.frames(job, options.frames))
  local clip = build(options.name, slots, options, not old or old.loop)
  for _, frame in ipairs(clip.frames) do
    leaving[frame] = options.move and {} or nil
    frame.clip = not options.move and frame.clip or options.name
  end
  edit.replace_in_clips(job, leaving)
  job.clips[options.name] = clip
  job:count("frames", #clip.frames)
end

---@param job atlasrun.Job
---@param names string[]
---@param options table
local function change(job, names, options)
  local matches, found = glob.matcher(options.name), false
  for _, name in ipairs(job.clips[options.name] and { options.name } or names) do
    if matches(name) then
      local old = job.clips[name]
      job.clips[name], found = build(name, slots_of(old), options, old.loop), true
      job:count("frames", #job.clips[name].frames)
    end
  end
  if not found then
    local hint = suggest.hint(options.name, names, "clips"):gsub("[^?]$", "%0.")
    errors.raise("there is no clip '%s' to change; %s To make one, give its `frames`", options.name, hint)
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "clip",
  summary = "make a clip of some frames, or change how a clip plays",
  phase = "pixels",
  options = picks.with_span {
    {
      name = "name",
      type = "string",
      position = 1,
      required = true,
      help = "the clip's; without `frames`, a pattern may name several",
    },
    {
      name = "frames",
      type = "list",
      help = "names, patterns, and numbers in the job's list, in playing order; by default the clip's own",
    },
    { name = "move", type = "boolean", default = false, help = "take those frames out of their other clips" },
    { name = "fps", type = "number", min = 0.001, max = 1000, group = "timing", help = "frames a second" },
    {
      name = "duration",
      type = "number",
      min = 0,
      max = LONGEST,
      group = "timing",
      help = "of every frame, in milliseconds",
    },
    { name = "durations", type = "list", group = "timing", help = "of each frame in turn, in milliseconds" },
    { name = "loop", type = "boolean", help = "whether it repeats; a new clip does" },
    { name = "pingpong", type = "boolean", default = false, help = "play forwards and then back" },
  },
  check = function(options)
    if not pcall(frames.check_name, "clip", options.name) then
      return "its name must be plain UTF-8 text that is not empty"
    elseif options.move and not options.frames then
      return "`move` needs the `frames` to move"
    end
    for index, duration in ipairs(options.durations or {}) do
      if type(duration) ~= "number" or not (duration >= 0 and duration <= LONGEST) then
        return ("entry %d of `durations` must be a number of milliseconds, not %s"):format(
          index,
          show(duration)
        )
      end
    end
    return picks.check(options)
  end,
  run = function(job, options)
    local work = options.frames and create or change
    work(job, edit.settle_clips(job), options)
  end,
}
