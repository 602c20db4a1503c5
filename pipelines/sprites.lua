-- A folder of PNG frames, with a subfolder for each clip, becomes one undiced atlas that any engine reads.
local atlas = require "atlasrun"

atlas.pipeline "sprites" {
  out = "../out",

  atlas.images { "../examples/sprites", fps = 12 },
  atlas.trim {},
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed { color = true },
  atlas.encode { format = "png" },
  atlas.verify {},
}
