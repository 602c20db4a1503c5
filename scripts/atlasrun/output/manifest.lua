-- `.NAME.atlasrun` in `out` lists the files that pipeline NAME last wrote there. A run deletes nothing else.
local fs = require "atlasrun.native.fs"
local json = require "atlasrun.util.json"
local path = require "atlasrun.util.path"

local manifest = {}

---@param pipeline string
---@return string
function manifest.name(pipeline)
  return "." .. pipeline .. ".atlasrun"
end

---@param files string[]
---@return string
function manifest.encode(files)
  return json.encode { format = "atlasrun-files", version = 1, files = files } .. "\n"
end

---A damaged list, or an entry that points out of the folder, counts for nothing.
---@param file string
---@return string[] # names below the manifest's folder
function manifest.read(file)
  local parsed, names = json.decode(fs.read(file) or ""), {}
  for _, name in ipairs(type(parsed) == "table" and type(parsed.files) == "table" and parsed.files or {}) do
    if not path.unfit_below(name) then
      table.insert(names, name)
    end
  end
  return names
end

---The files that any pipeline has recorded in a folder.
---@param folder string
---@param entries string[]? its listing, if the caller has it
---@param except table<string, any>? the paths of manifests to pass over
---@return table<string, true> # by absolute path
function manifest.recorded(folder, entries, except)
  local files = {}
  for _, entry in ipairs(entries or fs.list(folder) or {}) do
    if entry:find "^%..+%.atlasrun$" and not (except or {})[path.join(folder, entry)] then
      for _, name in ipairs(manifest.read(path.join(folder, entry))) do
        files[path.join(folder, name)] = true
      end
    end
  end
  return files
end

return manifest
