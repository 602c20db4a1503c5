-- What a run's outcome rests on besides its options. Whoever is about to read something says so here, and whoever
-- cares listens: the skip for the whole run, and the engine for each step.
local dependencies = {}

---A path is absolute. The name of an "unknowable" finishes the sentence "the script ...". An "effect" is the same
---in every run, but it reaches beyond the job: a step that has one must run each time.
---@alias atlasrun.DependencyKind "path"|"program"|"variable"|"unknowable"|"effect"

---@alias atlasrun.DependencyListener fun(kind: atlasrun.DependencyKind, name: string, status: atlasrun.FileStatus?)

---@type atlasrun.DependencyListener[]
local listeners = {}
local heard_of_effect = false -- by all who listen now

local LISTENING = {
  __close = function()
    table.remove(listeners)
    heard_of_effect = false
  end,
}

---@param listener atlasrun.DependencyListener
---@return table # closing it ends the listening
function dependencies.listen(listener)
  table.insert(listeners, listener)
  heard_of_effect = false
  return setmetatable({}, LISTENING)
end

---Call it before the file is read, the folder listed, the program run or the variable read.
---@param kind atlasrun.DependencyKind
---@param name string
---@param status atlasrun.FileStatus? of a path, if the caller has just asked for it
function dependencies.add(kind, name, status)
  for _, listener in ipairs(listeners) do
    listener(kind, name, status)
  end
end

---It may be called for every pixel, so it tells each step only once.
function dependencies.add_effect()
  if not heard_of_effect then
    heard_of_effect = true
    dependencies.add("effect", "")
  end
end

return dependencies
