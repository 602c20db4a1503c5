-- The search counts the pixels of pieces, but memory is the pixels of pages. Where it saves so little that
-- packing might lose more, the later steps are rehearsed with the cuts and without, and the smaller atlas wins.
local natives = require "atlasrun.native.stages"
local only = require "atlasrun.stages.shared.only"

---@class atlasrun.DiceSequel the options of the steps that follow a `dice`
---@field dedupe table?
---@field pack table

---@type table<table, atlasrun.DiceSequel> by the step's options
local sequels = setmetatable({}, { __mode = "k" })

---@param name string
---@param options table
---@param job table
---@return atlasrun.NativeResults
local function run_native(name, options, job)
  local step <close> = natives[name].open(options)
  step:run(job)
  return step:results()
end

---A job that native layout stages can change without touching the original: they replace a frame's box and
---draws, and the entries of the list of pieces.
---@param job table
---@return table
local function stand_in(job)
  local copy = { border = job.border, edge = job.edge, max_size = job.max_size, frames = {}, pages = {} }
  copy.pieces = table.move(job.pieces, 1, #job.pieces, 1, {})
  for index, frame in ipairs(job.frames) do
    copy.frames[index] = setmetatable({}, getmetatable(frame))
    for field, value in next, frame do
      rawset(copy.frames[index], field, value)
    end
  end
  return copy
end

---@param job table
---@param sequel atlasrun.DiceSequel
---@return integer
local function packed_pixels(job, sequel)
  local trial, pixels = stand_in(job), 0
  if sequel.dedupe then
    run_native("dedupe", sequel.dedupe, trial)
  end
  run_native("pack", sequel.pack, trial)
  for _, page in ipairs(trial.pages) do
    pixels = pixels + page.image.width * page.image.height
  end
  return pixels
end

---The least page that holds any one of the pieces that can be diced.
---@param job table
---@return integer width
---@return integer height
local function largest_sides(job)
  local width, height = 0, 0
  for _, piece in ipairs(job.pieces) do
    local frame = job.frames[piece.frame]
    if not (frame.alone or frame.data) then
      width, height = math.max(width, piece.width), math.max(height, piece.height)
    end
  end
  return width + 2 * job.border, height + 2 * job.border
end

---@param job table
---@param undiced table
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
  local pixels = packed_pixels(job, sequel)
  return pixels > stored.before and pixels > packed_pixels(undiced, sequel)
end

---@param job atlasrun.Job
---@param saved table
local function restore(job, saved)
  table.move(saved.pieces, 1, math.max(#saved.pieces, #job.pieces), 1, job.pieces)
  for index, frame in ipairs(job.frames) do
    frame.draws = saved.frames[index].draws
  end
end

---@param job table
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
  options = { { name = "only", type = "glob", help = "dice only the frames whose names match" } },
  plan = function(options, plan)
    local dedupe, pack = plan:find "dedupe", plan:find "pack"
    if options.share == nil then
      options.share = dedupe and (dedupe.options.flips and "mirrored" or "equal") or "none"
    end
    if pack and not pack.custom and not (dedupe and dedupe.custom) and pack.options.layout ~= "grid" then
      sequels[options] = { dedupe = dedupe and dedupe.options, pack = pack.options }
    end
  end,
  run = function(job, options)
    local undiced, sequel = options.draws and stand_in(job), sequels[options]
    local results = only.run(job, "dice", options.only, function()
      return run_native("dice", options, job)
    end)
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
