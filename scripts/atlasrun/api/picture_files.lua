-- The pictures that a path names, with their frames' names and their sizes.
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local file_search = require "atlasrun.api.file_search"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"
local text = require "atlasrun.native.text"

---@class atlasrun.PictureFile
---@field path string absolute
---@field name string its path below the folder, without the ending, and with its accents composed
---@field width integer
---@field height integer
---@field bytes integer
---@field animated boolean? a GIF, an APNG or an animated WebP, for `footage` to read; its size is left at 0

local picture_files = {}

local READABLE = {}
for _, format in pairs(codec.formats) do
  for _, ending in ipairs(format.endings) do
    READABLE[ending] = true
  end
end

---@param file string
---@return string
local function ending_of(file)
  return file:match "%.(%w+)$" or ""
end

---@param file string
---@return boolean
local function named_as_picture(file)
  return READABLE[ending_of(file):lower()] or false
end

---How to take the files that can be read and not this one.
---@param file string
---@param files atlasrun.PictureFile[]
---@param is_glob boolean
---@return string
local function way_to_leave_out(file, files, is_glob)
  local endings = {}
  for _, other in ipairs(files) do
    endings[ending_of(other.path)] = true
  end
  if not files[1] then
    return ""
  elseif endings[""] or endings[ending_of(file)] then
    return ". If it is no frame, move it out of the folder"
  end
  local list = suggest.keys(endings)
  local ending = list[2] and "{" .. table.concat(list, ",") .. "}" or list[1]
  return ('. If it is no frame, leave it out with a glob: end the path with "%s*.%s"'):format(
    is_glob and "" or "/**/",
    ending
  )
end

---@param files atlasrun.PictureFile[] in order of their names
local function check_distinct(files)
  for index = 2, #files do
    local first, second = files[index - 1], files[index]
    if first.name == second.name then
      local a, b = path.show(first.path), path.show(second.path)
      errors.raise(
        "%s and %s would both be the frame '%s'%s; rename or remove one",
        a < b and a or b,
        a < b and b or a,
        first.name,
        text.composed(a) == text.composed(b) and ", as they differ only in how an accent is encoded" or ""
      )
    end
  end
end

---Files are known by their content. One that is no picture is passed over, unless its name says that it is one;
---a picture that cannot be read is an error.
---@param pattern string absolute: one file, a folder with all below it, or a glob
---@param job atlasrun.Job
---@param wish { animations: boolean?, may_be_empty: boolean? } whether to list animated files, and to give an empty
---list in place of an error where nothing can be read
---@return atlasrun.PictureFile[] # in natural order
---@return string # the folder that their names count from
function picture_files.find(pattern, job, wish)
  local sizes, root, single = file_search.find(pattern, job, named_as_picture)
  local paths, files, foreign, animated = suggest.keys(sizes), {}, nil, nil
  for index, probe in ipairs(codec.probe(paths)) do
    local file = paths[index]
    local is_animation = wish.animations and probe.is_video and (probe.format or probe.foreign == "GIF")
    if is_animation or not probe.problem then
      files[#files + 1] = {
        path = file,
        name = text.composed(path.without_ending(path.below(file, root) --[[@as string]])),
        width = is_animation and 0 or probe.width,
        height = is_animation and 0 or probe.height,
        bytes = sizes[file],
        animated = is_animation and true or nil,
      }
      animated = animated or not is_animation and probe.is_video and file
    elseif probe.foreign then
      foreign = foreign or { path = file, problem = probe.problem }
    elseif probe.format or named_as_picture(file) then
      errors.raise("%s: %s", path.show(file), probe.problem)
    elseif single then
      errors.raise("%s: %s, or read a video with atlas.video", path.show(file), probe.problem)
    end
  end
  if wish.may_be_empty and not files[1] then
    return files, root
  elseif foreign then
    local remedy = way_to_leave_out(foreign.path, files, root ~= pattern)
    errors.raise("%s: %s%s", path.show(foreign.path), foreign.problem, remedy)
  elseif not files[1] then
    errors.raise("found no PNG, WebP or JPEG image at %s; check the path", path.show(pattern))
  elseif animated then
    job:warn(
      ("%s is animated, and only its first picture is taken; name it by itself to have all"):format(
        path.show(animated)
      )
    )
  end
  natural.sort(files, function(file)
    return file.name
  end)
  check_distinct(files)
  return files, root
end

return picture_files
