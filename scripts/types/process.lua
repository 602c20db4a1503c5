---@meta atlasrun.native.process

---@class atlasrun.native.process
local process = {}

---Runs a program from PATH to its end, with no shell. It is killed if the host ends first.
---@param command { [integer]: string|number, input?: string } the program, its arguments, and its standard input
---@return integer? status minus the signal that ended it; nil if there is no such program
---@return string stdout
---@return string stderr
function process.run(command) end

return process
