-- The Aseprite files that a path names.
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local file_search = require "atlasrun.api.file_search"
local fs = require "atlasrun.native.fs"
local native = require "atlasrun.native.aseprite"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"
local text = require "atlasrun.native.text"

---@class atlasrun.AsepriteFile
---@field path string absolute
---@field name string its path below the folder, without the ending, and with its accents composed

local aseprite_files = {}

---@param file string
---@return boolean
function aseprite_files.has_ending(file)
  local ending = file:lower():match "%.(%a+)$"
  return ending == "aseprite" or ending == "ase"
end

---In a folder they are known by their endings. Adobe's swatch files, which also end in .ase, are passed over.
---@param pattern string absolute: one file, a folder with all below it, or a glob
---@param job atlasrun.Job
---@return atlasrun.AsepriteFile[] # in natural order; there may be none
---@return boolean # whether one file was asked for by name
function aseprite_files.find(pattern, job)
  local sizes, root, single = file_search.find(pattern, job, aseprite_files.has_ending)
  local files, taken = {}, {}
  for _, file in ipairs(suggest.keys(sizes)) do
    if single or aseprite_files.has_ending(file) and fs.read(file, 4) ~= "ASEF" then
      local name = text.composed(path.without_ending(path.below(file, root) --[[@as string]]))
      if taken[name] then
        local message = "%s and %s would both give the frames '%s/0001'...; rename or remove one"
        errors.raise(message, path.show(taken[name]), path.show(file), name)
      end
      files[#files + 1], taken[name] = { path = file, name = name }, file
    end
  end
  natural.sort(files, function(file)
    return file.name
  end)
  return files, single
end

---@param file string absolute
---@return atlasrun.AsepriteSprite
function aseprite_files.open(file)
  dependencies.add("path", file)
  local sprite, problem = native.open(file)
  return sprite or errors.raise("%s: %s", path.show(file), problem)
end

return aseprite_files
