---@type atlasrun.StageDeclaration
return { name = "alpha_floor", independent = true, follows_scale = true }
