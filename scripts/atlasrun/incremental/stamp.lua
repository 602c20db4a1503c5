-- The stamp: what the last good run of a command rested on and left. Stamps live in the user's cache, so that
-- `out` holds the same bytes after every run. Whatever goes wrong here only costs a run.
local cache_folder = require "atlasrun.incremental.cache_folder"
local facts = require "atlasrun.incremental.facts"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"

---@class atlasrun.Stamp
---@field facts atlasrun.Fact[]
---@field report string as --report writes it
---@field targets string[] what a depfile names as made
---@field warnings string[]

local stamp = {}

local FORMAT, UNUSED_AFTER = "<s4s4s4s4s4", 30 * 24 * 3600 * 1000000000

-- All read before a script can change them.
local FOLDER = cache_folder.PATH
stamp.HOST = table.concat({
  facts.signature((fs.stat(host.program or ""))),
  package.path,
  package.cpath,
  os.getenv "ATLASRUN_SIMD" or "",
}, "\0")

---@param list string[]
---@return string
local function joined(list)
  return ("<s4"):rep(#list):pack(table.unpack(list))
end

---@param bytes string
---@return string[]
local function parted(bytes)
  local list, at = {}, 1
  while at <= #bytes do
    list[#list + 1], at = ("<s4"):unpack(bytes, at)
  end
  return list
end

---A command has one stamp, whatever the binary, the threads or the script's real folder; but those too must be as they were.
---@param settings atlasrun.Settings
---@return string? file
---@return string key
local function identify(settings)
  local changes = {}
  for index, override in ipairs(settings.overrides) do
    changes[index] = override.text
  end
  local command =
    joined { path.start, settings.script, settings.out or "", joined(settings.arguments), joined(changes) }
  local folder = path.real(path.folder(path.absolute(settings.script, path.start)))
  local key = joined { command, folder, stamp.HOST, tostring(settings.jobs), tostring(settings.max_memory) }
  return FOLDER and ("%s/%s.stamp"):format(FOLDER, native.digest(command)), key
end

---@param folder string
local function prune(folder)
  for _, name in ipairs(fs.list(folder) or {}) do
    local status = fs.lstat(path.join(folder, name))
    if status and status.type == "file" and host.date() - status.modified > UNUSED_AFTER then
      fs.remove(path.join(folder, name))
    end
  end
end

---Raises an error if the bytes are no stamp's.
---@param bytes string
---@param key string? nil takes any
---@return atlasrun.Stamp?
local function decode(bytes, key)
  local digest, after = ("s1"):unpack(bytes)
  local body = bytes:sub(after)
  if digest ~= native.digest(body) or key and ("<s4"):unpack(body) ~= key then
    return nil
  end
  local _, listed, report, targets, warnings = FORMAT:unpack(body)
  return {
    facts = facts.decode(listed),
    report = report,
    targets = parted(targets),
    warnings = parted(warnings),
  }
end

---@param settings atlasrun.Settings
---@return atlasrun.Stamp?
function stamp.read(settings)
  local file, key = identify(settings)
  local whole, content = pcall(decode, file and fs.read(file) or "", key)
  return whole and content or nil
end

---@param settings atlasrun.Settings
---@return string[] # the files that the command's last good run wrote, if it left a stamp
function stamp.outputs(settings)
  local whole, content = pcall(decode, fs.read(identify(settings) or "") or "")
  return facts.outputs(whole and content and content.facts or {})
end

---@param settings atlasrun.Settings
---@param content atlasrun.Stamp? nil removes it
function stamp.write(settings, content)
  local file, key = identify(settings)
  if not file or not content then
    fs.remove(file or "")
    return
  end
  local body = FORMAT:pack(
    key,
    facts.encode(content.facts),
    content.report,
    joined(content.targets),
    joined(content.warnings)
  )
  local folder, waiting = assert(cache_folder.make()), ("%s.%d"):format(file, host.pid)
  if file:find "00%.stamp$" or file:find "80%.stamp$" then -- one command in 128 does the sweeping
    prune(folder)
  end
  if not (fs.create(waiting, ("s1"):pack(native.digest(body)) .. body) and fs.rename(waiting, file)) then
    fs.remove(waiting)
  end
end

return stamp
