---@meta atlasrun.native.snapshot

---@class atlasrun.SnapshotStyle
---@field names table<any, any> both ways: the name of each value that is written as a name, and the value of each name
---@field opaque table<table, true> tables and metatables whose tables are described, as functions are
---@field describe? fun(value: any): any what stands for such a value; without it, one is an error
---@field origins table<atlasrun.Image, string>

---The number of each table, image and function that has been met. The content of those up to `fixed` is not written.
---@alias atlasrun.Numbering { [any]: integer, count: integer?, fixed: integer? }

---@class atlasrun.native.snapshot
local snapshot = {}

---Raises an error at what cannot be written.
---@param root any
---@param style atlasrun.SnapshotStyle
---@param numbers atlasrun.Numbering it is added to
---@return string text
---@return table<string, atlasrun.Image> images by their digests, which is all that the text has of them
---@return any[] objects those whose content was written
function snapshot.take(root, style, numbers) end

---@param text string
---@param style atlasrun.SnapshotStyle
---@param objects table<integer, any> those that are there already, by number
---@param pixels table<string, atlasrun.Image> by digest; none of them may be among the objects
---@return any root
function snapshot.restore(text, style, objects, pixels) end

return snapshot
