---@type atlasrun.StageDeclaration
return {
  name = "trim",
  order = 10,
  options = { { name = "only", type = "glob", help = "trim only the frames whose names match" } },
  run = function(job, options, native)
    native { frames = options.only and job:find_frames(options.only, "only") }
  end,
}
