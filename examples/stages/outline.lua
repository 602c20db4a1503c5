-- Draws a smooth line round each figure: a dot goes behind it at every pixel of its edge.
local atlas = require "atlasrun"

---@param image atlasrun.Image
---@param x integer
---@param y integer
---@return integer
local function alpha_at(image, x, y)
  return (select(4, image:get(x, y)))
end

return atlas.stage {
  name = "outline",
  summary = "draw a line round each figure",
  phase = "pixels",
  options = {
    width = { type = "integer", default = 2, min = 1, max = 32, help = "in pixels" },
    color = { type = "color", default = "white" },
  },
  frame = function(frame, options)
    frame:pad(options.width + 1)
    local figure, line = frame.image, atlas.image(frame.image.width, frame.image.height)
    figure:map(function(_, _, _, a, x, y)
      if a >= 128 then
        local least = math.min(
          alpha_at(figure, x - 1, y),
          alpha_at(figure, x + 1, y),
          alpha_at(figure, x, y - 1),
          alpha_at(figure, x, y + 1)
        )
        if least < 255 then
          line:circle(
            x + 0.5,
            y + 0.5,
            options.width + (a + least) / 255 - 0.75,
            { table.unpack(options.color) }
          )
        end
      end
    end)
    figure:composite(line, 0, 0, { blend = "under" })
  end,
}
