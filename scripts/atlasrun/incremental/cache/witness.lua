-- Watches what the steps of a group use, besides their options and the job's content. That becomes the conditions
-- under which their result may be used again.
local dependencies = require "atlasrun.context.dependencies"
local facts = require "atlasrun.incremental.facts"
local identity = require "atlasrun.incremental.cache.identity"
local layout = require "atlasrun.model.layout"
local ledger = require "atlasrun.engine.ledger"
local overrides = require "atlasrun.options.overrides"
local snapshot = require "atlasrun.native.snapshot"

---@class atlasrun.Seen what one step has done so far
---@field used table<string, true> of the job
---@field inputs { kind: atlasrun.DependencyKind, name: string }[]
---@field met table<string, true> those, by kind and name

---@class atlasrun.Conditions
---@field inputs { kind: atlasrun.DependencyKind, name: string }[][] of each step
---@field facts atlasrun.Fact[]
---@field settings table<string, string> of the job, and of the command line
---@field lines (string|false)[]? where the steps stood, if a warning may say so

---@class atlasrun.Witness
---@field parts atlasrun.JobParts until it is closed
---@field private record atlasrun.Record
---@field private seen table<atlasrun.Line, atlasrun.Seen>
---@field private constraints string as they were at the start
---@field private listening table
local Witness = {}
Witness.__index = Witness

-- The proof is never taken from the cache, and a report has times in it.
local UNREPEATABLE = { proof = true, report = true }
local SETTINGS = { name = true, out = true, write = true, border = true, edge = true, max_size = true }
local REPORTING = { count = true, count_error = true, note = true, warn = true }

---@param value any
---@return string
local function as_text(value)
  return (snapshot.take(value, identity.STYLE, {}))
end

---@param parts atlasrun.JobParts
---@param what string
---@return string? # its value, if it is a setting
function Witness.setting(parts, what)
  local stage = what:match "^%-%-set (.*)$"
  if stage then
    local texts = {}
    for index, override in ipairs(overrides.reaching(parts.fields.name, stage)) do
      texts[index] = override.text
    end
    return as_text(texts)
  elseif what == "layout" then
    return as_text(layout.settings(parts))
  elseif what == "constraints" then
    return as_text(parts.constraints)
  elseif SETTINGS[what] then
    return as_text { parts.fields[what], parts.constraints[what] }
  end
end

---For every key: the engine takes the pictures of a source, so no step is seen to use that constraint.
---@param parts atlasrun.JobParts
---@return string
function Witness.pictures(parts)
  return parts.constraints.source_pictures and "with pictures" or ""
end

---@param parts atlasrun.JobParts
---@param record atlasrun.Record
---@return atlasrun.Witness # to be closed when the group has ended
function Witness.start(parts, record)
  local self = { parts = parts, record = record, seen = {}, constraints = as_text(parts.constraints) }
  setmetatable(self, Witness)
  function parts.on_use(what)
    if self.parts and parts.log.line and type(what) == "string" then
      self:of(parts.log.line).used[what] = true
    end
  end
  self.listening = dependencies.listen(function(kind, name)
    local seen = parts.log.line and self:of(parts.log.line)
    if seen and not seen.met[kind .. name] then
      seen.inputs[#seen.inputs + 1], seen.met[kind .. name] = { kind = kind, name = name }, true
    end
  end)
  return self
end

function Witness:__close()
  local _ <close> = self.listening
  self.parts.on_use, self.parts, self.seen = function() end, nil, {}
end

---@private
---@param line atlasrun.Line
---@return atlasrun.Seen
function Witness:of(line)
  line = line.whole or line
  self.seen[line] = self.seen[line] or { used = {}, inputs = {}, met = {} }
  return self.seen[line]
end

---@param run atlasrun.StepRun
---@return boolean # whether it has only reported to the job, and read its settings
function Witness:has_kept_to_itself(run)
  for what in pairs(self:of(run.line).used) do
    if not (REPORTING[what] or SETTINGS[what] or what == "constraints") then
      return false
    end
  end
  return true
end

---@param runs atlasrun.StepRun[]
---@param warned boolean
---@return atlasrun.Conditions? # nil if they have to run every time
function Witness:conditions(runs, warned)
  local links, wheres = self.record.links, {}
  local made = { inputs = {}, facts = table.move(links, 1, #links, 1, {}), settings = {} }
  for index, run in ipairs(runs) do
    local seen = self:of(run.line)
    made.inputs[index], wheres[index] = seen.inputs, run.use.where or false
    for _, input in ipairs(seen.inputs) do
      local fact = self.record.found[input.kind .. input.name]
      if not fact then
        return nil
      end
      made.facts[#made.facts + 1] = fact ~= true and fact or nil
    end
    for what in pairs(seen.used) do
      if UNREPEATABLE[what] then
        return nil
      end
      made.settings[what] = Witness.setting(self.parts, what)
    end
  end
  made.lines = warned and wheres or nil
  return not ledger.failure and as_text(self.parts.constraints) == self.constraints and made or nil
end

---@private
---@param runs atlasrun.StepRun[]
---@param conditions atlasrun.Conditions
function Witness:take_over(runs, conditions)
  for index, run in ipairs(runs) do
    local seen = self:of(run.line)
    run:guard(function()
      for _, input in ipairs(conditions.inputs[index]) do
        if not seen.met[input.kind .. input.name] then
          dependencies.add(input.kind, input.name)
        end
      end
    end)
    for what in pairs(conditions.settings) do
      seen.used[what] = true
    end
  end
end

---Whether an earlier run's conditions are met. If so, this run depends on what that one did.
---@param runs atlasrun.StepRun[]
---@param conditions atlasrun.Conditions
---@return boolean
function Witness:accept(runs, conditions)
  for what, value in pairs(conditions.settings) do
    if Witness.setting(self.parts, what) ~= value then
      return false
    end
  end
  for index, where in ipairs(conditions.lines or {}) do
    if (runs[index].use.where or false) ~= where then
      return false
    end
  end
  if facts.first_changed(conditions.facts) then
    return false
  end
  self:take_over(runs, conditions)
  for _, fact in ipairs(conditions.facts) do
    local found = self.record.found[fact.kind .. fact.name]
    if type(found) == "table" and found.value ~= fact.value then -- it has changed this very moment
      return false
    end
  end
  for what in pairs(conditions.settings) do
    for _, override in ipairs(overrides.reaching(self.parts.fields.name, what:match "^%-%-set (.*)$" or "")) do
      override.used = true
    end
  end
  return true
end

return Witness
