---@meta atlasrun.native.loop

---@class atlasrun.native.loop
---@field now fun(): integer nanoseconds, on the clock that dates files
---@field pause fun(milliseconds: integer)
---@field digest fun(bytes: string): integer a CRC-32
---@field digest_file fun(path: string): integer? likewise; nil if it cannot be read
---@field touch fun(path: string): boolean
---@field symlink fun(target: string, link: string): boolean
---@field observed fun(original: function, observer: function): function one of Lua's own, that first shows the observer its arguments
---@field mailbox fun(): string the path of a file in memory, by which children can open it too
---@field run_child fun(command: string[]): integer its status, or minus its signal; it shares the terminal, and ends with this process
local loop = {}

return loop
