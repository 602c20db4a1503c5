-- The order that steps must stand in.
local errors = require "atlasrun.util.errors"

local order = {}

local SEQUENCE = { "trim", "dice", "dedupe", "pack", "bleed", "encode", "verify", "export" }
local REPEATS = { verify = true, export = true }
local NEEDS = { bleed = "pack", encode = "pack", verify = "encode", export = "encode" }
local LEVELS = { source = 1, pixels = 1, layout = 2, output = 3 }

local ranks = {}
for rank, name in ipairs(SEQUENCE) do
  ranks[name] = rank
end

---@param role any
---@return integer? # its place among the layout and output stages
function order.rank(role)
  return ranks[role]
end

---@param role string?
---@return string? # the stage that must have run before it
function order.needs(role)
  return NEEDS[role]
end

---@param use atlasrun.Use
---@param earlier atlasrun.Use
---@param reason string
local function refuse_after(use, earlier, reason)
  errors.raise_at(
    use.where,
    "%s cannot come after %s: %s; did you mean to put it before %s?",
    use.name,
    earlier.name,
    reason,
    earlier.name
  )
end

---@param use atlasrun.Use
---@param earlier atlasrun.Use
local function check_pair(use, earlier)
  local level, earlier_level = LEVELS[use.phase], LEVELS[earlier.phase]
  local rank, earlier_rank = ranks[use.role], ranks[earlier.role]
  if rank and rank == earlier_rank and not REPEATS[use.role] then
    errors.raise_at(
      use.where,
      "%s repeats the %s step at %s; keep one of them",
      use.name,
      use.role,
      earlier.where
    )
  elseif rank and earlier_rank and rank < earlier_rank then
    refuse_after(use, earlier, "the order is " .. table.concat(SEQUENCE, ", "))
  elseif level and earlier_level and level < earlier_level then
    local reason = level == 1 and "frames are fixed from the first layout step on"
      or "layout comes before output"
    refuse_after(use, earlier, reason)
  end
end

---@param uses atlasrun.Use[]
---@param index integer
---@param is_needed fun(use: atlasrun.Use): boolean
---@param name string what is needed, for the message
local function check_needed(uses, index, is_needed, name)
  local use = uses[index]
  for at, other in ipairs(uses) do
    if at < index and (is_needed(other) or other.open_ended) then
      return
    elseif at > index and is_needed(other) then
      errors.raise_at(
        use.where,
        "%s cannot come before %s; did you mean to put it after %s?",
        use.name,
        other.name,
        other.name
      )
    end
  end
  errors.raise_at(use.where, "%s needs %s before it; did you mean to add one?", use.name, name)
end

---@param use atlasrun.Use
---@return boolean
local function is_source(use)
  return use.phase == "source" or use.stage.custom and use.stage.run ~= nil and use.phase == "pixels"
end

---Refuses an impossible order. A script's own `run` stage may hold any step, so what a later step needs is
---then left to be checked when it runs.
---@param uses atlasrun.Use[]
function order.check(uses)
  local fixed = {} -- the first step of each phase, and each step with a rank: all that a later one can clash with
  local phases = {}
  for index, use in ipairs(uses) do
    if index == 1 and not is_source(use) then
      check_needed(uses, index, is_source, "a source, such as atlas.video or atlas.images,")
    end
    for _, earlier in ipairs(fixed) do
      check_pair(use, earlier)
    end
    local needed = NEEDS[use.role]
    if needed then
      check_needed(uses, index, function(other)
        return other.role == needed
      end, ("atlas.%s {}"):format(needed))
    end
    if ranks[use.role] or not phases[use.phase] then
      table.insert(fixed, use)
    end
    phases[use.phase] = true
  end
end

return order
