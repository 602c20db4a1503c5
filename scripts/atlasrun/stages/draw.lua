local atlas = require "atlasrun.api"

---@param options table
---@param index integer
---@return atlasrun.Image
local function paint_frame(options, index)
  local image = atlas.image(options.size[1], options.size[2])
  local returned = options.paint(image, index)
  -- The script may keep its handle, to draw the next frame from.
  return (atlas.is_image(returned) and returned or image):copy()
end

---@type atlasrun.StageDeclaration
return {
  name = "draw",
  summary = "add frames that the script draws",
  phase = "source",
  options = {
    {
      name = "paint",
      type = "function",
      position = 1,
      required = true,
      help = "function(image, index), which paints a clear image or returns another; index counts from 1",
    },
    {
      name = "size",
      type = "size",
      required = true,
      min = 1,
      max = atlas.limits.side,
      help = "of each frame",
    },
    {
      name = "count",
      type = "integer",
      default = 1,
      min = 1,
      max = atlas.limits.frames,
      help = "how many frames",
    },
    {
      name = "clip",
      type = "string",
      help = "the frames are CLIP/0001 and so on; by default the pipeline's name",
    },
    {
      name = "fps",
      type = "number",
      default = 24,
      min = 0.001,
      max = 1000,
      help = "frames a second in the clip",
    },
    { name = "loop", type = "boolean", default = true, help = "whether the clip repeats" },
  },
  adds_to = function(options, job)
    return { options.clip or job.name }
  end,
  source = function(job, options, stream)
    local width, height, clip = options.size[1], options.size[2], options.clip or job.name
    stream:expect(options.count, 4 * width * height * options.count)
    stream:even_clip(clip)
    local batch = {}
    for index = 1, options.count do
      batch[#batch + 1] = {
        name = ("%s/%04d"):format(clip, index),
        image = paint_frame(options, index),
        clip = clip,
        duration = 1000 / options.fps,
        loop = options.loop,
      }
      if #batch == stream:batch(width, height) or index == options.count then
        stream:give(batch)
        batch = {}
      end
    end
  end,
}
