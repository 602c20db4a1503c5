local atlas = require "atlasrun.api"

---@param job atlasrun.Job
---@param options table
---@return atlasrun.Frame[][] # the sets of frames that get one palette each
local function sets_of(job, options)
  local frames, sets = {}, {}
  for _, frame in ipairs(job:find_frames(options.only, "only")) do
    if not frame.data and not (atlas.codec.formats[frame.format] or {}).opaque then
      frames[#frames + 1], sets[#sets + 1] = frame, { frame }
    end
  end
  return options.palette == "clip" and job:group_by_clip(frames)
    or options.palette == "all" and frames[1] and { frames }
    or sets
end

---@type atlasrun.StageDeclaration
return {
  name = "quantize",
  summary = "cut frames down to a palette of at most 256 colours, with the pngquant program",
  phase = "pixels",
  follows_scale = true,
  options = {
    { name = "colors", type = "integer", default = 256, min = 3, max = 256, help = "clear counts as one" },
    {
      name = "palette",
      choices = { "clip", "frame", "all" },
      default = "clip",
      help = "what gets one palette; frames that share one do not flicker, and can share a page",
    },
    { name = "dither", type = "boolean", default = false, help = "trade bands for noise and a larger file" },
    { name = "only", type = "glob", help = "work only on the frames whose names match" },
  },
  -- A page that mixes palettes is 32 bits again, and the colours are lost for little; `weigh` shows that.
  plan = function(_, plan, use)
    if plan:find(atlas.encode) then
      plan:ensure(atlas.weigh {}, use)
    end
  end,
  run = function(job, options)
    local sets, frames, images, lengths = sets_of(job, options), {}, {}, {}
    for index, set in ipairs(sets) do
      lengths[index] = #set
      for _, frame in ipairs(set) do
        frames[#frames + 1], images[#images + 1] = frame, frame.image
      end
    end
    local changed = 0
    for index, image in ipairs(atlas.kernels.quantize(images, lengths, options.colors, options.dither)) do
      job:count_error(images[index], image)
      local frame = frames[index]
      changed = changed + (image:equals(frame.image) and 0 or 1)
      frame.image = image
    end
    job:count("frames changed", changed)
    job:count("palettes", #sets)
  end,
}
