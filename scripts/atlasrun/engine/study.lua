-- Holds every frame back from a stage that studies one clip first, until that clip has come. The stage sees the clip
-- as it is at this step, whether or not `only` selects it.
local errors = require "atlasrun.util.errors"
local names = require "atlasrun.model.names"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Study: atlasrun.Hold
---@field private state table the step's own
---@field private run atlasrun.StepRun
---@field private name string
---@field private sizes_only boolean
---@field private inner atlasrun.Hold? what the frames wait for afterwards
---@field private frames atlasrun.Frame[]? the clip's so far; nil once it has been studied
---@field private size string|false|nil of their cells; false if they differ
local Study = {}
Study.__index = Study

---@param run atlasrun.StepRun
---@param name string
---@param state table
---@param sizes_only boolean the first frames will do, if all cells have one size
---@param inner atlasrun.Hold?
---@return atlasrun.Study
function Study.new(run, name, state, sizes_only, inner)
  local self = { run = run, state = state, sizes_only = sizes_only, inner = inner, frames = {} }
  self.name = names.checked("clip", name)
  return setmetatable(self, Study)
end

---@param entries atlasrun.Held[]
function Study:admit(entries)
  for _, entry in ipairs(self.frames and entries or {}) do
    for _, name in ipairs(entry.clips) do
      if name == self.name and not entry.frame.data then
        local size = tostring(entry.frame.image)
        self.size = (self.size == nil or self.size == size) and size
        table.insert(self.frames, entry.frame)
      end
    end
  end
  if self.inner then
    self.inner:admit(entries)
  end
end

---@private
function Study:refuse()
  local known = self.run.job:clip_names()
  if self.run.job:clip(self.name) then
    errors.raise("clip '%s' has only data frames; name another", self.name)
  end
  local hint = known[1] and suggest.hint(self.name, known, "clips") or "give the source a `clip`"
  errors.raise("there is no clip '%s' before this step; %s", self.name, hint)
end

---@param queue atlasrun.Queue
---@param supply atlasrun.Supply
---@return integer
function Study:ready(queue, supply)
  if self.frames then
    local even = self.sizes_only and self.size and self.size == supply.even_size(self.name)
    if supply.is_open(self.name) and not even then
      return queue.first - 1
    elseif not self.frames[1] then
      self:refuse()
    end
    self.run.use.stage.study(self.frames, self.run.use.options, self.run.job, self.state)
    self.frames = nil
  end
  return self.inner and self.inner:ready(queue, supply) or queue.last
end

return Study
