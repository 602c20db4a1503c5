-- Stands in for steps that run together. The key is the steps and the job's whole content before them, so it does
-- not matter how that came about. An entry has the content after them, without the pixels that were there before.
local Witness = require "atlasrun.incremental.cache.witness"
local identity = require "atlasrun.incremental.cache.identity"
local snapshot = require "atlasrun.native.snapshot"
local state = require "atlasrun.incremental.cache.state"

---@class atlasrun.Before
---@field key string
---@field steps atlasrun.Identity
---@field known table<string, atlasrun.Image|true> the images of the steps and of the job, by their digests
---@field objects any[]? by number

local group = {}

---Raises an error if the job holds something that cannot be written.
---@param parts atlasrun.JobParts
---@param numbers atlasrun.Numbering
---@return string, table<string, atlasrun.Image>, any[]
local function take_job(parts, numbers)
  return snapshot.take(state.of(parts), identity.STYLE, numbers)
end

---@param cache atlasrun.OpenCache
---@param runs atlasrun.StepRun[]
---@return atlasrun.Before?
local function look(cache, runs)
  local parts, steps = runs[1].parts, cache:can_afford_a_look() and identity.of(runs)
  if not steps then
    return nil
  end
  steps.numbers.fixed = steps.numbers.count
  local known, text, images, objects = pcall(take_job, parts, steps.numbers)
  if not known then
    return nil
  end
  cache.looked = cache.looked + #objects
  for digest, image in pairs(steps.images) do
    images[digest] = image
  end
  local is_layout = parts.reference or runs[1].use.phase == "layout"
  local layout = is_layout and Witness.setting(parts, "layout") or ""
  return {
    key = cache:key(steps.digest, text, layout, Witness.pictures(parts)),
    steps = steps,
    known = images,
    objects = table.move(objects, 1, #objects, #steps.objects + 1, steps.objects),
  }
end

---@param cache atlasrun.OpenCache
---@param runs atlasrun.StepRun[]
---@param before atlasrun.Before
---@return boolean
local function restore(cache, runs, before)
  local entry <close>, summary = cache:open(before.key, runs)
  if not (entry and summary) then
    return false
  end
  local text, images = entry:next()
  if not text then
    return false
  end
  local pixels, parts = {}, runs[1].parts
  for digest, image in pairs(before.known) do
    pixels[digest] = (image --[[@as atlasrun.Image]]):copy()
  end
  for index, digest in ipairs(summary.digests) do
    pixels[digest] = images[index]
  end
  state.put(parts, snapshot.restore(text, identity.STYLE, assert(before.objects), pixels))
  cache:replay(runs, summary)
  parts.log.encoder = summary.encoder and runs[summary.encoder].line or parts.log.encoder
  for _, note in ipairs(summary.notes) do
    parts.log:note(note)
  end
  for _, warning in ipairs(summary.warnings) do
    parts.log:warn(warning)
  end
  return true
end

---@param cache atlasrun.OpenCache
---@param runs atlasrun.StepRun[]
---@param before atlasrun.Before
---@param summary atlasrun.Summary
local function keep(cache, runs, before, summary)
  local known, text, images, objects = pcall(take_job, runs[1].parts, before.steps.numbers)
  if not known or not identity.is_unchanged(runs, before.steps) then
    return
  end
  cache.looked = cache.looked + #objects
  local new, seconds = {}, 0
  for digest, image in pairs(images) do
    if not before.known[digest] then
      summary.digests[#new + 1], new[#new + 1] = digest, image
    end
  end
  for index, run in ipairs(runs) do
    seconds = seconds + run.line.seconds
    summary.encoder = run.line == run.parts.log.encoder and index or summary.encoder
  end
  local draft <close> = cache.store:draft(before.key)
  draft:add(text, new, cache:bytes_worth(seconds))
  cache:finish(draft, runs, summary)
end

---@param cache atlasrun.OpenCache
---@param runs atlasrun.StepRun[]
---@param work fun()
function group.run(cache, runs, work)
  local before, log = look(cache, runs), runs[1].parts.log
  if not before then
    return work()
  elseif restore(cache, runs, before) then
    return
  end
  before.objects, before.steps.objects = nil, {} -- so that the steps can free the images that they replace
  for digest in pairs(before.known) do
    before.known[digest] = true
  end
  local notes, warnings, seconds = #log.notes, #log.warnings, cache:seconds()
  work()
  local conditions = cache.witness:conditions(runs, #log.warnings > warnings)
  if conditions then
    keep(cache, runs, before, {
      conditions = conditions,
      seconds = cache:seconds() - seconds,
      notes = table.move(log.notes, notes + 1, #log.notes, 1, {}),
      warnings = table.move(log.warnings, warnings + 1, #log.warnings, 1, {}),
      digests = {},
    })
  end
end

return group
