local atlas = require "atlasrun.api"

---@param image atlasrun.Image
---@return integer
local function pixels_not_solid(image)
  local _, solid = atlas.kernels.solid_error(image, image)
  return image.width * image.height - solid
end

---@type atlasrun.StageDeclaration
return {
  name = "jpeg",
  independent = true,
  summary = "keep each opaque frame off the sheets, as a JPEG file of its own in the same map",
  phase = "pixels",
  options = {
    {
      name = "quality",
      type = "integer",
      default = 85,
      min = 0,
      max = 100,
      help = "needs verify's tolerance",
    },
    {
      name = "only",
      type = "glob",
      help = "the frames to store so, which must be opaque; by default every frame that is",
    },
  },
  plan = function(_, plan, use)
    local verify = plan:find "verify"
    if plan:find "encode" and not (verify and verify.options.tolerance) and not plan:is_open(use.index) then
      return "JPEG is lossy, so the script must say how much error it accepts; did you mean to add "
        .. "atlas.verify { tolerance = 4 }? That is the mean colour error, out of 255, on any one frame"
    end
  end,
  frame = function(frame, options, job)
    local not_solid = pixels_not_solid(frame.image)
    if not_solid == 0 then
      frame.alone, frame.format, frame.quality = true, "jpeg", options.quality
    elseif options.only then
      local text = "%s is not opaque (%d of its pixels), and JPEG has no alpha; leave it out of `only`, "
        .. "or use atlas.quantize for it"
      atlas.fail(text, frame.name, not_solid)
    end
    job:count("frames kept as JPEG", not_solid == 0 and 1 or 0)
  end,
}
