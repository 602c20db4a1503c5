-- What one run of a script has in common across its pipelines.
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.path"

---@class atlasrun.Settings what the command line asked for
---@field script string? as it was typed
---@field arguments string[]
---@field overrides atlasrun.Override[]
---@field out string? absolute, as are the next two
---@field report string?
---@field depfile string?
---@field jobs integer?
---@field max_memory integer? bytes
---@field quiet boolean?
---@field force boolean?
---@field watch boolean?
---@field help boolean?
---@field version boolean?

---@class atlasrun.Run
---@field settings atlasrun.Settings
---@field folder string the script's
---@field inputs table<string, atlasrun.FileStatus|false> each file read or folder listed, as it was just before
---@field results atlasrun.Result[] of the pipelines that have ended
---@field reopened atlasrun.Job[] ended jobs that the script has run more steps on
---@field failure string? a failed check, which nothing can take back

local run = {}

---@type atlasrun.Run
run.current = nil

---@param settings atlasrun.Settings
---@param folder string
---@return atlasrun.Run
function run.begin(settings, folder)
  run.current = { settings = settings, folder = folder, inputs = {}, results = {}, reopened = {} }
  return run.current
end

---Records a file that is about to be read, or a folder that is about to be listed.
---@param name string absolute
---@param status atlasrun.FileStatus? if the caller has just asked for it
function run.depend(name, status)
  local inputs = run.current.inputs
  if inputs[name] == nil then
    inputs[name] = status or fs.stat(name) or false
  end
end

---A script's paths count from its folder, but one that it was handed on the command line counts from the
---working folder, unless it exists only beside the script.
---@param name string
---@return string
function run.resolve(name)
  local beside = path.absolute(name, run.current.folder)
  for _, argument in ipairs(run.current.settings.arguments) do
    if argument == name then
      local typed = path.absolute(name, path.start)
      return (fs.stat(typed) or not fs.stat(beside)) and typed or beside
    end
  end
  return beside
end

return run
