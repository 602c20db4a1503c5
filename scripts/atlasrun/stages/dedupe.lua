---@type atlasrun.StageDeclaration
return {
  name = "dedupe",
  order = 30,
  constraints = function(options)
    return { share = options.flips and "mirrored" or "equal" }
  end,
}
