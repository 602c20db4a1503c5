-- What `key` and `despill` ask of a backdrop's colour.
local backdrop_option = {}

local VIVID = 32 -- as tint_vivid in modules/core/tint.h

---@param options table
---@return string? # why `color` cannot be a backdrop's
function backdrop_option.check(options)
  local color = options.color
  if type(color) ~= "table" then
    return nil
  end
  local channels = { color[1], color[2], color[3] }
  table.sort(channels)
  if math.max(channels[3] - channels[2], channels[2] - channels[1]) < VIVID then
    return ("#%02x%02x%02x"):format(color[1], color[2], color[3])
      .. " is too near white, grey or black to be told from a figure's own lights and shadows; "
      .. "use a vivid backdrop, such as magenta or green"
  end
end

return backdrop_option
