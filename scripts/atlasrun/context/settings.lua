-- What the command line asked for, and the folder that the script's paths count from. A process runs one script.
local dependencies = require "atlasrun.context.dependencies"
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"
local spelling = require "atlasrun.util.spelling"

---@class atlasrun.Settings
---@field script string? as it was typed
---@field folder string the script's
---@field arguments string[]
---@field literal_arguments integer? how many of those stood after `--`
---@field overrides atlasrun.Override[]
---@field typed_out string? --out as it was typed
---@field out string? absolute, as are the next two
---@field report string?
---@field depfile string?
---@field jobs integer?
---@field max_memory integer? bytes
---@field quiet boolean?
---@field force boolean?
---@field watch boolean?
---@field watcher string? the file in which a run tells --watch what it read
---@field help boolean?
---@field version boolean?
local settings = { folder = path.start, arguments = {}, overrides = {} }

---A script's paths count from its folder, but one that it was handed on the command line counts from the
---working folder, unless it exists only beside the script.
---@param name string
---@return string
function settings.resolve(name)
  local beside = spelling.on_disk(path.absolute(name, settings.folder))
  for _, argument in ipairs(settings.arguments) do
    if argument == name then
      local typed = spelling.on_disk(path.absolute(name, path.start))
      if fs.stat(typed) or not fs.stat(beside) then
        return typed
      end
      dependencies.add("path", typed) -- it would win, if it came to be
    end
  end
  return beside
end

return settings
