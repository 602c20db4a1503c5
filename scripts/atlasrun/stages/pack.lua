local clips = require "atlasrun.model.clips"
local console = require "atlasrun.context.console"
local errors = require "atlasrun.util.errors"
local states = require "atlasrun.model.state"

---@param options table
---@return integer # of a page
local function longest_side(options)
  if not options.power_of_two then
    return options.max_size
  end
  local side = 1
  while side * 2 <= options.max_size do
    side = side * 2
  end
  return side
end

---@param options table
---@return string?
local function check(options)
  if options.layout ~= "grid" then
    return options.columns and '`columns` is for a grid; did you mean to add layout = "grid"?'
  elseif options.rotate ~= "none" then
    return "a grid keeps every frame upright; leave `rotate` out"
  elseif options.palettes ~= "none" then
    return "a grid keeps the frames in their order, which `palettes` would break; leave it out"
  end
end

---@param plan atlasrun.Plan
---@return string?
local function plan_grid(plan)
  if plan:find "dice" then
    return "a grid keeps each frame whole in its cell, so it cannot follow dice; take out one of them"
  elseif plan:find "dedupe" then
    return "a grid gives a repeated frame a cell too, so it cannot follow dedupe; take out one of them"
  end
end

---Whoever packs for the download wants to see what came of it, so `weigh` is added if it is not there.
---@param options table
---@param plan atlasrun.Plan
---@param use atlasrun.Use
---@return string?
local function plan_palettes(options, plan, use)
  local bleed, encode = plan:find "bleed", plan:find "encode"
  if bleed and not bleed.custom and bleed.options.color then
    return "bleed { color = true } adds colours that a palette has no room for; leave `palettes` or `color` out"
  elseif not encode or encode.custom then
    return nil
  elseif encode.options.quality then
    return "lossy pages have no palette; leave out `palettes`, or encode's `quality`"
  end
  options.palettes = encode.options.format
  plan:ensure(require "atlasrun.weigh" {}, use)
end

---@param options table
---@param plan atlasrun.Plan
---@param use atlasrun.Use
---@return string?
local function plan_pack(options, plan, use)
  plan.job.max_size = longest_side(options) -- dice must know the side that its pieces really have to fit
  if plan.job.max_size <= 2 * plan.job.border then
    local text =
      "a page of %d a side has no room inside a border of %d; raise max_size, or lower the pipeline's `border`"
    return text:format(plan.job.max_size, plan.job.border)
  elseif options.layout == "grid" then
    return plan_grid(plan)
  end
  return options.palettes ~= "none" and plan_palettes(options, plan, use) or nil
end

---Names each frame's group after the clips as they stand now, which a script may have changed since the
---frames came. A frame has one set of draws, so clips that share a frame must share their pages.
---@param job atlasrun.Job
---@return table<integer, string> # by frame; nothing for those in no clip
local function groups_by_clip(job)
  local joined, groups = {}, {}
  local function root(name)
    while joined[name] do
      name = joined[name]
    end
    return name
  end
  for _, clip in ipairs(clips.list(job)) do
    for _, index in ipairs(clip.frames) do
      local other = root(groups[index] or clip.name)
      joined[other] = other ~= clip.name and clip.name or nil
      groups[index] = clip.name
    end
  end
  for index = 1, #job.frames do
    groups[index] = groups[index] and root(groups[index])
  end
  return groups
end

---@param job atlasrun.Job
---@param names table<integer, string?>
---@return table<integer, string?> # the names that they had
local function swap_clip_names(job, names)
  local before = {}
  for index, frame in ipairs(job.frames) do
    before[index], frame.clip = frame.clip, names[index]
  end
  return before
end

---@param job atlasrun.Job
---@param max_size integer
local function warn_of_large_frames(job, max_size)
  local large = {}
  for _, frame in ipairs(job.frames) do
    local width, height = frame.image.width, frame.image.height
    if (frame.alone or frame.data) and frame.draws[1] and math.max(width, height) > max_size then
      large[#large + 1] = ("%s (%dx%d)"):format(frame.name, width, height)
    end
  end
  if large[1] then
    local text = "pack: a frame that stands alone keeps a page of its own size, even over max_size (%d): %s"
    job:warn(text:format(max_size, console.listed(large)))
  end
end

---`dice` learns the page's side from the pipeline's list of steps, where a nested `pack` does not show.
---@param job atlasrun.Job
---@param options table
local function check_dice_knew(job, options)
  local side = longest_side(options)
  if not states[job].done.dice or (job.max_size or math.huge) <= side then
    return
  end
  for _, piece in ipairs(job.pieces) do
    local frame = job.frames[piece.frame]
    if math.max(piece.width, piece.height) + 2 * job.border > side and not (frame.alone or frame.data) then
      errors.raise(
        'a piece of frame "%s" does not fit a page of %d a side, as dice ran before that was known; '
          .. "set job.max_size = %d before dice, or list pack among the pipeline's own steps",
        frame.name,
        side,
        side
      )
    end
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "pack",
  check = check,
  plan = plan_pack,
  run = function(job, options, native)
    check_dice_knew(job, options)
    local before = options.group == "clip" and swap_clip_names(job, groups_by_clip(job))
    local done, problem = pcall(native)
    if before then
      swap_clip_names(job, before)
    end
    if not done then
      error(problem, 0)
    end
    warn_of_large_frames(job, options.max_size)
  end,
}
