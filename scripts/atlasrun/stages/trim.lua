local only = require "atlasrun.stages.shared.only"

---@type atlasrun.StageDeclaration
return {
  name = "trim",
  options = { { name = "only", type = "glob", help = "trim only the frames whose names match" } },
  run = function(job, options, native)
    only.run(job, "trim", options.only, native)
  end,
}
