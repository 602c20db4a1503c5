-- Runs another program for a spec.
local sandbox = require "support.sandbox"

local process = {}

local box = sandbox.new()

-- `command` lists the program and its arguments, and may have its standard `input`. Returns the status, the
-- output and the log.
function process.run(command)
  local words = {}
  for index, word in ipairs(command) do
    words[index] = sandbox.quote(word)
  end
  box:write("input", command.input or "")
  local result = box:shell(table.concat(words, " ") .. " < input")
  return result.status, result.out, result.err
end

return process
