-- `video { cycle }`: which frames to read, and what to say of them.
local atlas = require "atlasrun.api"

local cycle = {}

---How many of the video's frames a later step's morph will take from the end of the clip.
---@param plan atlasrun.Plan
---@param source atlasrun.Use
---@param clip string
---@return integer?
function cycle.morph_after(plan, source, clip)
  local step = 1
  for index = source.index + 1, #plan.steps do
    local later = plan.steps[index].options
    if plan.steps[index].name == "clip" and (later.name == clip or atlas.text.matcher(later.name)(clip)) then
      if later.frames or later.from or later.to or later.pingpong then
        return nil
      end
      step = step * (later.step or 1)
      if (later.morph or 0) > 0 then
        return math.min(later.morph * step, atlas.limits.frames)
      end
    end
  end
end

---@param plan atlasrun.Plan
---@param step atlasrun.Use a `clip` with a morph
---@return table<string, true> # the clips whose sources read the frames for it
function cycle.clips_with_room(plan, step)
  local clips = {}
  for index = 1, step.index - 1 do
    local source = plan.steps[index]
    if
      source.stage == atlas.video and source.options.morph == step.options.morph * (step.options.step or 1)
    then
      clips[source.options.clip or atlas.path.stem(source.options.path)] = true
    end
  end
  return clips
end

---@param loop atlasrun.footage.Loop
---@param morph atlasrun.footage.Morph?
---@return string
local function describe(loop, morph)
  local seam = ("seam error %.1f, beside %.1f between neighbours"):format(loop.seam, loop.step)
  if loop.length == loop.searched then
    return ("all %d frames are one cycle; %s"):format(loop.length, seam)
  elseif morph then
    local text = "a cycle of %d frames, with %d more for the morph (from = %.3f, to = %.3f); without it, %s"
    return text:format(loop.length, morph.frames, morph.from, morph.to, seam)
  end
  local text = "a cycle of %d frames, %d to %d of %d (from = %.3f, to = %.3f); %s"
  return text:format(
    loop.length,
    loop.first,
    loop.first + loop.length - 1,
    loop.searched,
    loop.from,
    loop.to,
    seam
  )
end

---@param video atlasrun.Footage
---@param loop atlasrun.footage.Loop
---@param morph integer?
---@param clip string
---@return string
local function complaint(video, loop, morph, clip)
  local others = "`atlasrun scan` shows other loops"
  if not loop.returns then
    local text =
      "no span of that length in %s comes back to its first pose, so the nearest is kept, and may %s; "
    return text:format(video.name, morph and "slide at its seam" or "jump at its seam")
      .. ("widen `min` and `max`, or play it forwards and back with clip { %s, pingpong = true }"):format(
        atlas.text.show(clip)
      )
  elseif morph then
    return ("the best cycle in %s is too far from closing for morph = %d to hide; try a larger one; %s"):format(
      video.name,
      morph,
      others
    )
  end
  local text =
    "the best cycle in %s will jump at its seam; close it with the step clip { %s, morph = %d }; %s"
  return text:format(video.name, atlas.text.show(clip), math.max(1, math.min(6, loop.length // 3)), others)
end

---The loop, and then its first frames again for the morph, which has nothing to change in them.
---@param loop atlasrun.footage.Loop
---@param options table
---@return atlasrun.footage.Selection[]
local function wrapped(loop, options)
  local period = loop.to - loop.from
  local count = options.count or options.fps and math.max(1, math.floor(period * options.fps + 0.5))
  local part = math.min(options.morph / (count or loop.length), 1)
  return {
    { from = loop.from, to = loop.to, count = count },
    { from = loop.from, to = loop.from + period * part, count = options.morph },
  }
end

---@param job atlasrun.Job
---@param video atlasrun.Footage
---@param options table the step's, with the `morph` that follows
---@param clip string
---@return atlasrun.footage.Selection[] # to be read in turn
function cycle.select(job, video, options, clip)
  local bounds = options.cycle == true and {} or options.cycle
  local wish = { from = options.from, to = options.to, min = bounds.min, max = bounds.max }
  wish.fps, wish.count, wish.morph = options.fps, options.count, options.morph or 0
  local loops = video:find_loops(wish)
  local loop = loops[1]
  if not loop and next(bounds) then
    local text = "no span of %s has a length within `cycle`'s min and max%s; widen them (they are in seconds)"
    atlas.fail(text, video.name, options.morph and (", with room for morph = %d"):format(options.morph) or "")
  elseif not loop or not (loop.returns or next(bounds)) then
    local text = "no cycle found in %s: its motion never comes back to where it was, so all of it is kept; "
      .. "play it forwards and back with clip { %s, pingpong = true }, or leave `cycle` out"
    job:warn(text:format(video.name, atlas.text.show(clip)))
    return { options }
  end
  job:note(("%s: %s"):format(video.name, describe(loop, loop.morph)))
  if not loop.closes then
    job:warn(complaint(video, loop, options.morph, clip))
  end
  if loop.morph then
    return { { from = loop.morph.from, to = loop.morph.to, count = loop.morph.count } }
  elseif options.morph and loop.closes then
    return wrapped(loop, options)
  end
  return { { from = loop.from, to = loop.to, fps = options.fps, count = options.count } }
end

return cycle
