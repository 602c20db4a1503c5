-- Files of any kind, for a source that reads a format of its own. Each call declares what it looks at.
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local file_search = require "atlasrun.api.file_search"
local fs = require "atlasrun.native.fs"
local jobs = require "atlasrun.model.job"
local natural = require "atlasrun.util.natural"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.files
local files = {}

local PATH = { name = "path", type = "path" }

---@param pattern string one file, a folder with all below it, or a glob
---@param job atlasrun.Job
---@return string[] # absolute, in natural order
function files.find(pattern, job)
  if not jobs.is_job(job) then
    errors.raise("atlas.files.find takes a pattern and the job, not %s", options.show(job))
  end
  local sizes = file_search.find(options.convert("atlas.files.find", PATH, pattern), job, function()
    return false
  end)
  return natural.sort(suggest.keys(sizes))
end

---@param name string
---@return integer? bytes nil unless it is a file
function files.size(name)
  name = options.convert("atlas.files.size", PATH, name)
  local status = fs.stat(name)
  dependencies.add("path", name, status)
  return status and status.type == "file" and status.size or nil
end

---@param name string
---@return string? bytes
---@return string? problem
function files.read(name)
  name = options.convert("atlas.files.read", PATH, name)
  dependencies.add("path", name)
  return fs.read(name)
end

return files
