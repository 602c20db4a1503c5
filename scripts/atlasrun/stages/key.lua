local backdrop_option = require "atlasrun.stages.shared.backdrop_option"

---@type atlasrun.StageDeclaration
return { name = "key", check = backdrop_option.check }
