local cycle = require "atlasrun.footage.cycle"
local dependencies = require "atlasrun.context.dependencies"
local footage = require "atlasrun.footage"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.video"
local path = require "atlasrun.util.path"

---@param job atlasrun.Job
---@param video atlasrun.Footage
---@param options table
---@return atlasrun.footage.Span
local function span_of(job, video, options)
  local span = { from = options.from or 0, to = options.to }
  if options.cycle then
    span = cycle.narrow(job, video, span)
  end
  if options.fps then
    span.step = 1 / options.fps
  elseif options.count then
    local ending = span.to or video:extent().duration
    if span.from >= ending then
      video:refuse_time("from", span.from, ending)
    end
    span.step, span.count = (ending - span.from) / options.count, options.count
  end
  return span
end

---@param job atlasrun.Job
---@param video atlasrun.Footage
local function remark(job, video)
  local name = video.container.name
  if video.guess then
    job:note(("%s has no colour tag, and is read as %s; `matrix` overrides that"):format(name, video.guess))
  end
  if video.hdr then
    job:warn(name .. " is HDR, and will look washed out; export it as SDR (BT.709)")
  end
  if video.resized then
    job:warn(name .. " changes its size on the way; every frame is scaled to the size of the first")
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "video",
  summary = "add a clip from MP4, MOV, WebM, MKV, AVI, GIF, APNG or animated WebP",
  phase = "source",
  options = {
    { name = "path", type = "path", position = 1, required = true, help = "the video file" },
    {
      name = "clip",
      type = "string",
      help = "frames are named CLIP/0001 and on; by default the file's stem",
    },
    { name = "from", type = "number", min = 0, max = 1e7, help = "start this many seconds in" },
    { name = "to", type = "number", min = 0, max = 1e7, help = "stop before the frame at this many seconds" },
    {
      name = "fps",
      type = "number",
      min = 0.001,
      max = 1000,
      group = "rate",
      help = "resample to this many frames a second",
    },
    {
      name = "count",
      type = "integer",
      min = 1,
      max = host.limits.frames,
      group = "rate",
      help = "resample to this many frames, evenly spaced",
    },
    {
      name = "cycle",
      type = "boolean",
      default = false,
      help = "keep only the one cycle whose end meets its start best",
    },
    { name = "loop", type = "boolean", default = true, help = "whether the clip repeats when it is played" },
    {
      name = "crop",
      type = "rect",
      max = host.limits.side,
      help = "keep only this part of the upright picture",
    },
    {
      name = "matrix",
      type = "choice",
      choices = { "auto", "bt601", "bt709", "bt2020" },
      default = "auto",
      help = "the colour matrix; auto takes the file's tag, or else bt709 for HD and bt601 below",
    },
    {
      name = "range",
      type = "choice",
      choices = { "auto", "limited", "full" },
      default = "auto",
      help = "the range of levels; auto takes the file's tag, or else limited",
    },
    {
      name = "chroma",
      type = "choice",
      choices = { "auto", "left", "center", "topleft" },
      default = "auto",
      help = "where the half-size colour samples sit; auto measures it unless the file is explicit",
    },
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
  source = function(job, options, stream)
    dependencies.add("path", options.path)
    local video = footage.open(options.path, options)
    local span = span_of(job, video, options)
    local clip, number = options.clip or path.stem(options.path), 0
    video:read(span, function(outlook)
      local crop = outlook.crop
      stream:expect(outlook.frames, span.count and 4 * crop.width * crop.height * span.count)
      return stream:batch(outlook.width, outlook.height)
    end, function(shots)
      local frames = {}
      for index, shot in ipairs(shots) do
        number = number + 1
        frames[index] = {
          name = ("%s/%04d"):format(clip, number),
          image = shot.image,
          clip = clip,
          duration = shot.duration * 1000,
          loop = options.loop,
        }
      end
      stream:add(frames)
    end)
    native.give_back_memory()
    remark(job, video)
  end,
}
