local atlas = require "atlasrun.api"
local cycle = require "atlasrun.stages.loops.cycle"
local edit = require "atlasrun.stages.sheets.edit"
local morph = require "atlasrun.stages.loops.morph"
local picks = require "atlasrun.stages.sheets.picks"

---@alias atlasrun.Slot { frame: atlasrun.Frame, duration: number, at: integer? } `at` is its position in the clip that is changed

local LONGEST = 1e9

---@param clip atlasrun.Clip
---@return atlasrun.Slot[]
local function slots_of(clip)
  local slots = {}
  for at, frame in ipairs(clip.frames) do
    slots[at] = { frame = frame, duration = clip.durations[at], at = at }
  end
  return slots
end

---Each frame keeps the duration that it has in the clip that it came with.
---@param job atlasrun.Job
---@param chosen atlasrun.Frame[]
---@return atlasrun.Slot[]
local function slots_for(job, chosen)
  local durations, slots = {}, {}
  for at, frame in ipairs(chosen) do
    local home = frame.clip or ""
    if not durations[home] then
      durations[home] = {}
      for _, slot in ipairs(frame.clip and slots_of(assert(job:clip(home))) or {}) do
        durations[home][slot.frame] = slot.duration
      end
    end
    slots[at] = { frame = frame, duration = durations[home][frame] or atlas.default_duration }
  end
  return slots
end

---@param name string
---@param slots atlasrun.Slot[]
---@param options table
---@param loop boolean unless the options say otherwise
---@param events atlasrun.Events? by the slots' positions
---@return atlasrun.Clip
local function build(name, slots, options, loop, events)
  local length, places = #slots, {}
  slots = picks.span(slots, options)
  local overlap = options.morph or 0
  if #slots < 2 * overlap then
    atlas.fail(
      "'%s' has %s, and morph = %d needs %d, as it warps the last %d into the first %d; %s",
      name,
      atlas.text.counted(#slots, "frames"),
      overlap,
      2 * overlap,
      overlap,
      overlap,
      #slots > 1 and ("use morph = %d or less"):format(#slots // 2) or "leave `morph` out"
    )
  elseif options.durations and #options.durations ~= #slots - overlap then
    atlas.fail(
      "'%s' has %d frames%s but %d `durations`; give one for each, or one `duration` for all",
      name,
      #slots - overlap,
      overlap > 0 and " after its morph," or "",
      #options.durations
    )
  end
  loop = options.loop or options.loop == nil and (loop or overlap > 0)
  local clip = { frames = {}, durations = {}, loop = loop }
  for at, slot in ipairs(slots) do
    clip.frames[at], places[slot.at or 0] = slot.frame, at
    clip.durations[at] = options.durations and options.durations[at]
      or options.fps and 1000 / options.fps
      or options.duration
      or slot.duration
  end
  for at = options.pingpong and #slots - 1 or 0, clip.loop and 2 or 1, -1 do
    table.insert(clip.frames, clip.frames[at])
    table.insert(clip.durations, clip.durations[at])
  end
  clip.events = atlas.moved_events(events, length, places)
  return clip
end

---@param job atlasrun.Job
---@param name string
---@param clip atlasrun.Clip
---@param options table
local function set(job, name, clip, options)
  if (options.morph or 0) > 0 then
    morph(
      job,
      name,
      clip,
      options.morph,
      (options.durations or options.duration) ~= nil,
      (options.cycled or {})[name]
    )
  else
    job:set_clip(name, clip)
  end
  local made = options.events and job:clip(name)
  if made then
    made.events = options.events
    job:set_clip(name, made)
  end
  job:count("frames", #clip.frames - (options.morph or 0))
end

---@param job atlasrun.Job
---@param options table
local function create(job, options)
  local old, leaving, left = job:clip(options.name), {}, {}
  local clip =
    build(options.name, slots_for(job, picks.frames(job, options.frames)), options, not old or old.loop)
  for _, frame in ipairs(options.move and clip.frames or {}) do
    leaving[frame] = {}
    for _, name in
      ipairs(job:clip_names(frame --[[@as atlasrun.Frame]]))
    do
      left[name] = true
    end
  end
  edit.replace_in_clips(job, atlas.text.keys(left), leaving)
  set(job, options.name, clip, options)
end

---@param job atlasrun.Job
---@param options table
local function change(job, options)
  local matches, found = atlas.text.matcher(options.name), false
  local names = job:clip(options.name) and { options.name } or job:clip_names()
  for _, name in ipairs(names) do
    if matches(name) then
      local old = assert(job:clip(name))
      set(job, name, build(name, slots_of(old), options, old.loop, old.events), options)
      found = true
    end
  end
  if not found then
    local hint = atlas.text.hint(options.name, names, "clips"):gsub("[^?]$", "%0.")
    atlas.fail("there is no clip '%s' to change; %s To make one, give its `frames`", options.name, hint)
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
    {
      name = "events",
      type = "table",
      help = 'names for positions in the finished clip, as in { [3] = "step" }',
    },
    {
      name = "morph",
      type = "integer",
      min = 0,
      max = 1000,
      help = "close the loop: warp the last N frames into the first N, which leaves N fewer",
    },
  },
  check = function(options)
    if not atlas.text.is_name(options.name) then
      return "its name must be plain UTF-8 text that is not empty"
    elseif options.move and not options.frames then
      return "`move` needs the `frames` to move"
    elseif (options.morph or 0) > 0 and options.pingpong then
      return "`pingpong` leaves no seam for `morph` to close; leave one of them out"
    elseif (options.morph or 0) > 0 and options.loop == false then
      return "`morph` closes a loop, and loop = false plays once; leave one of them out"
    end
    for index, duration in ipairs(options.durations or {}) do
      if type(duration) ~= "number" or not (duration >= 0 and duration <= LONGEST) then
        return ("entry %d of `durations` must be a number of milliseconds, not %s"):format(
          index,
          atlas.text.show(duration)
        )
      end
    end
    return picks.check(options)
  end,
  plan = function(options, plan, step)
    options.cycled = options.morph and not options.frames and cycle.clips_with_room(plan, step) or nil
  end,
  run = function(job, options)
    local work = options.frames and create or change
    work(job, options)
  end,
}
