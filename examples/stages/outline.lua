-- Draws a line round each figure, following its soft edge.
local atlas = require "atlasrun"

---The image's alpha in one colour.
---@param image atlasrun.Image
---@param color integer[]
---@return atlasrun.Image
local function silhouette(image, color)
  return image:copy():map(function(_, _, _, a)
    return color[1], color[2], color[3], a
  end)
end

return atlas.stage {
  name = "outline",
  summary = "draw a line round each figure",
  phase = "pixels",
  options = {
    width = { type = "integer", default = 2, min = 1, max = 16, help = "in pixels" },
    color = { type = "color", default = "white" },
  },
  frame = function(frame, options)
    local width = options.width
    frame:pad(width)
    local shape, outlined = silhouette(frame.image, options.color), atlas.image(frame.image.width, frame.image.height)
    for y = -width, width do
      for x = -width, width do
        if x * x + y * y <= width * (width + 0.5) then
          outlined:composite(shape, x, y, { mode = "lighten" })
        end
      end
    end
    frame.image = outlined:composite(frame.image, 0, 0)
  end,
}
