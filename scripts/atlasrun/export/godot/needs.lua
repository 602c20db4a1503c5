-- What Godot needs of the layout.
local needs = {}

---@type atlasrun.Option[]
needs.OPTIONS = {
  {
    name = "fix_alpha_border",
    default = true,
    help = "Godot's import setting of that name; if you turn it off there, false saves a pixel of border",
  },
}

---Godot filters straight alpha. Its import also gives each clear pixel the colour of the nearest ink, so the clear
---pixels beside a piece must be nearer to its own ink than to the border of the next piece.
---@param options { fix_alpha_border: boolean }
---@return atlasrun.Constraints
function needs.constraints(options)
  return { bleed_color = true, border = options.fix_alpha_border and 2 or nil }
end

return needs
