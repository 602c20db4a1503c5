local Matte = require "atlasrun.stages.masks.matte"
local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"

-- Frames are masked this many pixels at a time, so that few mattes are held at once.
local CHUNK_PIXELS = 1 << 22

---@param frame atlasrun.Frame
---@param options table
---@param met table<atlasrun.Rect, true> gains the rectangles that reach into the frame
local function clear_rects(frame, options, met)
  local old = frame.image
  local image = options.keep and atlas.image(old.width, old.height) or old
  for _, rect in ipairs(options.keep or {}) do
    local width, height = math.min(rect.width, old.width - rect.x), math.min(rect.height, old.height - rect.y)
    if width > 0 and height > 0 then
      image:paste(old, rect.x, rect.y, rect.x, rect.y, width, height)
      met[rect] = true
    end
  end
  for _, rect in ipairs(options.erase or {}) do
    image:fill(0, 0, 0, 0, rect.x, rect.y, rect.width, rect.height)
    met[rect] = met[rect] or rect.x < old.width and rect.y < old.height or nil
  end
  frame.image = image
end

---@param frames atlasrun.Frame[]
---@param matte atlasrun.Matte
local function apply_matte(frames, matte)
  local chunk, images, pixels = {}, {}, 0
  for at, frame in ipairs(frames) do
    chunk[#chunk + 1], images[#images + 1] = frame, frame.image
    pixels = pixels + frame.image.width * frame.image.height
    if at == #frames or pixels >= CHUNK_PIXELS and #chunk % 2 == 0 then
      for index, image in ipairs(atlas.kernels.cover.apply(images, matte:covers(chunk))) do
        chunk[index].image = image
      end
      chunk, images, pixels = {}, {}, 0
    end
  end
end

---@return atlasrun.Option ... those of `video` that choose its frames, for a matte that is one
local function selecting_options()
  local list = {}
  for _, option in ipairs(footage.options) do
    if option.name == "from" or option.name == "to" or option.group == "rate" then
      list[#list + 1] = { with = "matte", help = "of a matte video: " .. option.help }
      for field, value in pairs(option) do
        list[#list][field] = list[#list][field] or value
      end
    end
  end
  return table.unpack(list)
end

---@type atlasrun.StageDeclaration
return {
  name = "mask",
  summary = "clear parts of the frames, by rectangles or by another tool's matte",
  phase = "pixels",
  options = {
    { name = "erase", type = "rects", help = "clear what is inside, such as a watermark" },
    { name = "keep", type = "rects", help = "clear what is outside all of them" },
    {
      name = "matte",
      type = "path",
      help = "multiply alpha by a grey picture or its alpha; or by a folder or video with one for each frame, in order",
    },
    selecting_options(),
  },
  check = function(options)
    if not (options.erase or options.keep or options.matte) then
      return 'it needs `erase`, `keep` or `matte`, as in { erase = { 0, 0, 120, 40 } } or { matte = "matte.mp4" }'
    end
  end,
  batch = function(frames, options, job, state)
    local visual = {}
    state.met = state.met or {}
    for _, frame in ipairs(frames) do
      if not frame.data then
        visual[#visual + 1] = frame
        clear_rects(frame, options, state.met)
      end
    end
    if options.matte then
      local selection = { from = options.from, to = options.to, fps = options.fps, count = options.count }
      state.matte = state.matte or Matte.open(options.matte, selection, job)
      apply_matte(visual, state.matte)
    end
    job:count("frames masked", #visual)
  end,
  finish = function(options, job, state)
    for _, name in ipairs(state.met and { "erase", "keep" } or {}) do
      for _, rect in ipairs(options[name] or {}) do
        if not state.met[rect] then
          local text =
            "mask: `%s` has { %d, %d, %d, %d }, which lies outside every frame; mask before `scale`, or move it"
          job:warn(text:format(name, rect.x, rect.y, rect.width, rect.height))
        end
      end
    end
    if state.matte then
      state.matte:finish()
    end
  end,
}
