-- Turns a run that has written its files into a stamp.
local facts = require "atlasrun.incremental.facts"
local fs = require "atlasrun.native.fs"
local journal = require "atlasrun.output.journal"
local manifest = require "atlasrun.output.manifest"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"
local report = require "atlasrun.model.report"
local settings = require "atlasrun.context.settings"
local stamp = require "atlasrun.incremental.stamp"

local outcome = {}

---@param results atlasrun.Result[]
---@return atlasrun.Result[]
local function writers(results)
  local writing = {}
  for _, result in ipairs(results) do
    writing[#writing + 1] = report.files_of(result)[1] and result or nil
  end
  return writing
end

---The file that stands for each pipeline: its map, or else its last.
---@param results atlasrun.Result[]
---@return string[] # absolute
function outcome.targets(results)
  local targets = {}
  for index, result in ipairs(writers(results)) do
    targets[index] = path.join(result.out, table.remove(report.files_of(result)).name)
  end
  return targets
end

---@param results atlasrun.Result[]
---@param written string[]
---@return table<string, true> # the real paths of those files, the manifests, and the folders on the way to them
local function footprint(results, written)
  local own = {}
  local function add(file)
    while not own[file] do
      own[file], file = true, path.folder(file)
    end
  end
  for _, file in ipairs(written) do
    add(file)
  end
  for _, result in ipairs(writers(results)) do
    add(path.join(path.real(result.out), manifest.name(result.name)))
  end
  return own
end

---@param before string a listing
---@param after string
---@return string[]
local function new_entries(before, after)
  local old, new = {}, {}
  for name in before:gmatch "[^/]+" do
    old[name] = true
  end
  for name in after:gmatch "[^/]+" do
    new[#new + 1] = not old[name] and name:match "^[^\0]*" or nil
  end
  return new
end

---`images` passes over its own pipeline's `out`, and over any below the folder that it is given. Files that a
---run adds anywhere else would be frames of the next.
---@param current atlasrun.Record
---@param results atlasrun.Result[]
---@param folder string real
---@return boolean
local function feeds_next_run(current, results, folder)
  local outs, count, inside, above = {}, 0, false, false
  for _, result in ipairs(results) do
    local out = path.real(result.out)
    count, outs[out] = count + (outs[out] and 0 or 1), true
    inside = inside or folder == out or path.below(folder, out) ~= nil
    above = above or path.below(folder, out) ~= nil and not current.inputs[result.out]
  end
  return above or inside and count > 1
end

---@param list atlasrun.Fact[]
---@param parent string
---@param entries string[] of which the folders are added, with all below them
local function add_folders(list, parent, entries)
  for _, entry in ipairs(entries) do
    local folder = path.join(parent, entry)
    if (fs.lstat(folder) or {}).type == "folder" then
      list[#list + 1] = facts.observe("path", folder)
      add_folders(list, folder, fs.list(folder) or {})
    end
  end
end

---Takes a folder's listing as it is now, if all that is new in it is the run's own. A folder that the run has
---made there is listed too. An entry that has gone needs no thought: if it was read, it has a fact of its own.
---@param current atlasrun.Record
---@param results atlasrun.Result[]
---@param fact atlasrun.Fact
---@param own table<string, true>
local function absorb(current, results, fact, own)
  local now, folder = facts.observe("path", fact.name).value, path.real(fact.name)
  local entries = new_entries(fact.value, now)
  for _, entry in ipairs(entries) do
    if not own[path.join(folder, entry)] then
      return
    end
  end
  add_folders(current.facts, fact.name, entries)
  current.unsettled = current.unsettled or entries[1] and feeds_next_run(current, results, folder)
  fact.value = now
end

---The digests are of the bytes in memory, since another run may have replaced the files already.
---@param list atlasrun.Fact[]
---@param result atlasrun.Result
local function add_outputs(list, result)
  local function add(name, bytes)
    local fact = facts.observe("output", path.join(result.out, name))
    list[#list + 1], fact.digest = fact, bytes and native.digest(bytes)
  end
  for _, file in ipairs(report.files_of(result)) do
    add(file.name, file.bytes)
  end
  add(manifest.name(result.name), fs.read(path.join(result.out, manifest.name(result.name))))
end

---Brings the run's facts up to date with what it has written itself. A change that anyone else has made in
---the meantime stays a change.
---@param current atlasrun.Record
---@param results atlasrun.Result[]
---@param written string[]
function outcome.settle(current, results, written)
  local list, own = current.facts, footprint(results, written)
  for index = 1, #list do
    local fact = list[index]
    if fact.kind == "path" and not facts.holds(fact) then
      if facts.is_listing(fact) then
        absorb(current, results, fact, own)
      elseif own[path.real(fact.name)] then
        list[index], current.unsettled = facts.observe("path", fact.name), true
      end
    end
  end
  for _, result in ipairs(writers(results)) do
    add_outputs(list, result)
  end
end

---What a full run depends on besides: the libraries that it has loaded, and that no killed run has left a
---journal for it to settle.
---@param results atlasrun.Result[]
---@return atlasrun.Fact[]
local function surroundings(results)
  local list = {}
  for index, file in ipairs(native.libraries()) do
    list[index] = facts.observe("library", path.absolute(file, path.start))
  end
  for _, result in ipairs(writers(results)) do
    for _, phase in ipairs(journal.PHASES) do
      list[#list + 1] = { kind = "output", name = path.join(result.out, journal.PREFIX .. phase), value = "" }
    end
  end
  return list
end

---@param current atlasrun.Record
---@param results atlasrun.Result[]
---@param summary string the report
---@param targets string[]
function outcome.keep(current, results, summary, targets)
  if not targets[1] or current.unknowable or current.unsettled then
    if targets[1] and current.unknowable and not settings.quiet then
      io.stdout:write(("\nThis script runs every time, as it %s.\n"):format(current.unknowable))
    end
    return stamp.write(settings, nil)
  end
  local list, warnings = surroundings(results), {}
  table.move(current.facts, 1, #current.facts, #list + 1, list)
  for _, result in ipairs(results) do
    for _, warning in ipairs(result.warnings) do
      warnings[#warnings + 1] = ("%s: %s"):format(result.name, warning)
    end
  end
  stamp.write(settings, { facts = list, report = summary, targets = targets, warnings = warnings })
end

return outcome
