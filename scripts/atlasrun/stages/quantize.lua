local codec = require "atlasrun.native.codec"
local dependencies = require "atlasrun.context.dependencies"
local glob = require "atlasrun.util.glob"
local native_job = require "atlasrun.native.job"
local pixels = require "atlasrun.native.pixels"
local quantize = require "atlasrun.native.quantize"
local states = require "atlasrun.model.state"

---@param job atlasrun.Job
---@param options table
---@return atlasrun.Frame[][] # the sets of frames that get one palette each
local function sets_of(job, options)
  local selects, sets, by_key = glob.matcher(options.only or "*"), {}, {}
  for _, frame in ipairs(job.frames) do
    if not frame.data and not (codec.formats[frame.format] or {}).opaque and selects(frame.name) then
      local key = options.palette == "all" or options.palette == "clip" and frame.clip or frame
      if not by_key[key] then
        by_key[key] = {}
        sets[#sets + 1] = by_key[key]
      end
      table.insert(by_key[key], frame)
    end
  end
  return sets
end

---@type atlasrun.StageDeclaration
return {
  name = "quantize",
  summary = "cut frames down to a palette of at most 256 colours, with the pngquant program",
  phase = "pixels",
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
    local encode = plan:find "encode"
    if encode and not encode.custom then
      plan:ensure(require "atlasrun.weigh" {}, use)
    end
  end,
  run = function(job, options)
    native_job.check_frames(job.frames)
    dependencies.add("program", "pngquant")
    local sets, frames, images, lengths = sets_of(job, options), {}, {}, {}
    for index, set in ipairs(sets) do
      lengths[index] = #set
      for _, frame in ipairs(set) do
        frames[#frames + 1], images[#images + 1] = frame, frame.image
      end
    end
    local line, changed = states[job].line, 0
    for index, image in ipairs(quantize.run(images, lengths, options.colors, options.dither)) do
      local sum, count = pixels.solid_error(images[index], image)
      if line then
        line.error_sum, line.error_pixels = line.error_sum + sum, line.error_pixels + count
      end
      local frame = frames[index]
      changed = changed + (image:equals(frame.image) and 0 or 1)
      frame.image = image
    end
    job:count("frames changed", changed)
    job:count("palettes", #sets)
    if options.only and not sets[1] then
      job:warn "quantize: no frame's name matches `only`, so the step did nothing"
    end
  end,
}
