-- Swaps one hue for another and keeps the shading: a second team, or a stronger enemy, from the same art.
local atlas = require "atlasrun"

---@param r number
---@param g number
---@param b number
---@return number hue in degrees
---@return number chroma
---@return number least the smallest channel
local function to_hue(r, g, b)
  local most, least = math.max(r, g, b), math.min(r, g, b)
  local chroma = most - least
  if chroma == 0 then
    return 0, 0, least
  end
  return 60 * (most == r and (g - b) / chroma or most == g and (b - r) / chroma + 2 or (r - g) / chroma + 4),
    chroma,
    least
end

---@param hue number
---@param chroma number
---@param least number
---@param centre number the hue at which this channel is full
---@return number
local function channel(hue, chroma, least, centre)
  local distance = math.abs((hue - centre + 180) % 360 - 180)
  return least + chroma * math.max(0, math.min(1, 2 - distance / 60))
end

return atlas.stage {
  name = "recolor",
  summary = "swap one hue for another",
  phase = "pixels",
  options = {
    from = { type = "color", required = true, help = "a colour of the hue to replace" },
    to = { type = "color", required = true, help = "a colour of the hue to give it" },
    range = {
      type = "number",
      default = 45,
      min = 1,
      max = 180,
      help = "how many degrees of hue count as `from`",
    },
  },
  frame = function(frame, options, job)
    local from, changed = to_hue(table.unpack(options.from, 1, 3)), 0
    local shift = to_hue(table.unpack(options.to, 1, 3)) - from
    frame.image:map(function(r, g, b, a)
      local hue, chroma, least = to_hue(r, g, b)
      if a > 0 and chroma > 0 and math.abs((hue - from + 180) % 360 - 180) <= options.range then
        hue, changed = hue + shift, changed + 1
        return channel(hue, chroma, least, 0),
          channel(hue, chroma, least, 120),
          channel(hue, chroma, least, 240),
          a
      end
    end)
    job:count("pixels recoloured", changed)
  end,
}
