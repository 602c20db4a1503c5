local atlas = require "atlasrun.api"

local circles = atlas.kernels.circles

local MOST_SIZE = 8192

---A radius that is not given makes way for the one that is.
---@param options table
---@return number min, number max
local function radii_of(options)
  local min = options.min_radius or math.min(4, options.max_radius or 4)
  return min, options.max_radius or (10 * min)
end

---@type atlasrun.StageDeclaration
return {
  name = "circles",
  summary = "add one data frame: a texture of packed circles that tiles",
  phase = "source",
  options = {
    { name = "size", type = "integer", default = 512, min = 4, max = MOST_SIZE, help = "of each side" },
    {
      name = "min_radius",
      type = "number",
      min = 1,
      max = MOST_SIZE,
      help = "of the smallest circles; by default 4",
    },
    {
      name = "max_radius",
      type = "number",
      min = 1,
      max = MOST_SIZE,
      help = "of the largest; by default 10 times min_radius",
    },
    {
      name = "bias",
      type = "number",
      default = 0.8,
      min = 0,
      max = 1,
      help = "1 places the largest circles first, 0 takes sizes as they come",
    },
    {
      name = "gap",
      type = "number",
      default = 1,
      min = 0,
      max = MOST_SIZE,
      help = "the least distance between two circles",
    },
    { name = "seed", type = "integer", default = 1, help = "the same seed gives the same texture" },
    { name = "name", type = "string", default = "circles", help = "the frame's" },
  },
  check = function(options)
    local min, max = radii_of(options)
    if min > max then
      return ("min_radius (%g) is above max_radius (%g); swap them"):format(min, max)
    elseif 2 * min + options.gap > options.size then
      return ("no circle of radius %g fits %d pixels with a gap of %g; raise size or lower the others"):format(
        min,
        options.size,
        options.gap
      )
    elseif options.size > circles.FINEST * min then
      return ("size is over the limit of %d times min_radius (%g); raise that, or tile a smaller size"):format(
        circles.FINEST,
        min
      )
    end
  end,
  adds_to = function()
    return {}
  end,
  source = function(job, options, stream)
    local min, max = radii_of(options)
    local image, count = circles.texture(options.size, min, max, options.gap, options.bias, options.seed)
    stream:give { { name = options.name, image = image, data = true } }
    job:count("circles", count)
  end,
}
