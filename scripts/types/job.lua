---@meta atlasrun.native.job

---These raise an error that names what is wrong with the tables.
---@class atlasrun.native.job
---@field check_frames fun(frames: atlasrun.Frame[])
---@field check fun(job: atlasrun.Job) from the first layout step on
local job = {}

return job
