---@meta atlasrun.native.xml

---@class atlasrun.XmlElement
---@field name string
---@field attributes table<string, string>
---@field depth integer 1 for the root
---@field line integer

---@class atlasrun.native.xml
---@field elements fun(text: string): atlasrun.XmlElement[]?, string?, integer? in the text's order; or nil, the cause and the line
local xml = {}

return xml
