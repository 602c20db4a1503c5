-- The command: what the host hands over to.
local console = require "atlasrun.console"
local fault = require "atlasrun.fault"
local host = require "atlasrun.native.host"
local path = require "atlasrun.path"
local run = require "atlasrun.run"

local cli = {}

local COMMANDS = { init = "atlasrun.starter", types = "atlasrun.editor" }

---@param words string[]
---@return integer # the exit status
local function dispatch(words)
  run.begin({ arguments = {}, overrides = {} }, path.start)
  local settings, operands = require("atlasrun.arguments").parse(words)
  if settings.version then
    io.stdout:write("atlasrun ", require "atlasrun.version", "\n")
    return 0
  elseif settings.help or operands[1] == "help" then
    local help, topic = require "atlasrun.help", operands[1] == "help" and operands[2]
    io.stdout:write(topic and help.stage(topic) or help.overview())
    return 0
  elseif not operands[1] then
    fault.raise("name a script to run\n%s", (require("atlasrun.help").USAGE:gsub("\n$", "")))
  end
  host.set_threads(settings.jobs or 0)
  host.set_memory_limit(settings.max_memory or 0)
  if COMMANDS[operands[1]] then
    require(COMMANDS[table.remove(operands, 1)]).command(operands, settings)
    return 0
  end
  settings.script, settings.arguments = table.remove(operands, 1), operands
  if settings.watch and not settings.watcher then
    return require("atlasrun.loop.watch").run(settings, words)
  end
  return require("atlasrun.loop.skip").try(settings) and 0 or require("atlasrun.script").run(settings)
end

---@param words string[]
---@return integer # the exit status
function cli.main(words)
  local done, outcome = xpcall(dispatch, fault.explain, words)
  if done then
    return outcome
  end
  console.error(outcome --[[@as string]])
  return fault.status(outcome)
end

return cli
