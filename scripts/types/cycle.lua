---@meta atlasrun.native.cycle

---Distances are mean differences, out of 255, over the parts of the picture that move.
---@class atlasrun.Cycle
---@field first integer
---@field length integer
---@field seam number from the first frame to the one after the last; for a whole clip, to its last
---@field step number between neighbours, on average

---Keeps a thumbnail of each frame. It can be closed.
---@class atlasrun.CycleSearch
---@field add fun(self: atlasrun.CycleSearch, images: atlasrun.Image[])
---@field find fun(self: atlasrun.CycleSearch): atlasrun.Cycle? and forgets the frames

---@class atlasrun.native.cycle
---@field search fun(): atlasrun.CycleSearch
local cycle = {}

return cycle
