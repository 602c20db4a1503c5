---@type atlasrun.StageDeclaration
return { name = "key", independent = true }
