local atlas = require "atlasrun.api"
local gpu_option = require "atlasrun.stages.shared.gpu_option"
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
  options = gpu_option.OPTIONS,
  is_done = function(job)
    return type(job.pages[1]) == "table" and job.pages[1].bytes ~= nil
  end,
  constraints = function(options)
    local wanted = { format = options.format, block = atlas.codec.formats[options.format].block }
    for index, name in ipairs(gpu_option.formats(options)) do
      wanted[index] = { block = atlas.codec.gpu_formats[name].block }
    end
    return wanted
  end,
  check = function(options)
    local format = atlas.codec.formats[options.format]
    if options.quality and not format.lossy then
      return format.title
        .. " is always lossless; leave `quality` out, use WebP, or put atlas.quantize before the layout"
    end
    return gpu_option.check(options)
  end,
  plan = function(options, plan, use)
    local verify, formats = plan:find "verify", gpu_option.formats(options)
    local lossy = options.quality and "quality" or formats[1] and "gpu"
    for _, name in ipairs(formats) do
      local problem = atlas.codec.missing_encoder(name)
      if problem then
        return problem
      end
    end
    if lossy and not (verify and verify.options.tolerance) and not plan:is_open(use.index) then
      return ("with `%s` it is lossy, so the script must say how much error it accepts; did you mean to add "):format(
        lossy
      ) .. "atlas.verify { tolerance = 4 }? That is the mean colour error, out of 255, on any one frame"
    elseif atlas.codec.formats[options.format].heavy_sheets and not plan:find "weigh" then
      options.remedies = weighing.remedies(plan)
    end
  end,
  run = function(job, options, native)
    check_opaque_frames(job)
    native()
    job:encode_gpu(gpu_option.formats(options), options.effort)
    if options.remedies and outweighs_its_input(job) then
      weighing.report(job, options.effort, options.remedies)
    end
  end,
}
