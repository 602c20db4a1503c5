-- The cache's entries on disk, within a size limit. An entry appears whole or not at all, so runs need no lock, and
-- whatever goes wrong here only costs time.
local cache_folder = require "atlasrun.incremental.cache_folder"
local entries = require "atlasrun.native.entry"
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local sizes = require "atlasrun.util.sizes"

---@class atlasrun.Store
---@field limit integer bytes
---@field package room integer? the limit, or less on a disk that is nearly full
---@field package held integer bytes in the folder, as far as this run knows
local Store = {}
Store.__index = Store

---An entry that is being written.
---@class atlasrun.Draft
---@field private store atlasrun.Store
---@field private key string
---@field private path string
---@field private entry atlasrun.Entry?
local Draft = {}
Draft.__index = Draft

local DEFAULT_LIMIT = 2000000000
-- Counting each entry as at least this many bytes keeps the folder quick to list.
local LEAST_SIZE = 200000
-- The cache takes at most this share of what would be free without it, so that it never fills a disk.
local DISK_SHARE = 4
-- A draft that has not grown for this many nanoseconds was left by a run that was killed.
local ORPHANED_AFTER = 3600 * 1000000000

local SETTING = os.getenv "ATLASRUN_CACHE_SIZE"
local drafts = 0

---@return atlasrun.Store
function Store.new()
  local limit = (SETTING or "") == "" and DEFAULT_LIMIT or sizes.parse(SETTING --[[@as string]])
  if not limit then
    errors.raise("ATLASRUN_CACHE_SIZE takes a size such as 500MB or 10GB, or 0; not '%s'", SETTING)
  end
  return setmetatable({ limit = limit, held = 0 }, Store)
end

---@param key string
---@return string
local function path_of(key)
  return ("%s/%s.entry"):format(cache_folder.PATH, key)
end

---Removes the entries that were used longest ago, until the rest fit.
---@package
---@param coming integer bytes
function Store:evict(coming)
  local files, actual = {}, 0
  self.held = 0
  for _, file in ipairs(cache_folder.files()) do
    if file.path:find "%.draft$" and host.date() - file.used > ORPHANED_AFTER then
      fs.remove(file.path)
    elseif file.path:find "%.entry$" then
      files[#files + 1], actual = file, actual + file.size
      self.held = self.held + math.max(file.size, LEAST_SIZE)
    end
  end
  self.room = math.min(self.limit, ((entries.room(cache_folder.PATH or "") or 0) + actual) // DISK_SHARE)
  table.sort(files, function(a, b)
    return a.used > b.used
  end)
  local wanted = self.held + coming > self.room and self.room * 0.9 or self.room -- so that this stays rare
  while files[1] and self.held + coming > wanted do
    local file = table.remove(files)
    fs.remove(file.path)
    self.held = self.held - math.max(file.size, LEAST_SIZE)
  end
end

---@param key string
---@return atlasrun.Entry? entry
---@return string? summary
function Store:open(key)
  local entry, summary = entries.open(path_of(key), key)
  if entry and self.limit > 0 then
    fs.touch(path_of(key))
    return entry, summary
  end
end

---@param key string
---@return atlasrun.Draft
function Store:draft(key)
  if not self.room then
    cache_folder.make()
    self:evict(0)
  end
  drafts = drafts + 1
  local file = ("%s.%d-%d.draft"):format(path_of(key), host.pid, drafts)
  return setmetatable({ store = self, key = key, path = file, entry = entries.create(file, key) }, Draft)
end

function Draft:abandon()
  if self.entry then
    self.entry:close()
    self.entry = nil
    fs.remove(self.path)
  end
end

Draft.__close = Draft.abandon

---@return boolean
function Draft:is_open()
  return self.entry ~= nil
end

---Adds a record, or abandons the draft.
---@param text string
---@param images atlasrun.Image[]
---@param most number bytes that the whole entry may take
function Draft:add(text, images, most)
  if self.entry and not self.entry:add(text, images, math.floor(math.min(most, self.store.room / 2))) then
    self:abandon()
  end
end

---@param summary string
function Draft:finish(summary)
  local store, size = self.store, self.entry and self.entry:finish(summary)
  size = size and math.max(size, LEAST_SIZE)
  if size and store.held + size > store.room then
    store:evict(size)
  end
  if size and size <= store.room and fs.rename(self.path, path_of(self.key)) then
    store.held, self.entry = store.held + size, nil
  end
  self:abandon()
end

return Store
