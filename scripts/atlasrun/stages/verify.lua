---@type atlasrun.StageDeclaration
return {
  name = "verify",
  cache = false,
  order = 70,
  repeats = true,
  needs = "encode",
  run = function(job, options)
    local exact = job:verify(options.tolerance)
    job:count(exact and "frames rebuilt exactly" or "frames rebuilt within the tolerance", #job:find_frames())
  end,
}
