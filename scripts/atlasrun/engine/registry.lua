-- The stages that the engine has been handed. Each built-in one is loaded when it is first asked for.
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Registry
---@field prover string the stage whose native half rebuilds the frames, and which runs unasked on what is encoded
---@field rescale fun(factor: number): atlasrun.Step makes another resolution of the frames
---@field find_savings fun(job: atlasrun.Job, trial: atlasrun.Trial): string[] changes that bring a job within its budget
local registry = {}

---@type table<any, fun(name: string): atlasrun.Stage>
local loaders = {}
---@type table<string, atlasrun.Stage>
local loaded = {}
---@type table<string, true>
local defined = {}

---@param name string
---@param load fun(name: string): atlasrun.Stage
function registry.add(name, load)
  loaders[name] = load
end

---@param name string of a stage that has been defined, built-in or not
function registry.note(name)
  defined[name] = true
end

---@param name any
---@return atlasrun.Stage? # a built-in one
function registry.find(name)
  if loaders[name] and not loaded[name] then
    loaded[name] = loaders[name](name)
  end
  return loaded[name]
end

---@return string[] # of the built-in stages, sorted
function registry.names()
  return suggest.keys(loaders)
end

---@return string[] # what --set can address: the pipeline, and a script's own stages too
function registry.settable()
  local all = { pipeline = true }
  for _, names in ipairs { loaders, defined } do
    for name in pairs(names) do
      all[name] = true
    end
  end
  return suggest.keys(all)
end

return registry
