---@meta atlasrun.native.job

---It raises an error that names what is wrong with the tables.
---@class atlasrun.native.job
---@field check fun(job: table) from the first layout step on
local job = {}

return job
