-- Busted's plain output, and a closing line with the counts.
return function(options)
  local handler = require "busted.outputHandlers.plainTerminal"(options)
  local busted = require "busted"
  local subscribe = handler.subscribe
  function handler:subscribe(...)
    subscribe(self, ...)
    busted.subscribe({ "exit" }, function()
      local failed = handler.failuresCount + handler.errorsCount
      print(
        ("%d passed, %d failed, %d skipped"):format(handler.successesCount, failed, handler.pendingsCount)
      )
      return nil, true
    end)
  end
  return handler
end
