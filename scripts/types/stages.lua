---@meta atlasrun.native.stages

---@class atlasrun.NativeResults
---@field [integer] integer a count for each of the stage's counters
---@field error_sum integer
---@field error_pixels integer
---@field evidence atlasrun.Image? a picture of a failed check
---@field notes string[]
---@field warnings string[]
---@field marks atlasrun.Mark[]

---What a native step is told about its frames. Each list has an entry for each frame, or none.
---@class atlasrun.NativeArguments
---@field clips? table<integer, integer> the same number for the frames of one clip
---@field positions? table<integer, integer> in that clip, from 0
---@field neighbours? table<integer, table<integer, table>> the fields of those in its window, by their offsets
---@field skipped? table<integer, boolean> the step is to leave it as it is

---@class atlasrun.NativeStep
---@field frames fun(self: atlasrun.NativeStep, frames: table[], arguments: atlasrun.NativeArguments?): atlasrun.Mark[] those that it has put on them
---@field run fun(self: atlasrun.NativeStep, job: table, arguments: atlasrun.NativeArguments?)
---@field finish fun(self: atlasrun.NativeStep)
---@field results fun(self: atlasrun.NativeStep): atlasrun.NativeResults

---@class atlasrun.NativeStage
---@field name string
---@field summary string
---@field phase atlasrun.Phase
---@field per_frame boolean
---@field window integer
---@field options atlasrun.Option[]
---@field counters string[]
---@field open fun(options: table): atlasrun.NativeStep

---@type table<string, atlasrun.NativeStage>
local stages = {}

return stages
