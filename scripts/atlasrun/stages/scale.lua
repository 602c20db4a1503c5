local atlas = require "atlasrun.api"

---@type table<table, table<string, integer>> by a step's options: the side that each clip has been fitted by
local fitted = setmetatable({}, { __mode = "k" })

---@param frames atlasrun.Frame[] a clip, or the next part of one whose source has cells of one size
---@param options table
---@return number
local function factor_for(frames, options)
  local side, largest = options.height and "height" or "width", frames[1]
  for _, frame in ipairs(frames) do
    largest = frame.image[side] > largest.image[side] and frame or largest
  end
  fitted[options] = fitted[options] or {}
  local clip, length = largest.clip, largest.image[side]
  local earlier = fitted[options][clip] or length
  if length > earlier then
    local text = "%s has been made larger than the frames before it in clip '%s', which are scaled already; "
      .. "scale first, or by `factor`"
    atlas.fail(text, largest.name, clip)
  elseif clip then
    fitted[options][clip] = earlier
  end
  return options[side] / earlier
end

---@type atlasrun.StageDeclaration
return {
  name = "scale",
  summary = "resize the frames, by one factor for a whole clip",
  phase = "pixels",
  options = {
    {
      name = "height",
      type = "integer",
      min = 1,
      max = atlas.limits.side,
      group = "size",
      required = true,
      help = "of the tallest cell in each clip",
    },
    {
      name = "width",
      type = "integer",
      min = 1,
      max = atlas.limits.side,
      group = "size",
      required = true,
      help = "of the widest cell in each clip",
    },
    {
      name = "factor",
      type = "number",
      min = 0.0001,
      max = 1024,
      group = "size",
      required = true,
      help = "0.5 halves each side",
    },
    {
      name = "filter",
      choices = { "cubic", "linear", "area", "nearest" },
      default = "cubic",
      help = "cubic is sharp, linear is soft, area averages, nearest is for pixel art",
    },
  },
  needs_clip = function(options)
    return not options.factor and "sizes"
  end,
  batch = function(frames, options, job)
    local visual, changing, images, sizes = {}, {}, {}, {}
    for _, frame in ipairs(frames) do
      visual[#visual + 1] = not frame.data and frame or nil
    end
    for _, group in ipairs(options.factor and { visual } or job:group_by_clip(visual)) do
      local factor = options.factor or factor_for(group, options)
      for _, frame in ipairs(group) do
        local image = frame.image
        local width = math.max(math.floor(image.width * factor + 0.5), 1)
        local height = math.max(math.floor(image.height * factor + 0.5), 1)
        if width ~= image.width or height ~= image.height then
          changing[#changing + 1], images[#images + 1], sizes[#sizes + 1] = frame, image, { width, height }
        end
      end
    end
    for index, image in ipairs(atlas.kernels.resized(images, sizes, options.filter)) do
      local old = images[index]
      changing[index]:transform(image, 0, 0, image.width / old.width, image.height / old.height)
    end
    job:count("frames resized", #changing)
  end,
}
