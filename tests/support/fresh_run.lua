-- Puts the process back as it is before a quiet script in that folder starts.
local ledger = require "atlasrun.engine.ledger"
local settings = require "atlasrun.context.settings"

return function(folder)
  for name, value in pairs(settings) do
    settings[name] = (type(value) == "function" or name == "script") and value or nil
  end
  settings.folder, settings.quiet, settings.arguments, settings.overrides = folder, true, {}, {}
  ledger.results, ledger.namings, ledger.reopened, ledger.failure = {}, {}, {}, nil
end
