local VIVID = 32 -- levels, as tint_vivid in modules/core/tint.h

---@param options table
---@return string? # why `color` has no tint to take off
local function check(options)
  local color = options.color
  if type(color) ~= "table" then
    return nil
  end
  local channels = { color[1], color[2], color[3] }
  table.sort(channels)
  if math.max(channels[3] - channels[2], channels[2] - channels[1]) < VIVID then
    return ("#%02x%02x%02x"):format(color[1], color[2], color[3])
      .. " is too near white, grey or black to leave a tint; name a vivid colour, such as magenta or green, "
      .. "or leave `color` out"
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "despill",
  independent = true,
  check = check,
  plan = function(options, plan, use)
    local key = plan:find "key"
    if type(options.color) == "table" or key and key.index < use.index or plan:is_open(1, use.index) then
      return nil
    end
    return key and "it cannot come before key, which measures the shade; did you mean to put it after key?"
      or "it needs the backdrop's shade; did you mean to put atlas.key {} before it? For frames that were "
        .. 'keyed elsewhere, name the shade, as in color = "green"'
  end,
}
