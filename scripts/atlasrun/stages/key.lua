local shade = require "atlasrun.shade"

---@type atlasrun.StageDeclaration
return { name = "key", check = shade.check }
