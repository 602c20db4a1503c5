local proof = require "atlasrun.engine.proof"

---@type atlasrun.StageDeclaration
return {
  name = "verify",
  run = function(job, options)
    local made = proof.make(job, options.tolerance)
    job:count(made.loss and "frames rebuilt within the tolerance" or "frames rebuilt exactly", #job.frames)
  end,
}
