-- Holds every frame back from a stage that studies one clip first, until that clip has come. The stage sees the clip
-- as it is at this step, whether or not `only` selects it. If no clip has the name, a frame may.
local errors = require "atlasrun.util.errors"
local names = require "atlasrun.model.names"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Study: atlasrun.Hold
---@field private state table the step's own
---@field private run atlasrun.StepRun
---@field private name string
---@field private need atlasrun.Need
---@field private inked integer how many of the frames have ink, if that matters
---@field private namesake atlasrun.Frame? the frame that has the name
---@field private inner atlasrun.Hold? what the frames wait for afterwards
---@field private frames atlasrun.Frame[]? the clip's so far; nil once it has been studied
---@field private size string|false|nil of their cells; false if they differ
local Study = {}
Study.__index = Study

---@param run atlasrun.StepRun
---@param name string
---@param state table
---@param need atlasrun.Need
---@param inner atlasrun.Hold?
---@return atlasrun.Study
function Study.new(run, name, state, need, inner)
  local self = { run = run, state = state, need = need, inked = 0, inner = inner, frames = {} }
  self.name = names.checked("clip", name)
  return setmetatable(self, Study)
end

---@param entries atlasrun.Waiting[]
function Study:admit(entries)
  for _, entry in ipairs(self.frames and entries or {}) do
    self.namesake = entry.frame.name == self.name and not entry.frame.data and entry.frame or self.namesake
    for _, name in ipairs(entry.clips) do
      if name == self.name and not entry.frame.data then
        local size = tostring(entry.frame.image)
        self.size = (self.size == nil or self.size == size) and size
        self.inked = self.inked + (self.need.enough and entry.frame.image:ink_box() and 1 or 0)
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
  local kind = known[1] and "clips" or "frames"
  for index, frame in ipairs(known[1] and {} or self.run.job:find_frames()) do
    known[index] = frame.name
  end
  local hint = known[1] and suggest.hint(self.name, known, kind) or "put a source before it"
  errors.raise("there is no clip or frame '%s' before this step; %s", self.name, hint)
end

---@param queue atlasrun.Queue
---@param supply atlasrun.Supply
---@return integer
function Study:ready(queue, supply)
  if self.frames then
    local even = self.need.sizes_only and self.size and self.size == supply.even_size(self.name)
    if supply.is_open(self.name) and not even and self.inked < (self.need.enough or math.huge) then
      return queue.first - 1
    end
    self.frames[1] = self.frames[1] or self.namesake or self:refuse()
    self.run.use.stage.study(self.frames, self.run.use.options, self.run.job, self.state)
    self.frames, self.namesake = nil, nil
  end
  return self.inner and self.inner:ready(queue, supply) or queue.last
end

return Study
