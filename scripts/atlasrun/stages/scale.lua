local atlas = require "atlasrun.api"
local is_pixel_art = require "atlasrun.stages.shared.pixel_art"
local measure = require "atlasrun.stages.figure.measure"

-- Frames are resized this many bytes at a time, so that the old ones can be freed on the way.
local CHUNK_BYTES = 32 << 20
-- A figure is measured in so many frames, some seconds of video, so that a long clip is not held at its full size.
local ENOUGH = 120

---@param frames atlasrun.Frame[] a clip, or the next part of one whose source has cells of one size
---@param options table
---@param fitted table<string, integer> the side that each clip has been fitted by
---@return number
local function cell_factor(frames, options, fitted)
  local side, largest = options.height and "height" or "width", frames[1]
  for _, frame in ipairs(frames) do
    largest = frame.image[side] > largest.image[side] and frame or largest
  end
  local clip, length = largest.clip, largest.image[side]
  local earlier = fitted[clip] or length
  if length > earlier then
    local text = "%s has been made larger than the frames before it in clip '%s', which are scaled already; "
      .. "scale first, or by `factor`"
    atlas.fail(text, largest.name, clip)
  elseif clip then
    fitted[clip] = earlier
  end
  return options[side] / earlier
end

---By the median frame, so that a prop which touches the figure now and then does not shrink it.
---@param frames atlasrun.Frame[] a clip, or a part of one; the first part has enough frames
---@param options table
---@param fitted table<string, integer>
---@return number? # nil if they are all empty
local function figure_factor(frames, options, fitted)
  local side, clip = options.height and "height" or "width", frames[1].pose_of or frames[1].clip
  local length = fitted[clip]
    or measure.median(measure.each(measure.first_inked(frames, ENOUGH), function(figure)
      return figure[side]
    end))
  if clip then
    fitted[clip] = length
  end
  return length and options[side] / length
end

---The poses of one sheet are one character, whatever clips they are in.
---@param groups atlasrun.Frame[][]
---@return atlasrun.Frame[][]
local function by_character(groups)
  local list, of_sheet = {}, {}
  for _, group in ipairs(groups) do
    local key = group[1].pose_of or group
    if of_sheet[key] then
      table.move(group, 1, #group, #of_sheet[key] + 1, of_sheet[key])
    else
      list[#list + 1], of_sheet[key] = group, group
    end
  end
  return list
end

---@type table<string, fun(frames: atlasrun.Frame[], options: table, fitted: table): number?>
local MEASURES = { cell = cell_factor, ink = figure_factor }

---@param frames atlasrun.Frame[]
---@param factors table<atlasrun.Frame, number>
---@param filter string
---@return integer # how many changed
local function resize(frames, factors, filter)
  local changing, images, sizes, bytes, count = {}, {}, {}, 0, 0
  for at, frame in ipairs(frames) do
    local old, factor = frame.image, factors[frame] or 1
    local width = math.max(math.floor(old.width * factor + 0.5), 1)
    local height = math.max(math.floor(old.height * factor + 0.5), 1)
    if width ~= old.width or height ~= old.height then
      changing[#changing + 1], images[#images + 1], sizes[#sizes + 1] = frame, old, { width, height }
      bytes = bytes + 4 * old.width * old.height
    end
    if at == #frames or bytes >= CHUNK_BYTES and #images % 2 == 0 then
      for index, image in ipairs(atlas.kernels.resized(images, sizes, filter)) do
        local before = images[index]
        changing[index]:transform(image, 0, 0, image.width / before.width, image.height / before.height)
      end
      changing, images, sizes, bytes, count = {}, {}, {}, 0, count + #images
    end
  end
  return count
end

---A clip goes by its first frame with ink, so that it is filtered alike throughout.
---@param frame atlasrun.Frame
---@param factor number
---@param judged table<string|atlasrun.Frame, boolean> whether each clip so far is pixel art
---@return string
local function filter_for(frame, factor, judged)
  local clip = frame.clip or frame
  if judged[clip] == nil and frame.image:ink_box() then
    judged[clip] = is_pixel_art(frame.image)
  end
  return not judged[clip] and "cubic" or factor % 1 == 0 and "nearest" or "area"
end

---@type atlasrun.StageDeclaration
return {
  name = "scale",
  summary = "resize the frames, by one factor for a whole clip",
  phase = "pixels",
  independent = true,
  options = {
    {
      name = "height",
      type = "integer",
      min = 1,
      max = atlas.limits.side,
      group = "size",
      required = true,
      help = "of the tallest cell in each clip, or of its figure",
    },
    {
      name = "width",
      type = "integer",
      min = 1,
      max = atlas.limits.side,
      group = "size",
      required = true,
      help = "of the widest cell in each clip, or of its figure",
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
      name = "of",
      choices = { "cell", "ink" },
      default = "cell",
      help = '"ink" sizes the figure in its median frame, without haze, shadows, sparks and loose props',
    },
    { name = "like", type = "string", help = "give every clip the factor of this clip, or frame" },
    {
      name = "filter",
      choices = { "cubic", "linear", "area", "nearest", "auto" },
      default = "cubic",
      help = "cubic is sharp, linear is soft, area averages, nearest is for pixel art; auto looks at each clip",
    },
  },
  check = function(options)
    if options.factor and (options.like or options.of == "ink") then
      return "`factor` is the same for all clips and measures nothing; give `height` or `width` with `of` and `like`"
    end
  end,
  needs_clip = function(options)
    return not options.factor and (options.of == "cell" and "sizes" or not options.like)
  end,
  enough = function(options)
    return options.of == "ink" and ENOUGH or nil
  end,
  studies = function(options)
    return options.like
  end,
  study = function(frames, options, _, state)
    state.factor = MEASURES[options.of](frames, options, {})
      or atlas.fail("clip '%s' is empty, so it has no figure to size; name another in `like`", options.like)
  end,
  batch = function(frames, options, job, state)
    local visual, common, factors = measure.visual(frames), options.factor or state.factor, {}
    local by_filter = { [options.filter] = options.filter ~= "auto" and {} or nil }
    state.fitted, state.judged = state.fitted or {}, state.judged or {}
    local groups = common and { visual } or job:group_by_clip(visual)
    for _, group in ipairs(not common and options.of == "ink" and by_character(groups) or groups) do
      local factor = common or MEASURES[options.of](group, options, state.fitted)
      if not factor then
        job:warn(("scale: %s is empty, so it keeps its size"):format(group[1].clip or group[1].name))
      end
      for _, frame in ipairs(group) do
        factors[frame] = factor
      end
    end
    for _, frame in ipairs(visual) do
      local filter = options.filter == "auto" and filter_for(frame, factors[frame] or 1, state.judged)
        or options.filter
      by_filter[filter] = by_filter[filter] or {}
      table.insert(by_filter[filter], frame)
    end
    for filter, list in pairs(by_filter) do
      job:count("frames resized", resize(list, factors, filter))
    end
  end,
}
