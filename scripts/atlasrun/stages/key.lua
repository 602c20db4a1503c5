local shade = require "atlasrun.stages.shared.backdrop_option"

---@type atlasrun.StageDeclaration
return { name = "key", check = shade.check }
