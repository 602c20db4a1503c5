---@type atlasrun.StageDeclaration
return { name = "key" }
