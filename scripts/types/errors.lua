---@meta atlasrun.native.errors

---@class atlasrun.native.errors
---@field raise fun(text: string, status: integer) set from Lua; every binding raises its errors through it
local errors = {}

return errors
