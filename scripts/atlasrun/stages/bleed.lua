---@type atlasrun.StageDeclaration
return {
  name = "bleed",
  order = 50,
  needs = "pack",
  constraints = function(options)
    return { edge = options.edge, bleed_color = options.color }
  end,
  plan = function(options, plan)
    if options.color == nil then
      options.color = plan.job.constraints.bleed_color or false
    end
  end,
}
