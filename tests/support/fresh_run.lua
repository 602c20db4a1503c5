-- Puts the process back as it is before a quiet script in that folder starts.
local ledger = require "atlasrun.engine.ledger"
local pipeline = require "atlasrun.engine.pipeline"
local settings = require "atlasrun.context.settings"
local unused_steps = require "atlasrun.engine.unused_steps"

return function(folder)
  for name, value in pairs(settings) do
    settings[name] = (type(value) == "function" or name == "script") and value or nil
  end
  settings.folder, settings.quiet, settings.arguments, settings.overrides = folder, true, {}, {}
  pipeline.cache = nil
  ledger.clear()
  unused_steps.take()
end
