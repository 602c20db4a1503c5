-- Which files a run writes and deletes, folder by folder, and what forbids it.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local journal = require "atlasrun.output.journal"
local manifest = require "atlasrun.output.manifest"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Target everything bound for one folder
---@field folder string with links followed
---@field files atlasrun.Change[]
---@field maps atlasrun.Change[]
---@field lists table<string, string[]> each pipeline's file names

---@class atlasrun.Targets
---@field folders table<string, atlasrun.Target>
---@field owners table<string, string> who writes each absolute path, for messages
---@field inputs table<string, atlasrun.FileStatus|false>
local Targets = {}
Targets.__index = Targets

local targets = {}

---@param folder string
---@return atlasrun.Target
function Targets:at(folder)
  folder = path.real(folder)
  self.folders[folder] = self.folders[folder] or { folder = folder, files = {}, maps = {}, lists = {} }
  return self.folders[folder]
end

---@param target atlasrun.Target
---@param name string
---@param owner string
function Targets:claim(target, name, owner)
  local file = path.join(target.folder, name)
  if self.owners[file] then
    local who = self.owners[file] == owner and "twice by " .. owner
      or ("by %s and by %s"):format(self.owners[file], owner)
    errors.raise_at(
      nil,
      "%s would be written %s; give one of the two another name or folder",
      path.show(file),
      who
    )
  elseif path.base(name):sub(1, #journal.PREFIX) == journal.PREFIX or name:find "^%..+%.atlasrun$" then
    errors.raise_at(nil, "%s has a name that atlasrun keeps for its own records; rename it", path.show(file))
  end
  self.owners[file] = owner
end

---@param result atlasrun.Result
function Targets:add_result(result)
  local target, owner = self:at(result.out), ("pipeline '%s'"):format(result.name)
  local names = target.lists[result.name] or {}
  target.lists[result.name] = names
  local function add(list, name, bytes)
    self:claim(target, name, owner)
    list[#list + 1], names[#names + 1] = { name = name, bytes = bytes }, name
  end
  for _, list in ipairs { result.proof and result.proof.pages or {}, result.files } do
    for _, file in ipairs(list) do
      add(target.files, file.name, file.bytes)
    end
  end
  if result.proof then
    add(target.maps, result.name .. ".json", result.proof.text)
  end
end

---@param results atlasrun.Result[]
---@param loose { path: string, bytes: string, owner: string }[] files that belong to no pipeline
---@param inputs table<string, atlasrun.FileStatus|false>
---@return atlasrun.Targets
function targets.of(results, loose, inputs)
  local self = setmetatable({ folders = {}, owners = {}, inputs = inputs }, Targets)
  for _, result in ipairs(results) do
    if result.write and (result.proof or result.files[1]) then
      self:add_result(result)
    end
  end
  for _, file in ipairs(loose) do
    local real = path.real(file.path)
    local target = self:at(path.folder(real))
    self:claim(target, path.base(real), file.owner)
    table.insert(target.files, { name = path.base(real), bytes = file.bytes })
  end
  return self
end

---@param inputs table<string, atlasrun.FileStatus|false>
---@return table<string, true> # the identities of the files that the run has read
local function input_ids(inputs)
  local ids = {}
  for _, status in pairs(inputs) do
    ids[status and status.id or ""] = true
  end
  return ids
end

---@param target atlasrun.Target
---@param name string
---@param precious table<string, true> the identities of inputs
---@param recorded table<string, true>
function Targets:check(target, name, precious, recorded)
  local file = path.join(target.folder, name)
  local status, problem = fs.lstat(file), nil
  if not journal.stays_inside(target.folder, name) then
    problem = "a link on the way leads out of `out`; remove the link"
  elseif status and (status.type == "folder" or status.type == "other") then
    problem = "a folder or a special file is in the way; move it"
  elseif status and precious[status.id] and not recorded[file] then
    problem = "this run reads it, and it would be lost; choose another `out`, or another name"
  end
  for slash in name:gmatch "()/" do
    local parent = path.join(target.folder, name:sub(1, slash --[[@as integer]] - 1))
    if not problem and self.owners[parent] then
      problem = path.show(parent) .. " is to be a file too; rename one of the two"
    end
  end
  if problem then
    errors.raise_at(nil, "cannot write %s: %s", path.show(file), problem)
  end
end

---The changes to one folder, in order: files, maps, and last the deletions, since an old map needs its pages
---until it is replaced. The caller holds the folder's lock.
---@param target atlasrun.Target
---@return atlasrun.Change[]
function Targets:changes(target)
  local changes, stale, own = {}, {}, {}
  local precious, recorded = input_ids(self.inputs), manifest.recorded(target.folder)
  for _, pipeline in ipairs(suggest.keys(target.lists)) do
    local list = path.join(target.folder, manifest.name(pipeline))
    own[list] = true
    for _, name in ipairs(manifest.read(list)) do
      stale[name] = true
    end
    changes[#changes + 1] =
      { name = manifest.name(pipeline), bytes = manifest.encode(target.lists[pipeline]) }
  end
  table.move(target.files, 1, #target.files, #changes + 1, changes)
  table.move(target.maps, 1, #target.maps, #changes + 1, changes)
  for _, change in ipairs(changes) do
    self:check(target, change.name, precious, recorded)
  end
  local others = manifest.recorded(target.folder, nil, own)
  for _, name in ipairs(suggest.keys(stale)) do
    local file = path.join(target.folder, name)
    local wanted = self.owners[file] or others[file]
    if not wanted and journal.stays_inside(target.folder, name) then
      local status = fs.lstat(file)
      if status and status.type == "file" and not precious[status.id] then
        table.insert(changes, { name = name })
      end
    end
  end
  return changes
end

return targets
