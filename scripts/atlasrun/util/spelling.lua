-- A Mac stores an accent apart from its letter, and a keyboard types the two as one. Both spell the same path.
local fs = require "atlasrun.native.fs"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local text = require "atlasrun.native.text"

local spelling = {}

---The path as the disk spells it, as far as it exists. A part that exists as it is written stays so.
---@param name string absolute
---@return string
function spelling.on_disk(name)
  if not name:find "[\x80-\xff]" or fs.lstat(name) then
    return name
  end
  local folder, base = spelling.on_disk(path.folder(name)), path.base(name)
  local written, wanted = path.join(folder, base), text.composed(base)
  for _, entry in ipairs(not fs.lstat(written) and natural.sort(fs.list(folder) or {}) or {}) do
    if text.composed(entry) == wanted then
      return path.join(folder, entry)
    end
  end
  return written
end

return spelling
