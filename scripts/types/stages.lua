---@meta atlasrun.native.stages

---@class atlasrun.NativeResults
---@field [integer] integer a count for each of the stage's counters
---@field error_sum integer
---@field error_pixels integer
---@field evidence atlasrun.Image? a picture of a failed check

---@class atlasrun.NativeStep
---@field frames fun(self: atlasrun.NativeStep, frames: atlasrun.Frame[])
---@field run fun(self: atlasrun.NativeStep, job: table)
---@field results fun(self: atlasrun.NativeStep): atlasrun.NativeResults

---@class atlasrun.NativeStage
---@field name string
---@field summary string
---@field phase atlasrun.Phase
---@field per_frame boolean
---@field options atlasrun.Option[]
---@field counters string[]
---@field open fun(options: table): atlasrun.NativeStep

---@type table<string, atlasrun.NativeStage>
local stages = {}

return stages
