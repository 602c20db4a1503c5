-- A scale and a frame rate that bring a pipeline within its budget. Borders, sharing and packing keep memory from
-- following either in proportion, so the pipeline is run again with each until one fits.
local atlas = require "atlasrun.api"

---One way to save memory.
---@class atlasrun.Dial
---@field power number memory goes about as this power of the share that is kept
---@field turn fun(share: number): atlasrun.Step[]?, string, string, number the steps, the change, how to make it, and the share after rounding

local MOST_TRIES = 6
-- Of the budget: what is aimed at, and what is accepted. The rest is for a step that is put in another place.
local AIM, ACCEPTED = 0.94, 0.98

---@param trial atlasrun.Trial
---@return atlasrun.Step[]
local function steps_of(trial)
  local steps = {}
  for index, use in ipairs(trial.steps) do
    steps[index] = use.step
  end
  return steps
end

---@param use atlasrun.Use
---@param changes table false takes an option out
---@return atlasrun.Step
local function changed(use, changes)
  local given = {}
  for name, value in pairs(use.step.given) do
    given[name] = value
  end
  for name, value in pairs(changes) do
    given[name] = value or nil
  end
  return use.stage(given)
end

---@param use atlasrun.Use
---@return string
local function named(use)
  return use.where and ("%s at %s"):format(use.name, use.where) or use.name
end

---A new step must come before those that choose colours or make parts equal, and after all sources.
---@param trial atlasrun.Trial
---@return integer
local function place_for_new_step(trial)
  local place
  for index, use in ipairs(trial.steps) do
    local is_late = use.stage == atlas.hold or use.stage == atlas.quantize or use.stage == atlas.jpeg
    if use.phase == "layout" or use.phase == "output" then
      return place or index
    end
    place = use.phase ~= "source" and (place or is_late and index) or nil
  end
  return place or #trial.steps
end

---@param trial atlasrun.Trial
---@return atlasrun.Use? # the step that sets the size of all frames
local function last_scale(trial)
  local found
  for _, use in ipairs(trial.steps) do
    found = use.stage == atlas.scale and not use.options.only and use
      or use.phase ~= "source" and found
      or nil
  end
  return found
end

---@param trial atlasrun.Trial
---@return atlasrun.Dial
local function scale_dial(trial)
  local function turn(share)
    local steps, use, factor = steps_of(trial), last_scale(trial), math.floor(share * 100) / 100
    if factor <= 0 then
      return nil, "", "", 0
    elseif not use then
      local place = place_for_new_step(trial)
      table.insert(steps, place, atlas.scale { factor = factor })
      local how = ("add atlas.scale { factor = %g } before %s"):format(factor, named(trial.steps[place]))
      return steps, ("a scale of %g"):format(factor), how, factor
    end
    local option = use.options.height and "height" or use.options.width and "width" or "factor"
    local value = use.options[option] * factor
    value = option == "factor" and tonumber(("%.4g"):format(value)) or math.max(math.floor(value), 1)
    steps[use.index] = changed(use, { [option] = value })
    return steps,
      ("a scale of %g"):format(factor),
      ("%s = %g in %s"):format(option, value, named(use)),
      factor
  end
  return { power = 2, turn = turn }
end

---@param job atlasrun.Job
---@return number # frames a second in the quickest clip; 0 if none has several frames
local function highest_rate(job)
  local highest = 0
  for _, name in ipairs(job:clip_names()) do
    local durations, sum = assert(job:clip(name)).durations, 0
    for _, duration in ipairs(durations) do
      sum = sum + duration
    end
    highest = math.max(highest, durations[2] and sum > 0 and 1000 * #durations / sum or 0)
  end
  return highest
end

---Videos are resampled. Other frames can only be left out.
---@param job atlasrun.Job
---@param trial atlasrun.Trial
---@return atlasrun.Dial
local function rate_dial(job, trial)
  local rate, videos, others = highest_rate(job), {}, false
  for _, use in ipairs(trial.steps) do
    videos[#videos + 1] = use.stage == atlas.video and use or nil
    others = others or use.phase == "source" and use.stage ~= atlas.video
  end
  local function turn(share)
    local steps, fps, step = steps_of(trial), math.floor(rate * share), math.ceil(1 / share)
    if fps < 1 then
      return nil, "", "", 0
    elseif others and not videos[1] then
      local place, slower = place_for_new_step(trial), tonumber(("%.3g"):format(rate / step))
      table.insert(steps, place, atlas.select { step = step })
      local how = "add atlas.select { step = %d } before %s, and divide the clips' `fps` by %d"
      return steps,
        ("%g frames a second"):format(slower),
        how:format(step, named(trial.steps[place]), step),
        1 / step
    end
    for _, use in ipairs(videos) do
      steps[use.index] = changed(use, { fps = fps, count = false })
    end
    local how = ("fps = %d in %s"):format(fps, videos[2] and "every video step" or named(videos[1]))
    return steps, ("%d frames a second"):format(fps), how, fps / rate
  end
  return { power = 1, turn = turn }
end

---@param dial atlasrun.Dial
---@param trial atlasrun.Trial
---@return string?
local function search(dial, trial)
  local share, bytes, power = 1, trial.bytes, dial.power
  for _ = 1, MOST_TRIES do
    local steps, what, how, kept = dial.turn(share * (AIM * trial.budget / bytes) ^ (1 / power))
    local tried = steps and trial.try(steps, what)
    if not tried then
      return nil
    elseif tried <= ACCEPTED * trial.budget then
      return ("%s takes %s: %s"):format(what, atlas.text.size(tried), how)
    end
    power = math.max(math.min(math.log(tried / bytes) / math.log(kept / share), dial.power), dial.power / 3)
    share, bytes = kept, tried
  end
end

---@param job atlasrun.Job
---@param trial atlasrun.Trial
---@return string[]
return function(job, trial)
  local savings = { search(scale_dial(trial), trial) }
  savings[#savings + 1] = search(rate_dial(job, trial), trial)
  return savings
end
