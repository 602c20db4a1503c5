-- Turns what a run depends on into facts, at the moment when it first meets each.
local cache_folder = require "atlasrun.incremental.cache_folder"
local dependencies = require "atlasrun.context.dependencies"
local facts = require "atlasrun.incremental.facts"
local fs = require "atlasrun.native.fs"
local links = require "atlasrun.incremental.links"
local path = require "atlasrun.util.path"

---@class atlasrun.Record
---@field inputs table<string, atlasrun.FileStatus|false> each file read or folder listed, as it was just before
---@field facts atlasrun.Fact[] all that the outcome rests on, in the order it was met
---@field found table<string, atlasrun.Fact|boolean> by kind and name; true needs no fact, and false can have none
---@field links atlasrun.Fact[] those about symbolic links
---@field own_files table<string, true> those that the script wrote or removed by itself
---@field unknowable string? what the script does that keeps it from being skipped
---@field printed boolean? the script has written text of its own
---@field unsettled boolean? it wrote what it reads, so the next run may differ

local record = {}

-- A log may be sent into the input folder, where it changes with every run.
local logs = {}
for file = 1, 2 do
  logs[(fs.stat_stream(file) or {}).id or file] = true
end

---@param self atlasrun.Record
---@param name string
---@param status atlasrun.FileStatus?
---@param follow fun(name: string): string
---@return atlasrun.Fact|boolean
local function add_path(self, name, status, follow)
  self.inputs[name] = status or false
  if status and status.type == "other" or fs.is_virtual(name) then -- its dates say nothing of what it gives
    self.unknowable = self.unknowable or ("reads " .. path.show(name))
    return false
  elseif status and logs[status.id] or cache_folder.holds(name) then
    return true
  end
  follow(name)
  return facts.observe("path", name, status)
end

---@return atlasrun.Record # which grows from now on
function record.start()
  local self = { inputs = {}, facts = {}, found = {}, links = {}, own_files = {} }
  local follow = links.follower(function(link)
    table.insert(self.links, facts.observe("link", link))
    table.insert(self.facts, self.links[#self.links])
  end)
  dependencies.listen(function(kind, name, status)
    local found = self.found[kind .. name]
    if found ~= nil then
      return
    elseif kind == "path" then
      found = add_path(self, name, status or fs.stat(name), follow)
    elseif kind == "unknowable" or kind == "effect" then
      found, self.unknowable = false, self.unknowable or kind == "unknowable" and name or nil
    else
      found = facts.observe(kind --[[@as atlasrun.FactKind]], name)
    end
    self.found[kind .. name], self.facts[#self.facts + 1] = found, type(found) == "table" and found or nil
  end)
  return self
end

return record
