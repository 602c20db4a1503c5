local atlas = require "atlasrun.api"
local feet = require "atlasrun.stages.figure.feet"
local measure = require "atlasrun.stages.figure.measure"
local stance_of = require "atlasrun.stages.figure.stance"

-- stylua: ignore
local PLACES = {
  "top-left", "top", "top-right",
  "left", "center", "right",
  "bottom-left", "bottom", "bottom-right",
  "feet",
}

local FAR = 1 << 16

---@param name string
---@return number[] # as shares of the width and the height
local function fraction_of(name)
  return {
    name:find "left" and 0 or name:find "right" and 1 or 0.5,
    name:find "top" and 0 or (name:find "bottom" or name == "feet") and 1 or 0.5,
  }
end

---@param frame atlasrun.Frame
---@param options table
---@return { x: number, y: number }
local function point_in_box(frame, options)
  local box = options.of == "ink" and { frame.image:ink_box() } or {}
  local x, y, width, height = table.unpack(box[1] and box or { 0, 0, frame.image.width, frame.image.height })
  local fraction = options.fraction or fraction_of(options.at or "top-left")
  return { x = x + fraction[1] * width, y = y + fraction[2] * height }
end

---@param frames atlasrun.Frame[] a whole clip
---@param model { point: atlasrun.Point, width: integer, height: integer }? the clip that `like` names
---@param job atlasrun.Job
---@return table<atlasrun.Frame, atlasrun.Point>
local function feet_of(frames, model, job)
  local cell, even, points = frames[1].image, feet.have_one_cell(frames), {}
  local follows = model and even and cell.width == model.width and cell.height == model.height
  if model and not follows then
    local text = "pivot: %s has other cells than the clip in `like`, so it stands on its own feet"
    job:note(text:format(frames[1].clip or frames[1].name))
  end
  if not even then
    return feet.apart(frames)
  end
  local point = follows and model and model.point or feet.common(measure.each(frames, stance_of))
  for _, frame in ipairs(frames) do
    points[frame] = point
  end
  return points
end

---@type atlasrun.StageDeclaration
return {
  name = "pivot",
  summary = "set the point of each frame that a game places it by",
  phase = "pixels",
  options = {
    {
      name = "at",
      choices = PLACES,
      position = 1,
      group = "place",
      help = 'a named point of the cell; "feet" is on the ground, between the figure\'s feet',
    },
    {
      name = "fraction",
      type = "point",
      min = -16,
      max = 16,
      group = "place",
      help = "a point as shares of the cell: {0.5, 1} is the bottom",
    },
    {
      name = "x",
      type = "number",
      min = -FAR,
      max = FAR,
      help = "pixels to the right of that point, or of the top-left corner",
    },
    { name = "y", type = "number", min = -FAR, max = FAR, help = "pixels below it" },
    {
      name = "of",
      choices = { "cell", "ink" },
      default = "cell",
      help = '"ink" measures in the box round each frame\'s own ink',
    },
    {
      name = "like",
      type = "string",
      help = 'with "feet", give the point of this clip, or frame, to all that have its cell',
    },
  },
  check = function(options)
    if not (options.at or options.fraction or options.x or options.y) then
      return 'it needs a point, as in { "bottom" }, { x = 16, y = 30 } or { fraction = { 0.5, 0.9 } }'
    elseif options.like and options.at ~= "feet" then
      return '`like` is for a measured point, as in { "feet", like = "idle" }; leave it out'
    end
  end,
  needs_clip = function(options)
    return options.at == "feet"
  end,
  studies = function(options)
    return options.like
  end,
  study = function(frames, options, _, state)
    if not feet.have_one_cell(frames) then
      atlas.fail(
        "the cells of clip '%s' differ in size, so it has no one point; leave `like` out",
        options.like
      )
    end
    local point = feet.common(measure.each(frames, stance_of))
      or atlas.fail("clip '%s' is empty, so it has no feet; name another in `like`", options.like)
    state.model = { point = point, width = frames[1].image.width, height = frames[1].image.height }
  end,
  batch = function(frames, options, job, state)
    frames = measure.visual(frames)
    for _, group in ipairs(options.at == "feet" and job:group_by_clip(frames) or { frames }) do
      local points = options.at == "feet" and feet_of(group, state.model, job)
      for _, frame in ipairs(group) do
        local point = points and points[frame] or point_in_box(frame, options)
        frame.pivot = { point.x + (options.x or 0), point.y + (options.y or 0) }
        job:count "pivots"
      end
    end
  end,
}
