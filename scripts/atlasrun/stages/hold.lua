local atlas = require "atlasrun.api"

---Where no step says how the frames will be cut, as when a custom stage runs `dice`.
local USUAL_DRAWS = 12

---The frames to hold, clip by clip in playing order, and a number for each one's clip.
---@param job atlasrun.Job
---@param only string|string[]|nil
---@return atlasrun.Frame[]
---@return integer[]
local function in_playing_order(job, only)
  local chosen, waiting, frames, clips = job:find_frames(only, "only"), {}, {}, {}
  for _, frame in ipairs(chosen) do
    waiting[frame] = not (frame.data or frame.alone or frame.slice)
  end
  ---@param list atlasrun.Frame[]
  ---@param number integer
  local function add(list, number)
    for _, frame in ipairs(list) do
      if waiting[frame] then
        frames[#frames + 1], clips[#clips + 1], waiting[frame] = frame, number, nil
      end
    end
  end
  for _, name in ipairs(job:clip_names()) do
    local list = job:clip(name).frames
    add(list[2] and list or {}, #frames + 1)
  end
  add(chosen, 0)
  return frames, clips
end

---@param mean_square number
---@return number
local function decibels(mean_square)
  return math.min(10 * math.log(255 ^ 2 / mean_square, 10), 99)
end

---@param job atlasrun.Job
---@param held atlasrun.Held
local function report(job, held)
  job:count("pixels shared", held.saving)
  if held.saving > 0 then
    local text =
      "hold: %.0f%% of the visible pixels are left to store, at a PSNR of %.1f dB (%.1f in the worst frame)"
    job:note(
      text:format(100 - 100 * held.saving / held.ink, decibels(held.error), decibels(held.worst_error))
    )
  end
  if held.clean > 0 then
    job:note(
      ("hold: left %s unchanged, as it found no noise in them"):format(
        atlas.text.counted(held.clean, "frames")
      )
    )
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "hold",
  summary = "make the parts of a video that only differ by noise equal, so that they are stored once",
  phase = "pixels",
  follows_scale = true,
  nests = false,
  options = {
    {
      name = "tolerance",
      type = "integer",
      default = 40,
      min = 0,
      max = 255,
      help = "the most that any pixel may change, out of 255; flat areas change far less, and 0 changes nothing",
    },
    {
      name = "draws",
      type = "number",
      min = 1,
      max = 1 << 22,
      help = "the pieces that a frame will be cut into, on average; by default what `dice` has",
    },
    { name = "only", type = "glob", help = "work only on the frames whose names match" },
  },
  plan = function(options, plan)
    local dice = plan:find "dice"
    options.draws = options.draws
      or dice and dice.options.draws
      or not dice and plan:find "dedupe" and 1
      or nil
  end,
  run = function(job, options)
    local frames, clips = in_playing_order(job, options.only)
    if options.tolerance == 0 then
      return
    end
    local images = {}
    for index, frame in ipairs(frames) do
      images[index] = frame.image
    end
    local block = (job.constraints.block or 1) << (job.constraints.mipmaps or 0)
    local held =
      atlas.kernels.hold(images, clips, options.tolerance, options.draws or USUAL_DRAWS, job.border, block)
    for index, frame in ipairs(frames) do
      if held[index].cuts[1] then
        job:count_error(images[index], held[index].image)
        frame.image, frame.cuts = held[index].image, held[index].cuts
      end
    end
    report(job, held)
  end,
}
