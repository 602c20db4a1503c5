-- Runs a user's script: loads it and its modules, and when it has ended without error, writes and reports.
local catalog = require "atlasrun.catalog"
local console = require "atlasrun.console"
local extras = require "atlasrun.loop.extras"
local fault = require "atlasrun.fault"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local outcome = require "atlasrun.loop.outcome"
local overrides = require "atlasrun.overrides"
local path = require "atlasrun.path"
local pipeline = require "atlasrun.pipeline"
local report = require "atlasrun.report"
local report_table = require "atlasrun.report_table"
local run = require "atlasrun.run"
local source = require "atlasrun.source"
local trace = require "atlasrun.loop.trace"

local script = {}

local exit = os.exit

---@param name string
---@return function|string|nil
local function search_stage(name)
  local stage = catalog.find(name:match "^atlasrun%.([%w_]+)$")
  return stage and function()
    return stage
  end
end

---Stands in for Lua's own searcher, to look beside the script first and to record what is loaded.
---@param name string
---@return function|string
---@return string?
local function search_module(name)
  local found, tried = package.searchpath(name, package.path)
  if not found then
    return tried or ""
  end
  local file = path.absolute(found, run.current.folder)
  return source.load(file), file
end

---@param current atlasrun.Run
---@param started number
local function conclude(current, started)
  os.setlocale "C"
  for _, job in ipairs(current.reopened) do
    pipeline.finish(job)
  end
  local settings, names = current.settings, {}
  for index, result in ipairs(current.results) do
    names[index] = result.name
  end
  overrides.check_used(names)
  for _, naming in ipairs(current.namings) do
    if not naming.started then
      console.warn(
        ("%s: pipeline '%s' got no steps, so it did not run; put { ... } after its name"):format(
          naming.where,
          naming.name
        )
      )
    end
  end
  local summary = report.as_json(current.results, host.clock() - started)
  local targets = outcome.targets(current)
  outcome.settle(current, extras.write(current, summary, targets))
  extras.touch(current, targets)
  for _, result in ipairs(settings.quiet and {} or current.results) do
    io.stdout:write(report_table.of(result, not result.write and #current.results > 1))
  end
  outcome.keep(current, summary, targets)
end

---@param current atlasrun.Run
---@param work function
---@param ... any
---@return integer? # the exit status, if the work failed
local function attempt(current, work, ...)
  local done, problem = xpcall(work, fault.explain, ...)
  if done and not current.failure then
    return nil
  end
  if problem == "not enough memory" then
    problem =
      "out of memory; use fewer or smaller frames (scale early), or free some memory or raise `ulimit -v`"
  end
  console.error(current.failure or problem)
  if current.failure and not done and fault.status(problem) ~= fault.CHECK then
    console.error(problem)
  end
  return current.failure and fault.CHECK or fault.status(problem)
end

---@param file string
---@return function
local function load_script(file)
  if (fs.stat(file) or {}).type == "folder" then
    fault.raise("%s is a folder, not a script; `atlasrun init` writes a script for it", path.show(file))
  end
  return source.load(file)
end

---@param current atlasrun.Run
local function prepare_lua(current)
  local settings = current.settings
  fs.enter(current.folder)
  trace.start()
  package.path = "./?.lua;./?/init.lua;" .. package.path
  package.searchers[3] = search_module
  table.insert(package.searchers, 3, search_stage)
  _G.arg = table.move(settings.arguments, 1, #settings.arguments, 1, { [0] = settings.script })
end

---@param settings atlasrun.Settings
---@return integer # the exit status
function script.run(settings)
  local started, file = host.clock(), path.absolute(settings.script, path.start)
  local current = run.begin(settings, path.real(path.folder(file)))
  local function finish(status)
    if settings.watcher then
      require("atlasrun.loop.watch").tell(settings.watcher, current.facts, current.own_files)
    end
    return status
  end

  -- A script that exits with success has ended without error; a failed check outlives any way of ending.
  ---@diagnostic disable-next-line: duplicate-set-field
  os.exit = function(code) -- luacheck: ignore 122
    local success = code == nil or code == true or code == 0
    local failed = attempt(current, function() end)
      or success and attempt(current, conclude, current, started)
    exit(finish(failed or code), true)
  end
  local failed = attempt(current, function()
    local chunk = load_script(file)
    prepare_lua(current)
    return chunk(table.unpack(settings.arguments))
  end)
  return finish(failed or attempt(current, conclude, current, started) or 0)
end

return script
