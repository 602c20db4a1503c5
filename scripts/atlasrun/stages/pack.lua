local atlas = require "atlasrun.api"

local RIM = "pack: a palette has no room for the colour under alpha 0 that an export asks for, so its engine shows "
  .. "a dark rim on filtered art; leave `palettes` out, or draw with the nearest filter"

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
  local wanted, encode = plan.job.constraints, plan:find(atlas.encode)
  options.palettes = wanted.format or options.palettes
  local color = ((plan:find(atlas.bleed) or {}).options or {}).color
  if color then
    return "bleed { color = true } adds colours that a palette has no room for; leave `palettes` or `color` out"
  elseif encode and encode.options.quality then
    return "lossy pages have no palette; leave out `palettes`, or encode's `quality`"
  elseif encode then
    plan:ensure(atlas.weigh {}, use)
  end
  if wanted.bleed_color then
    wanted.bleed_color, options.leaves_rim = false, color == nil
  end
end

---Without `bleed`, filtering shows the cuts of a diced frame, and some engines show a dark rim.
---@param plan atlasrun.Plan
---@param use atlasrun.Use
local function plan_bleed(plan, use)
  local has_cuts = plan:find "dice" and plan.job.border > 0
  if plan:find "encode" and (has_cuts or plan.job.constraints.bleed_color) then
    plan:ensure(atlas.bleed {}, use)
  end
end

---@param options table
---@param plan atlasrun.Plan
---@param use atlasrun.Use
---@return string?
local function plan_pack(options, plan, use)
  local block = plan.job.constraints.block or 1
  if plan.job.max_size < longest_side(options) then
    options.max_size = plan.job.max_size
  end
  if options.power_of_two and block & block - 1 ~= 0 then
    local text = "blocks of %d pixels do not fill a side that is a power of two; "
      .. 'leave `power_of_two` out, or give encode a block of "4x4" or "8x8"'
    return text:format(block)
  elseif plan.job.max_size <= 2 * plan.job.border then
    local text =
      "a page of %d a side has no room inside a border of %d; raise max_size, or lower the pipeline's `border`"
    return text:format(plan.job.max_size, plan.job.border)
  elseif options.layout == "grid" then
    return plan_grid(plan)
  end
  return options.palettes ~= "none" and plan_palettes(options, plan, use) or nil
end

---A frame has one set of draws, so clips that share a frame must share their pages.
---@param job atlasrun.Job
---@return atlasrun.Frame[][] # without the frames that are in no clip
local function groups_by_clip(job)
  local groups = {}
  for _, group in ipairs(job:group_by_clip(job:find_frames())) do
    groups[#groups + 1] = group[1].clip and group
  end
  return groups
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
    job:warn(text:format(max_size, atlas.text.listed(large)))
  end
end

---`dice` learns the page's side from the pipeline's list of steps, where a nested `pack` does not show.
---@param job atlasrun.Job
---@param options table
local function check_dice_knew(job, options)
  local side = longest_side(options)
  if not job:has_run "dice" or (job.max_size or math.huge) <= side then
    return
  end
  for _, piece in ipairs(job.pieces) do
    local frame = job.frames[piece.frame]
    if math.max(piece.width, piece.height) + 2 * job.border > side and not (frame.alone or frame.data) then
      atlas.fail(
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
  order = 40,
  is_done = function(job)
    return job.pages[1] ~= nil
  end,
  constraints = function(options)
    local mipmaps = options.mipmaps > 0 and options.mipmaps or nil
    -- An engine that averages straight alpha would mix black into the outlines. A palette has no room for more.
    local bleed_color = mipmaps and options.palettes == "none" or nil
    return { max_size = longest_side(options), mipmaps = mipmaps, bleed_color = bleed_color }
  end,
  check = check,
  plan = function(options, plan, use)
    return plan_pack(options, plan, use) or plan_bleed(plan, use)
  end,
  run = function(job, options, native)
    if options.mipmaps > (job.constraints.mipmaps or 0) then
      local text = "the steps before it must know of its mipmaps; list pack among the pipeline's own steps, "
        .. "or give the stage that runs it constraints = { mipmaps = %d }"
      atlas.fail(text, options.mipmaps)
    end
    check_dice_knew(job, options)
    native { groups = (options.group == "clip" or options.palettes ~= "none") and groups_by_clip(job) or nil }
    for _, page in ipairs(job.pages) do
      page.gpu = nil
    end
    warn_of_large_frames(job, options.max_size)
    if options.leaves_rim then
      job:warn(RIM)
    end
  end,
}
