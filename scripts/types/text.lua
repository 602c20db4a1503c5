---@meta atlasrun.native.text

---@class atlasrun.native.text
---@field composed fun(text: string): string in Unicode's form NFC; text that is not UTF-8 stays as it is
local text = {}

return text
