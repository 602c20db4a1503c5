local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"

-- A seam this many times the usual step between frames shows as a jump.
local JUMP = 2

---@param cycle atlasrun.footage.Cycle
---@return string
local function describe(cycle)
  local errors = ("seam error %.2f, beside %.2f between neighbours"):format(cycle.seam, cycle.step)
  if cycle.length == cycle.searched then
    return ("all %d frames are one cycle; from the last to the first, %s"):format(cycle.length, errors)
  end
  return ("a cycle of %d frames, %d to %d of %d (from = %.3f, to = %.3f); %s"):format(
    cycle.length,
    cycle.first,
    cycle.first + cycle.length - 1,
    cycle.searched,
    cycle.from,
    cycle.to,
    errors
  )
end

---@param job atlasrun.Job
---@param video atlasrun.Footage
---@param options table
---@return atlasrun.footage.Selection # the best cycle; all that the options take, if there is none
local function one_cycle(job, video, options)
  local cycle = video:find_cycle(options)
  if not cycle then
    job:warn(
      ("no cycle found in %s: its motion never comes back to where it was, so all of it is kept; "):format(
        video.name
      ) .. "choose a span with `from` and `to`, or leave `cycle` out"
    )
    return options
  end
  job:note(("%s: %s"):format(video.name, describe(cycle)))
  if cycle.seam > JUMP * cycle.step then
    job:warn(
      ("the best cycle in %s does not close well, and will jump at its seam; try other footage"):format(
        video.name
      )
    )
  end
  return { from = cycle.from, to = cycle.to, fps = options.fps, count = options.count }
end

---@type atlasrun.StageDeclaration
return {
  name = "video",
  summary = "add a clip from MP4, MOV, WebM, MKV, AVI, GIF, APNG, or animated WebP or AVIF",
  phase = "source",
  options = {
    { name = "path", type = "path", position = 1, required = true, help = "the video file" },
    {
      name = "clip",
      type = "string",
      help = "frames are named CLIP/0001 and on; by default the file's stem",
    },
    {
      name = "cycle",
      type = "boolean",
      default = false,
      help = "keep only the one cycle whose end meets its start best",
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
  adds_to = function(options)
    return { options.clip or atlas.path.stem(options.path) }
  end,
  source = function(job, options, stream)
    local video = footage.open(options.path, options)
    local clip, number = options.clip or atlas.path.stem(options.path), 0
    local loop = options.loop or options.loop == nil and video.loop
    stream:even_clip(clip)
    video:read(options.cycle and one_cycle(job, video, options) or options, function(shots)
      local frames = {}
      for index, shot in ipairs(shots) do
        number = number + 1
        frames[index] = {
          name = ("%s/%04d"):format(clip, number),
          image = shot.image,
          clip = clip,
          duration = shot.duration * 1000,
          loop = loop,
        }
      end
      stream:give(frames)
    end, stream)
    video:report(job)
  end,
}
