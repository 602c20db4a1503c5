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

---@param name string
---@return string? # the pipeline, if that is the name of a manifest
function manifest.pipeline(name)
  return name:match "^%.([^/]+)%.atlasrun$"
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
---@return table<string, true> # by absolute path
function manifest.recorded(folder, entries)
  local files = {}
  for _, entry in ipairs(entries or fs.list(folder) or {}) do
    if manifest.pipeline(entry) then
      for _, name in ipairs(manifest.read(path.join(folder, entry))) do
        files[path.join(folder, name)] = true
      end
    end
  end
  return files
end

return manifest
