---@meta atlasrun.native.entry

---One of the cache's files, open to be written or to be read. A call that fails returns nil and the cause.
---@class atlasrun.Entry
---@field add fun(self: atlasrun.Entry, text: string, images: atlasrun.Image[], most: integer): integer?, string? the size so far
---@field finish fun(self: atlasrun.Entry, summary: string): integer?, string? the size
---@field check fun(self: atlasrun.Entry): integer?, string? reads it all, to find damage
---@field next fun(self: atlasrun.Entry): string?, any a record's text and images; nothing after the last
---@field close fun(self: atlasrun.Entry)

---@class atlasrun.native.entry
---@field create fun(path: string, key: string): atlasrun.Entry?, string? the file must not exist
---@field open fun(path: string, key: string): atlasrun.Entry?, string and its summary
---@field room fun(folder: string): integer?, string? the bytes that are free on its disk
local entry = {}

return entry
