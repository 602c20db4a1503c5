-- What Godot needs of the layout.

-- It filters straight alpha. Its import also gives each clear pixel the colour of the nearest ink, so the clear pixels
-- beside a piece must be nearer to its own ink than to the border of the next piece.
---@type atlasrun.Constraints
return { bleed_color = true, border = 2 }
