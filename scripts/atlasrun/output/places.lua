-- One file can go by several paths: through links, or in another case or Unicode form where its folder ignores
-- those. Its place is the path that they all come to, so files are compared by their places.
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"

---@class atlasrun.Places what has been looked up; it does not see later changes
---@field folders table<string, string> the place of each
---@field listings table<string, table<string, string>>
---@field folds table<string, table<string, string[]>> each folder's entries, by their folded names
local Places = {}
Places.__index = Places

local places = {}

---@return atlasrun.Places
function places.new()
  return setmetatable({ folders = {}, listings = {}, folds = {} }, Places)
end

---@param folder string a place
---@return table<string, string> # its entries, as keys
function Places:entries(folder)
  self.listings[folder] = self.listings[folder] or fs.entries(folder) or {}
  return self.listings[folder]
end

---@param folder string a place
---@param name string
---@return string[] # the entries that differ from the name only in case or form
function Places:alike(folder, name)
  if not self.folds[folder] then
    local folds = {}
    for entry in pairs(self:entries(folder)) do
      local fold = fs.fold(entry)
      folds[fold] = folds[fold] or {}
      table.insert(folds[fold], entry)
    end
    self.folds[folder] = folds
  end
  return self.folds[folder][fs.fold(name)] or {}
end

---A name that opens something, and yet is not listed, is another spelling of one that is. Inode numbers only
---break a tie, since some file systems give each spelling its own.
---@param folder string a place
---@param name string
---@return string
function Places:spelling(folder, name)
  local status = not self:entries(folder)[name] and fs.lstat(path.join(folder, name))
  local alike = status and self:alike(folder, name) or {}
  for _, entry in ipairs(alike) do
    if #alike == 1 or status and (fs.lstat(path.join(folder, entry)) or {}).id == status.id then
      return entry
    end
  end
  return name
end

---The place of a file, or of a link itself. It need not exist.
---@param file string absolute
---@return string
function Places:of(file)
  if path.is_root(file) then
    return file
  end
  local parent = path.folder(file)
  self.folders[parent] = self.folders[parent] or self:behind(parent)
  local folder, name = self.folders[parent], path.base(file)
  if name == ".." or name == "." or name == "" then
    return path.absolute(name, folder)
  end
  return path.join(folder, self:spelling(folder, name))
end

---The place that a path leads to, if it is a link.
---@param file string absolute
---@return string
function Places:behind(file)
  local place = self:of(file)
  local real = fs.link_target(place) and fs.real_path(place)
  return real and self:of(real) or place
end

return places
