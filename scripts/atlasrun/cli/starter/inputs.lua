-- What kind of input `atlasrun init` has been given.
local aseprite = require "atlasrun.cli.starter.aseprite"
local codec = require "atlasrun.native.codec"
local fs = require "atlasrun.native.fs"
local listing = require "atlasrun.stages.pictures.listing"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local picture_files = require "atlasrun.api.picture_files"
local pictures = require "atlasrun.cli.starter.pictures"
local takes = require "atlasrun.cli.starter.takes"
local unpack = require "atlasrun.cli.starter.unpack"
local words = require "atlasrun.util.words"

local inputs = {}

local VIDEOS = { mp4 = true, m4v = true, mov = true, webm = true, mkv = true, avi = true, gif = true }

---@param file string
---@return boolean
local function is_still(file)
  local probe = codec.probe({ file })[1]
  return (probe.format or probe.foreign) ~= nil and not probe.is_video
end

---@param folder string
---@return string[]
local function videos_in(folder)
  local files = {}
  for _, name in ipairs(natural.sort(fs.list(folder) or {})) do
    local is_video = VIDEOS[(name:match "^[^.].*%.(%w+)$" or ""):lower()]
    files[#files + 1] = is_video and path.join(folder, name) or nil
  end
  return files
end

---@param files atlasrun.ListedPicture[]
---@param videos string[]
---@return atlasrun.ListedPicture[] frames the file of each
---@return string[] others the videos that are not among the files
---@return boolean only_takes every file is a video too
local function sort_out(files, videos)
  local frames, others, listed, moving = {}, {}, {}, 0
  for _, file in ipairs(files) do
    listed[file.path] = file
    for _ = 1, file.frames do
      table.insert(frames, file)
    end
  end
  for _, video in ipairs(videos) do
    others[#others + 1] = not listed[video] and path.show(video) or nil
    moving = moving + (listed[video] and listed[video].frames > 1 and 1 or 0)
  end
  return frames, others, moving == #files
end

---Fills the draft with the steps for an input.
---@param draft atlasrun.starter.Draft
---@param input string absolute
function inputs.write(draft, input)
  local status = fs.stat(input)
  if unpack.suits(input) and not (status and status.type == "folder") then
    return unpack.write(draft, input)
  elseif aseprite.write(draft, input) then
    return
  elseif status and status.type ~= "folder" and not is_still(input) then
    return takes.write(draft, { input })
  end
  local videos = videos_in(input)
  local found, root = picture_files.find(
    input,
    { out = draft.out, warn = function() end } --[[@as any]],
    { animations = true, may_be_empty = videos[1] ~= nil }
  )
  local files, names, only_takes = sort_out(listing.of(found, root, {}), videos)
  if only_takes then
    return takes.write(draft, videos)
  end
  if names[1] then
    draft:warn(
      "the script takes the folder's pictures, and not %s; give init a video by its own name",
      words.listed(names)
    )
  end
  pictures.write(draft, input, files)
end

return inputs
