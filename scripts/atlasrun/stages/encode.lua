local atlas = require "atlasrun.api"
local weighing = require "atlasrun.stages.shared.weighing"

---The encoder sees only pages, so it could not name the frame.
---@param job atlasrun.Job
local function check_opaque_frames(job)
  for _, frame in ipairs(job.frames) do
    local format = atlas.codec.formats[frame.format]
    if format and format.opaque and not frame.data and frame.image:ink() > 0 then
      local image = frame.image
      if select(2, atlas.kernels.solid_error(image, image)) < image.width * image.height then
        local text = "%s is to be a %s, which has no alpha, but it is not opaque; "
          .. "put atlas.%s after the steps that change its pixels"
        atlas.fail(text, frame.name, format.title, format.name)
      end
    end
  end
end

---Weighing costs a second encode, so unasked it waits for this sign, which costs nothing.
---@param job atlasrun.Job
---@return boolean
local function outweighs_its_input(job)
  local read = 0
  for _, frame in ipairs(job.frames) do
    read = read + (frame.file_bytes or math.huge)
  end
  return #job.frames > 1 and job.stats.file_bytes > read
end

---@type atlasrun.StageDeclaration
return {
  name = "encode",
  order = 60,
  needs = "pack",
  is_done = function(job)
    return type(job.pages[1]) == "table" and job.pages[1].bytes ~= nil
  end,
  constraints = function(options)
    return { format = options.format, block = atlas.codec.formats[options.format].block }
  end,
  check = function(options)
    local format = atlas.codec.formats[options.format]
    if options.quality and not format.lossy then
      return format.title
        .. " is always lossless; leave `quality` out, use WebP, or put atlas.quantize before the layout"
    end
  end,
  plan = function(options, plan, use)
    local verify = plan:find "verify"
    if options.quality and not (verify and verify.options.tolerance) and not plan:is_open(use.index) then
      return "with `quality` it is lossy, so the script must say how much error it accepts; did you mean to add "
        .. "atlas.verify { tolerance = 4 }? That is the mean colour error, out of 255, on any one frame"
    elseif atlas.codec.formats[options.format].heavy_sheets and not plan:find "weigh" then
      options.remedies = weighing.remedies(plan)
    end
  end,
  run = function(job, options, native)
    check_opaque_frames(job)
    native()
    if options.remedies and outweighs_its_input(job) then
      weighing.report(job, options.effort, options.remedies)
    end
  end,
}
