-- The search counts the pixels of pieces, but memory is the pixels of pages. Where it saves so little that
-- packing might lose more, the later steps are rehearsed with the cuts and without, and the smaller atlas wins.
local atlas = require "atlasrun.api"

---@alias atlasrun.DiceSequel { steps: atlasrun.Step[], pack: table } the steps that follow, and the options of `pack`

---The least page that holds any one of the pieces that can be diced.
---@param job atlasrun.Job
---@return integer width
---@return integer height
local function largest_sides(job)
  local width, height = 0, 0
  for _, piece in ipairs(job.pieces) do
    local frame = job.frames[piece.frame]
    if not (frame.alone or frame.data or frame.slice) then
      width, height = math.max(width, piece.width), math.max(height, piece.height)
    end
  end
  return width + 2 * job.border, height + 2 * job.border
end

---@param job atlasrun.Job
---@param undiced atlasrun.Job
---@param stored { before: integer, after: integer } the pixels of the distinct pieces
---@param sequel atlasrun.DiceSequel
---@return boolean
local function packs_worse(job, undiced, stored, sequel)
  if math.max(largest_sides(undiced)) > (job.max_size or math.huge) then
    return false
  end
  -- The packer leaves a few hundredths of a page empty, and more only round pieces that are large for it.
  local width, height = largest_sides(job)
  local safe = 1.1 * stored.after + 2 * width * height <= stored.before
  if safe and not (sequel.pack.power_of_two or sequel.pack.group) then
    return false
  end
  local pixels = job:fork(sequel.steps).stats.atlas_px
  return pixels > stored.before and pixels > undiced:fork(sequel.steps).stats.atlas_px
end

---@param job atlasrun.Job
---@param saved atlasrun.Job
local function restore(job, saved)
  table.move(saved.pieces, 1, math.max(#saved.pieces, #job.pieces), 1, job.pieces)
  for index, frame in ipairs(job.frames) do
    frame.draws = saved.frames[index].draws
  end
end

---@param job atlasrun.Job
---@return integer
local function count_draws(job)
  local draws = 0
  for _, frame in ipairs(job.frames) do
    draws = draws + #frame.draws
  end
  return draws
end

---@param job atlasrun.Job
---@param asked number
---@param drawn_before integer
local function warn_of_excess(job, asked, drawn_before)
  local draws = count_draws(job)
  if draws > math.max(asked * #job.frames + 1e-6, drawn_before) then
    job:warn(
      ("dice: the frames take %.1f draws each, not %g, so that every piece fits a page of %d a side; "):format(
        draws / #job.frames,
        asked,
        job.max_size
      ) .. "raise max_size, or scale the frames down"
    )
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "dice",
  order = 20,
  options = { { name = "only", type = "glob", help = "dice only the frames whose names match" } },
  plan = function(options, plan)
    local dedupe, pack = plan:find "dedupe", plan:find(atlas.pack)
    if options.share == nil then
      options.share = plan.job.constraints.share or dedupe and "equal" or "none"
    end
    if pack and dedupe == plan:find(atlas.dedupe) and pack.options.layout ~= "grid" then
      options.sequel = { steps = { dedupe and dedupe.step or false, pack.step }, pack = pack.options }
    end
  end,
  run = function(job, options, native)
    local undiced, sequel = options.draws and job:fork(), options.sequel
    local results = native { frames = options.only and job:find_frames(options.only, "only") }
    if undiced then
      if sequel and packs_worse(job, undiced, { before = results[1], after = results[2] }, sequel) then
        restore(job, undiced)
        job:note "dice: the frames are left whole, as their pieces would pack into a larger atlas"
      end
      warn_of_excess(job, options.draws, count_draws(undiced))
    end
    job:count("pieces", #job.pieces)
  end,
}
