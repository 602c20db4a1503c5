local atlas = require "atlasrun.api"
local weighing = require "atlasrun.stages.shared.weighing"

---@type atlasrun.StageDeclaration
return {
  name = "weigh",
  summary = "set the pages' bytes beside the frames as separate files, and warn if the pages are larger",
  phase = "output",
  options = {
    {
      name = "effort",
      type = "integer",
      min = 0,
      max = 9,
      help = "for the separate files; by default encode's",
    },
  },
  needs = "encode",
  plan = function(options, plan)
    local encode = plan:find(atlas.encode)
    options.effort = options.effort or encode and encode.options.effort
    options.remedies = weighing.remedies(plan)
  end,
  run = function(job, options)
    weighing.report(job, options.effort, options.remedies)
  end,
}
