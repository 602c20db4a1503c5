---@type atlasrun.StageDeclaration
return {
  name = "trim",
  order = 10,
  options = { { name = "only", type = "glob", help = "trim only the frames whose names match" } },
  plan = function(options, plan)
    options.held_back = plan.job.constraints.whole_cells
  end,
  run = function(job, options, native)
    if options.held_back then
      return
    end
    native { frames = options.only and job:find_frames(options.only, "only") }
  end,
}
