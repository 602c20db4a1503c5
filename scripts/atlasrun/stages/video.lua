local atlas = require "atlasrun.api"
local cycle = require "atlasrun.stages.loops.cycle"
local footage = require "atlasrun.footage"

---@param options table
---@return string
local function clip_of(options)
  return options.clip or atlas.path.stem(options.path)
end

---@type atlasrun.StageDeclaration
return {
  name = "video",
  summary = "add a clip from MP4, MOV, WebM, MKV, AVI, GIF, APNG, or animated WebP or AVIF",
  phase = "source",
  independent = true,
  options = {
    { name = "path", type = "path", position = 1, required = true, help = "the video file" },
    {
      name = "clip",
      type = "string",
      help = "frames are named CLIP/0001 and on; by default the file's stem",
    },
    {
      name = "cycle",
      type = "bounds",
      min = 0,
      max = 1e7,
      default = false,
      help = "keep only the shortest good loop; `min` and `max` bound its length, in seconds",
    },
    {
      name = "loop",
      type = "boolean",
      help = "whether the clip repeats when it is played; it does unless the file says to play once",
    },
    table.unpack(footage.options),
  },
  check = function(options)
    local from = options.from or 0
    if options.to and options.to <= from then
      return ("to = %g must be later than from = %g; both are seconds from the start"):format(
        options.to,
        from
      )
    end
  end,
  plan = function(options, plan, step)
    options.morph = options.cycle and cycle.morph_after(plan, step, clip_of(options)) or nil
  end,
  adds_to = function(options)
    return { clip_of(options) }
  end,
  source = function(job, options, stream)
    local video = footage.open(options.path, options)
    local clip, number = clip_of(options), 0
    local loop = options.loop or options.loop == nil and video.loop
    stream:even_clip(clip)
    local function deliver(shots)
      local frames = {}
      for index, shot in ipairs(shots) do
        number = number + 1
        frames[index] = {
          name = ("%s/%04d"):format(clip, number),
          image = shot.image,
          clip = clip,
          duration = 1000 * (options.fps and 1 / options.fps or shot.duration),
          loop = loop,
        }
      end
      stream:give(frames)
    end
    for _, selection in ipairs(options.cycle and cycle.select(job, video, options, clip) or { options }) do
      video:read(selection, deliver, stream)
    end
    video:report(job)
  end,
}
