-- The files that a path names: one file, a folder with all below it, or a glob. Hidden files, backups and
-- atlasrun's own output are left out.
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local glob = require "atlasrun.util.glob"
local ledger = require "atlasrun.engine.ledger"
local manifest = require "atlasrun.output.manifest"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local report = require "atlasrun.model.report"
local settings = require "atlasrun.context.settings"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Search
---@field root string
---@field wanted fun(file: string): boolean
---@field backups boolean the glob asks for them by their ending
---@field out string? the identity of the folder that the pipeline writes to
---@field written table<string, true> files that atlasrun wrote, which are no frames
---@field entered table<string, true> the folders on the way down, against loops of links
---@field found table<string, integer> each file's size

local file_search = {}

-- What editors, version control and downloads add to the name of a copy.
local BACKUP_ENDINGS = {
  bak = true,
  backup = true,
  old = true,
  orig = true,
  tmp = true,
  temp = true,
  swp = true,
  part = true,
  crdownload = true,
}
-- Archivers and file servers keep copies and thumbnails in these.
local SYSTEM_FOLDERS = { __MACOSX = true, ["@eaDir"] = true, ["$RECYCLE.BIN"] = true, ["#recycle"] = true }

---@param name string
---@return boolean
local function is_backup(name)
  return name:find "~$" ~= nil
    or name:find "^#.*#$" ~= nil
    or BACKUP_ENDINGS[name:lower():match "%.(%a+)%d*$"]
    or false
end

---@param search atlasrun.Search
---@param folder string
---@param status atlasrun.FileStatus
---@return string[]
local function entries_of(search, folder, status)
  dependencies.add("path", folder, status)
  local entries, problem = fs.list(folder)
  if not entries then
    return errors.raise("cannot list %s: %s", path.show(folder), problem)
  end
  -- Another pipeline's `out` may well be named as the input, so only what lies below the root is passed over.
  if folder ~= search.root or status.id == search.out then
    for file in pairs(manifest.recorded(folder, entries)) do
      search.written[file] = true
    end
  end
  table.sort(entries)
  return entries
end

---@param search atlasrun.Search
---@param folder string
---@param status atlasrun.FileStatus
---@param parts (string|fun(name: string): boolean)[] what is left of the glob; "**" is any number of folders
---@param at integer
local function walk(search, folder, status, parts, at)
  if search.entered[status.id .. ":" .. at] or status.id == search.out and folder ~= search.root then
    return
  end
  local part, last = parts[at], at == #parts
  search.entered[status.id .. ":" .. at] = true
  if part == "**" and not last then
    walk(search, folder, status, parts, at + 1)
  end
  for _, entry in ipairs(entries_of(search, folder, status)) do
    local file = path.join(folder, entry)
    if
      entry:sub(1, 1) ~= "."
      and not SYSTEM_FOLDERS[entry]
      and (part == "**" or part(entry))
      and not search.written[file]
    then
      local found, problem = fs.stat(file)
      if not found then
        dependencies.add("path", file) -- a dead link may come alive
      end
      if found and found.type == "folder" and last then
        walk(search, file, found, { "**" }, 1)
      elseif found and found.type == "folder" then
        walk(search, file, found, parts, part == "**" and at or at + 1)
      elseif found and found.type == "file" and last and (search.backups or not is_backup(entry)) then
        search.found[file] = found.size
        dependencies.add("path", file, found)
      elseif not found and last and search.wanted(entry) then
        errors.raise("%s: %s", path.show(file), problem)
      end
    end
  end
  search.entered[status.id .. ":" .. at] = nil
end

---Splits a glob at the last folder that exists as it is written, whatever characters its name has.
---@param pattern string
---@return string root
---@return (string|fun(name: string): boolean)[] parts
local function split(pattern)
  local root, parts = pattern, {}
  while not fs.stat(root) and glob.has_wildcard(root) do
    local part = path.base(root)
    table.insert(parts, 1, part == "**" and part or glob.matcher(part))
    root = path.folder(root)
  end
  return root, parts[1] and parts or { "**" }
end

---@param file string
---@param problem string?
---@return string
local function explain_missing(file, problem)
  dependencies.add("path", file)
  local nearest = suggest.nearest(path.base(file), natural.sort(fs.list(path.folder(file)) or {}))
  return ("%s: %s%s"):format(
    path.show(file),
    problem,
    nearest and (" (did you mean %s?)"):format(nearest) or ""
  )
end

---Files are written when the script has ended, so a pipeline cannot read those of one before it.
---@param root string
---@param job atlasrun.Job
---@param wanted fun(file: string): boolean
local function check_not_pending(root, job, wanted)
  for _, result in ipairs(ledger.results) do
    local inside = root ~= job.out and (root == result.out or path.below(root, result.out))
    for _, pending in ipairs(inside and report.files_of(result) or {}) do
      local file = path.join(result.out, pending.name)
      if wanted(file) and (file == root or path.below(file, root)) then
        local text = ("pipeline '%s' writes %s only when the script has ended"):format(
          result.name,
          path.show(file)
        )
        local remedy = "run this pipeline from a second script, or take the frames from the first one's job"
        if not fs.stat(root) then
          errors.raise("%s; %s", text, remedy)
        end
        return job:warn(("images: %s, so this run reads what was there before; %s"):format(text, remedy))
      end
    end
  end
end

---@param pattern string absolute
---@param job atlasrun.Job
---@param wanted fun(file: string): boolean whether a file of that name would be missed, if it cannot be read
---@return table<string, integer> sizes of the files, by path
---@return string root
---@return boolean single whether one file was asked for by name
function file_search.find(pattern, job, wanted)
  local root, parts = split(pattern)
  check_not_pending(root, job, wanted)
  local status, problem = fs.stat(root)
  status = status or errors.raise("%s", explain_missing(root, problem))
  if status.type ~= "folder" then
    dependencies.add("path", root, status)
    return { [root] = root == pattern and status.size or nil }, path.folder(root), true
  end
  local search = {
    root = root,
    wanted = wanted,
    backups = root ~= pattern and is_backup(pattern),
    out = (fs.stat(job.out) or {}).id,
    written = {},
    entered = {},
    found = {},
  }
  for _, file in ipairs { settings.report or "", settings.depfile or "" } do
    search.written[file] = not wanted(file) or nil
  end
  walk(search, root, status, parts, 1)
  return search.found, root, false
end

return file_search
