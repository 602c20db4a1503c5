-- The command: what the host hands over to.
local console = require "atlasrun.context.console"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local settings = require "atlasrun.context.settings"

local cli = {}

local COMMANDS = {
  cache = "atlasrun.cli.cache",
  init = "atlasrun.cli.starter",
  scan = "atlasrun.cli.scan",
  types = "atlasrun.cli.editor",
}

---@param words string[]
---@return integer # the exit status
local function dispatch(words)
  local operands = require("atlasrun.cli.arguments").parse(words)
  if settings.version then
    io.stdout:write("atlasrun ", require "atlasrun.util.version", "\n")
    return 0
  elseif settings.help or operands[1] == "help" then
    local help, topic = require "atlasrun.cli.help", operands[1] == "help" and operands[2]
    io.stdout:write(topic and help.stage(topic) or help.overview())
    return 0
  elseif not operands[1] then
    errors.raise("name a script to run\n%s", (require("atlasrun.cli.help").USAGE:gsub("\n$", "")))
  end
  host.set_threads(settings.jobs or 0)
  host.set_memory_limit(settings.max_memory or 0)
  if COMMANDS[operands[1]] then
    require(COMMANDS[table.remove(operands, 1)]).command(operands, settings)
    return 0
  end
  settings.script, settings.arguments = table.remove(operands, 1), operands
  if settings.watch and not settings.watcher then
    return require("atlasrun.incremental.watch").run(settings, words)
  end
  return require("atlasrun.incremental.skip").try(settings) and 0 or require("atlasrun.cli.script").run()
end

---@param words string[]
---@return integer # the exit status
function cli.main(words)
  local done, outcome = errors.try(dispatch, function(problem)
    return require("atlasrun.engine.diagnose").explain(problem)
  end, words)
  if done then
    return outcome
  end
  console.error(tostring(outcome))
  return errors.status(outcome)
end

return cli
