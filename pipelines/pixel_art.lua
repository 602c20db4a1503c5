-- A sheet that imitates pixel art, with blurred and uneven cells, becomes a clip of true pixels.
local atlas = require "atlasrun"

atlas.pipeline "pixel_art" {
  out = "../out",

  atlas.images "../examples/sheets/imitation.webp",
  atlas.key {},
  atlas.split { columns = 3, rows = 2, fps = 10 },
  atlas.pixel_grid {},
  atlas.pivot "feet",

  atlas.trim {},
  atlas.pack {},
  atlas.encode { format = "png" },
  atlas.export { "preview" },
}
