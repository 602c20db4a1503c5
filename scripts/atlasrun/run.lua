-- What one run of a script has in common across its pipelines.
local facts = require "atlasrun.loop.facts"
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.path"
local stamp = require "atlasrun.loop.stamp"

---@class atlasrun.Settings what the command line asked for
---@field script string? as it was typed
---@field arguments string[]
---@field overrides atlasrun.Override[]
---@field typed_out string? --out as it was typed
---@field out string? absolute, as are the next two
---@field report string?
---@field depfile string?
---@field jobs integer?
---@field max_memory integer? bytes
---@field quiet boolean?
---@field force boolean?
---@field watch boolean?
---@field watcher string? the file in which a run tells --watch what it read
---@field help boolean?
---@field version boolean?

---@class atlasrun.Run
---@field settings atlasrun.Settings
---@field folder string the script's
---@field inputs table<string, atlasrun.FileStatus|false> each file read or folder listed, as it was just before
---@field facts atlasrun.Fact[] all that the outcome rests on, in the order it was met
---@field noted table<string, true> the programs and variables among those
---@field own_files table<string, true> those that the script wrote or removed by itself
---@field unknowable string? what the script does that keeps it from being skipped
---@field unsettled boolean? it wrote what it reads, so the next run may differ
---@field results atlasrun.Result[] of the pipelines that have ended
---@field namings { name: string, where: string?, started: boolean? }[] each call of atlas.pipeline
---@field reopened atlasrun.Job[] ended jobs that the script has run more steps on
---@field failure string? a failed check, which nothing can take back

local run = {}

---@type atlasrun.Run
run.current = nil

---@param settings atlasrun.Settings
---@param folder string
---@return atlasrun.Run
function run.begin(settings, folder)
  run.current = {
    settings = settings,
    folder = folder,
    inputs = {},
    facts = {},
    noted = {},
    own_files = {},
    results = {},
    namings = {},
    reopened = {},
  }
  return run.current
end

---@param reason string finishes "the script ..."
function run.never_skip(reason)
  run.current.unknowable = run.current.unknowable or reason
end

-- A log may be sent into the input folder, where it changes with every run.
local logs = {}
for file = 1, 2 do
  logs[(fs.stat("/proc/self/fd/" .. file) or {}).id or file] = true
end

---@param name string
---@param status atlasrun.FileStatus?
---@return boolean # whether its dates say nothing of what it gives
local function is_volatile(name, status)
  local top = name:match "^/(%l+)/"
  return status ~= nil and status.type == "other"
    or top == "proc"
    or top == "sys"
    or top == "dev" and not name:find "^/dev/shm/"
end

---Records a file that is about to be read, or a folder that is about to be listed.
---@param name string absolute
---@param status atlasrun.FileStatus? if the caller has just asked for it
function run.depend(name, status)
  local current = run.current
  if current.inputs[name] ~= nil then
    return
  end
  status = status or fs.stat(name)
  current.inputs[name] = status or false
  if is_volatile(name, status) then
    run.never_skip("reads " .. path.show(name))
  elseif not (status and logs[status.id] or stamp.is_cached(name)) then
    table.insert(current.facts, facts.observe("path", name, status))
  end
end

---Records a program that is about to be run from PATH, or an environment variable that is about to be read.
---@param kind "program"|"variable"
---@param name string
function run.depend_on(kind, name)
  local current, key = run.current, kind .. " " .. name
  if not current.noted[key] then
    current.noted[key] = true
    table.insert(current.facts, facts.observe(kind, name))
  end
end

---A script's paths count from its folder, but one that it was handed on the command line counts from the
---working folder, unless it exists only beside the script.
---@param name string
---@return string
function run.resolve(name)
  local beside = path.absolute(name, run.current.folder)
  for _, argument in ipairs(run.current.settings.arguments) do
    if argument == name then
      local typed = path.absolute(name, path.start)
      if fs.stat(typed) or not fs.stat(beside) then
        return typed
      end
      run.depend(typed) -- it would win, if it came to be
    end
  end
  return beside
end

return run
