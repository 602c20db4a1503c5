-- The cache of steps' results, as the engine is handed it. `group.lua` and `lane.lua` are its two kinds of entry;
-- here is what they share, and the account that keeps the cache from costing much in a run that it does not help.
local Store = require "atlasrun.incremental.cache.store"
local Witness = require "atlasrun.incremental.cache.witness"
local cache_folder = require "atlasrun.incremental.cache_folder"
local facts = require "atlasrun.incremental.facts"
local groups = require "atlasrun.incremental.cache.group"
local host = require "atlasrun.native.host"
local identity = require "atlasrun.incremental.cache.identity"
local lanes = require "atlasrun.incremental.cache.lane"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"
local settings = require "atlasrun.context.settings"
local snapshot = require "atlasrun.native.snapshot"
local stamp = require "atlasrun.incremental.stamp"

---@class atlasrun.Summary what an entry has besides the frames
---@field conditions atlasrun.Conditions
---@field seconds number that the work took
---@field lines atlasrun.Line[]? of its steps
---@field [string] any

---@class atlasrun.OpenCache: atlasrun.Cache
---@field store atlasrun.Store
---@field witness atlasrun.Witness of the group that runs
---@field looked integer how many of a job's tables have been gone through
---@field private record atlasrun.Record
---@field private base string what every key starts from
---@field private started number on the clock
---@field private saved number seconds
local Cache = {}
Cache.__index = Cache

-- What an entry, or a run, may spend at once and for each second of work. Each rate costs a few hundredths of that time.
local FREE_BYTES, BYTES_A_SECOND = 8e6, 25e6
local FREE_TABLES, TABLES_A_SECOND = 30e3, 40e3

---Call it when Lua has been made ready for the script.
---@param record atlasrun.Record
---@return atlasrun.Cache?
local function open(record)
  local store, base = Store.new(), { stamp.HOST, path.start, settings.folder }
  if store.limit == 0 or not cache_folder.PATH then
    return nil
  end
  for _, file in ipairs(native.libraries()) do
    base[#base + 1] = facts.observe("library", path.absolute(file, path.start)).value
  end
  identity.start()
  local self = { store = store, record = record, looked = 0, saved = 0, started = host.clock() }
  self.base = native.digest(table.concat(base, "\0"))
  return setmetatable(self, Cache)
end

---On a busy machine the clock runs on, and with many cores the processor's time does, so this takes the less.
---@return number # the work so far, be it done or saved
function Cache:seconds()
  return math.min(host.clock() - self.started, host.usage().processor_seconds) + self.saved
end

---@return boolean
function Cache:can_afford_a_look()
  return self.looked < FREE_TABLES + TABLES_A_SECOND * self:seconds()
end

---Frames that are large and quickly made, such as decoded video, are not worth keeping.
---@param seconds number on the clock, that some steps have taken
---@param is_partway boolean? it is one of a lane's many, most of which are given up
---@return number # the most bytes that their entry may have
function Cache:bytes_worth(seconds, is_partway)
  local busy = math.min(host.usage().processor_seconds / (host.clock() - self.started), 1)
  return FREE_BYTES / (is_partway and 4 or 1) + BYTES_A_SECOND * math.max(seconds, 0) * busy
end

---@param ... string
---@return string
function Cache:key(...)
  local digests = { self.base }
  for index, text in ipairs { ... } do
    digests[index + 1] = native.digest(text)
  end
  return native.digest(table.concat(digests))
end

---@param key string
---@param runs atlasrun.StepRun[]
---@return atlasrun.Entry? # if there is one, and its conditions are met
---@return atlasrun.Summary?
function Cache:open(key, runs)
  local entry, text = self.store:open(key)
  local summary = text and snapshot.restore(text, identity.STYLE, {}, {})
  if summary and self.witness:accept(runs, summary.conditions) then
    return entry, summary
  end
  return entry and entry:close()
end

---@param draft atlasrun.Draft
---@param runs atlasrun.StepRun[]
---@param summary atlasrun.Summary
function Cache.finish(_, draft, runs, summary)
  summary.lines = {}
  for index, run in ipairs(runs) do
    local line = {}
    for key, value in pairs(run.line) do
      line[key] = value
    end
    summary.lines[index], line.seconds, line.inputs, line.whole = line, 0, {}, nil
  end
  draft:finish((snapshot.take(summary, identity.STYLE, {})))
end

---Has the steps report what they did then.
---@param runs atlasrun.StepRun[]
---@param summary atlasrun.Summary
function Cache:replay(runs, summary)
  self.saved = self.saved + summary.seconds
  for index, run in ipairs(runs) do
    run.parts.log:absorb(run.line, summary.lines[index])
    run.line.cached = 1
  end
end

---A pipeline that a stage runs is not cached.
---@param runs atlasrun.StepRun[]
---@param work fun()
function Cache:group(runs, work)
  if self.witness and self.witness.parts then
    return work()
  end
  identity.enter(runs[1].parts)
  local witness <close> = Witness.start(runs[1].parts, self.record)
  self.witness = witness
  groups.run(self, runs, work)
end

---@param lane atlasrun.Lane
function Cache:lane(lane)
  if self.witness.parts ~= lane.runs[1].parts then
    lane.run()
    return
  end
  lanes.run(self, lane)
end

return { open = open }
