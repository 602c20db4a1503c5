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
  plan = function(options, plan, use)
    local encode = plan:find "encode"
    if not (encode and encode.index < use.index) and not plan:is_open(1, use.index) then
      return "it needs atlas.encode {} before it; did you mean to put it after that?"
    end
    options.effort = options.effort or encode and not encode.custom and encode.options.effort or nil
    options.remedies = weighing.remedies(plan)
  end,
  run = function(job, options)
    weighing.report(job, options.effort, options.remedies)
  end,
}
