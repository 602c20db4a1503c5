-- stylua: ignore
local PLACES = {
  "top-left", "top", "top-right",
  "left", "center", "right",
  "bottom-left", "bottom", "bottom-right",
}

local FAR = 1 << 16

---@param name string
---@return number[] # as shares of the width and the height
local function fraction_of(name)
  return {
    name:find "left" and 0 or name:find "right" and 1 or 0.5,
    name:find "top" and 0 or name:find "bottom" and 1 or 0.5,
  }
end

---@type atlasrun.StageDeclaration
return {
  name = "pivot",
  summary = "set the point of each frame that a game places it by",
  phase = "pixels",
  options = {
    { name = "at", choices = PLACES, position = 1, group = "place", help = "a named point of the cell" },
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
  },
  check = function(options)
    if not (options.at or options.fraction or options.x or options.y) then
      return 'it needs a point, as in { "bottom" }, { x = 16, y = 30 } or { fraction = { 0.5, 0.9 } }'
    end
  end,
  frame = function(frame, options, job)
    local box = options.of == "ink" and { frame.image:ink_box() } or {}
    local x, y, width, height =
      table.unpack(box[1] and box or { 0, 0, frame.image.width, frame.image.height })
    local fraction = options.fraction or fraction_of(options.at or "top-left")
    frame.pivot = { x + fraction[1] * width + (options.x or 0), y + fraction[2] * height + (options.y or 0) }
    job:count "pivots"
  end,
}
