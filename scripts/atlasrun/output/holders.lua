-- Who has a claim to the files that a run is about to replace or delete: the run itself, which may have read
-- them, and the pipelines that have recorded them.
local fs = require "atlasrun.native.fs"
local manifest = require "atlasrun.output.manifest"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Claim
---@field pipeline string
---@field manifest string its place
---@field modified integer the manifest's date

---@class atlasrun.Holders
---@field places atlasrun.Places
---@field read table<string, true> the places and the identities of the inputs
---@field manifests table<string, any> the places of those that this run replaces
---@field searched table<string, true> folders whose manifests have been read
---@field ours table<string, atlasrun.Claim> by place, the latest claim among this run's pipelines
---@field theirs table<string, atlasrun.Claim> and among all others
local Holders = {}
Holders.__index = Holders

local holders = {}

---@param places atlasrun.Places
---@param inputs table<string, atlasrun.FileStatus|false>
---@param manifests table<string, any>
---@return atlasrun.Holders
function holders.new(places, inputs, manifests)
  local read = {}
  for file, status in pairs(inputs) do
    if status and status.type == "file" then
      local place = places:of(file)
      local is_link = places:entries(path.folder(place))[path.base(place)] ~= "file"
      read[place], read[is_link and places:behind(file) or place], read[status.id] = true, true, true
    end
  end
  return setmetatable(
    { places = places, read = read, manifests = manifests, searched = {}, ours = {}, theirs = {} },
    Holders
  )
end

---The identity finds a folder that is mounted twice. A file with hard links outlives the loss of another name.
---@param place string
---@param status atlasrun.FileStatus
---@return boolean
function Holders:is_input(place, status)
  return self.read[place] or status.names == 1 and self.read[status.id] or false
end

---One pipeline's `out` may lie below another's, so the manifests of all folders above a file count.
---@param folder string a place
function Holders:search(folder)
  if self.searched[folder] then
    return
  end
  self.searched[folder] = true
  local pipelines = {}
  for entry in pairs(self.places:entries(folder)) do
    pipelines[entry] = manifest.pipeline(entry)
  end
  for _, entry in ipairs(suggest.keys(pipelines)) do
    local file = path.join(folder, entry)
    local claim = { pipeline = pipelines[entry], manifest = file, modified = (fs.stat(file) or {}).modified }
    local claims = self.manifests[file] and self.ours or self.theirs
    for _, name in ipairs(claim.modified and manifest.read(file) or {}) do
      local place = self.places:of(path.join(folder, name))
      claims[place] = claims[place] and claims[place].modified >= claim.modified and claims[place] or claim
    end
  end
  self:search(path.folder(folder))
end

---@param place string
---@return atlasrun.Claim? ours
---@return atlasrun.Claim? theirs
function Holders:claims(place)
  self:search(path.folder(place))
  return self.ours[place], self.theirs[place]
end

return holders
