-- Holds a list of steps to the order and the needs that their stages declare.
local errors = require "atlasrun.util.errors"
local registry = require "atlasrun.engine.registry"

local order = {}

local LEVELS = { source = 1, pixels = 1, layout = 2, output = 3 }

---@return string
local function sequence()
  local names = {}
  for _, name in ipairs(registry.names()) do
    names[#names + 1] = registry.find(name).order and name
  end
  table.sort(names, function(a, b)
    return registry.find(a).order < registry.find(b).order
  end)
  return table.concat(names, ", ")
end

---@param use atlasrun.Use
---@param earlier atlasrun.Use
local function check_pair(use, earlier)
  local level, earlier_level = LEVELS[use.phase], LEVELS[earlier.phase]
  local rank, earlier_rank, reason = use.stage.order, earlier.stage.order, nil
  if rank and earlier_rank and use.role == earlier.role and not use.stage.repeats then
    errors.raise_at(
      use.where,
      "%s repeats the %s step at %s; keep one of them",
      use.name,
      use.role,
      earlier.where
    )
  elseif rank and earlier_rank and rank < earlier_rank then
    local built_in = use.stage.provides and earlier.stage.provides
    reason = built_in and "the order is " .. sequence() or "its `order` is lower"
  elseif level and earlier_level and level < earlier_level then
    reason = level == 1 and "frames are fixed from the first layout step on" or "layout comes before output"
  end
  if reason then
    local text = "%s cannot come after %s: %s; did you mean to put it before %s?"
    errors.raise_at(use.where, text, use.name, earlier.name, reason, earlier.name)
  end
end

---@param uses atlasrun.Use[]
---@param index integer
---@param is_needed fun(use: atlasrun.Use): boolean?
---@param name string what is needed, for the message
local function check_needed(uses, index, is_needed, name)
  local use = uses[index]
  for at, other in ipairs(uses) do
    if at < index and (is_needed(other) or other.stage.nests) then
      return
    elseif at > index and is_needed(other) then
      local text = "%s cannot come before %s; did you mean to put it after %s?"
      errors.raise_at(use.where, text, use.name, other.name, other.name)
    end
  end
  errors.raise_at(use.where, "%s needs %s before it; did you mean to add one?", use.name, name)
end

---@param use atlasrun.Use
---@return boolean?
local function is_source(use)
  return use.phase == "source" or use.stage.nests and use.phase == "pixels"
end

---Refuses an impossible order. A stage that `nests` may hold any step, so what a later step needs is then left to
---be checked when it runs. So it is for steps that go on with a job.
---@param uses atlasrun.Use[]
---@param from_scratch boolean
function order.check(uses, from_scratch)
  local fixed = {} -- the first step of each phase, and each step with an order: all that a later one can clash with
  local phases = {}
  for index, use in ipairs(uses) do
    if from_scratch and index == 1 and not is_source(use) then
      check_needed(uses, index, is_source, "a source, such as atlas.video or atlas.images,")
    end
    for _, earlier in ipairs(fixed) do
      check_pair(use, earlier)
    end
    local needed = from_scratch and use.stage.needs
    if needed then
      check_needed(uses, index, function(other)
        return other.role == needed
      end, (registry.find(needed) and "atlas.%s {}" or "%s {}"):format(needed))
    end
    fixed[#fixed + 1] = (use.stage.order or not phases[use.phase]) and use or nil
    phases[use.phase] = true
  end
end

return order
