-- Turns what a run depends on into facts, at the moment when it first meets each.
local dependencies = require "atlasrun.context.dependencies"
local facts = require "atlasrun.incremental.facts"
local fs = require "atlasrun.native.fs"
local links = require "atlasrun.incremental.links"
local path = require "atlasrun.util.path"
local stamp = require "atlasrun.incremental.stamp"

---@class atlasrun.Record
---@field inputs table<string, atlasrun.FileStatus|false> each file read or folder listed, as it was just before
---@field facts atlasrun.Fact[] all that the outcome rests on, in the order it was met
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
local function add_path(self, name, status, follow)
  self.inputs[name] = status or false
  if status and status.type == "other" or fs.is_virtual(name) then -- its dates say nothing of what it gives
    self.unknowable = self.unknowable or ("reads " .. path.show(name))
  elseif not (status and logs[status.id] or stamp.is_cached(name)) then
    follow(name)
    table.insert(self.facts, facts.observe("path", name, status))
  end
end

---@return atlasrun.Record # which grows from now on
function record.start()
  local self, met = { inputs = {}, facts = {}, own_files = {} }, {}
  local follow = links.follower(function(link)
    table.insert(self.facts, facts.observe("link", link))
  end)
  dependencies.listen(function(kind, name, status)
    if met[kind .. name] then
      return
    end
    met[kind .. name] = true
    if kind == "path" then
      add_path(self, name, status or fs.stat(name), follow)
    elseif kind == "unknowable" then
      self.unknowable = self.unknowable or name
    else
      table.insert(self.facts, facts.observe(kind --[[@as atlasrun.FactKind]], name))
    end
  end)
  return self
end

return record
