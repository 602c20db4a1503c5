-- Writes all of a run's files, or none.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local journal = require "atlasrun.output.journal"
local path = require "atlasrun.util.path"
local suggest = require "atlasrun.util.suggest"
local targets = require "atlasrun.output.targets"

local output = {}

---@class atlasrun.Commit what has to be undone or let go of
---@field made string[] folders, parents first
---@field locks userdata[]
---@field journals atlasrun.Journal[]

---@param folder string
---@param made string[]
local function make_folder(folder, made)
  if not fs.stat(folder) then
    make_folder(path.folder(folder), made)
    local done, problem = fs.make_folder(folder)
    if done then
      table.insert(made, folder)
    elseif not fs.stat(folder) then -- another run may have just made it
      errors.raise_at(nil, "cannot make the folder %s: %s", path.show(folder), problem)
    end
  end
  if fs.stat(folder).type ~= "folder" then
    errors.raise_at(
      nil,
      "cannot write into %s: it is a file; move it, or choose another `out`",
      path.show(folder)
    )
  end
end

---Folders are locked in sorted order, so that two runs cannot each wait for the other.
---@param all atlasrun.Targets
---@param commit atlasrun.Commit
local function write_all(all, commit)
  local folders = suggest.keys(all.folders)
  for index, folder in ipairs(folders) do
    make_folder(folder, commit.made)
    local lock, problem = fs.lock(folder)
    commit.locks[index] = lock or errors.raise_at(nil, "cannot write into %s: %s", path.show(folder), problem)
    journal.repair(folder)
  end
  host.hold_signals(true)
  for index, folder in ipairs(folders) do
    commit.journals[index] = journal.new(folder, all:changes(all.folders[folder]))
    commit.journals[index]:stage()
  end
  if host.signal_waits() then
    errors.raise_at(nil, "interrupted")
  end
  for _, changes in ipairs(commit.journals) do
    changes:rename()
  end
  for _, changes in ipairs(commit.journals) do
    changes:enter "done"
  end
end

---@param results atlasrun.Result[]
---@param loose { path: string, bytes: string, owner: string }[] files that belong to no pipeline
---@param inputs table<string, atlasrun.FileStatus|false> what the run has read
---@return string[] # the absolute paths written, sorted
function output.write(results, loose, inputs)
  local all, commit = targets.of(results, loose, inputs), { made = {}, locks = {}, journals = {} }
  local done, problem = pcall(write_all, all, commit)
  for index = #commit.journals, 1, -1 do
    commit.journals[index]:settle()
  end
  if not done then
    for index = #commit.made, 1, -1 do
      fs.remove_folder(commit.made[index])
    end
  end
  for _, lock in ipairs(commit.locks) do
    local _ <close> = lock
  end
  host.hold_signals(false)
  return done and suggest.keys(all.owners) or error(problem, 0)
end

return output
