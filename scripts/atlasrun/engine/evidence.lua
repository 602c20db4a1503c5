-- Pictures of a failed check. They go to a temporary folder, as a run that fails writes nothing to `out`.
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"

local evidence = {}

---@param pictures table<string, atlasrun.Image> by file name
---@return string[] # the paths of those that could be saved, in the order of their names
function evidence.save(pictures)
  local folder, saved = fs.temporary_folder(), {}
  for _, name in ipairs(folder and suggest.keys(pictures) or {}) do
    local file = path.join(assert(folder), path.base(name))
    saved[#saved + 1] = fs.create(file, pictures[name]:encode("png", nil, 0)) and file
  end
  return saved
end

return evidence
