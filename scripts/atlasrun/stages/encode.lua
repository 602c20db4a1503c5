---@type atlasrun.StageDeclaration
return {
  name = "encode",
  check = function(options)
    if options.quality and options.format == "png" then
      return "PNG is always lossless; leave `quality` out, use WebP, or put atlas.quantize before the layout"
    end
  end,
  plan = function(options, plan, use)
    local verify = plan:find "verify"
    if options.quality and not (verify and verify.options.tolerance) and not plan:is_open(use.index) then
      return "with `quality` it is lossy, so the script must say how much error it accepts; did you mean to add "
        .. "atlas.verify { tolerance = 4 }? That is the mean colour error, out of 255, on any one frame"
    end
  end,
}
