-- A clip of a bat on magenta becomes a small atlas with a clean edge.
local atlas = require "atlasrun"

atlas.pipeline "bat" {
  out = "../out",

  atlas.video { "../examples/bat/wingbeat.mp4", clip = "flap" },
  atlas.key { color = "magenta" },
  atlas.despill {},
  atlas.scale { height = 360 },
  atlas.alpha_floor { max = 3 },

  atlas.trim {},
  atlas.dice { draws = 9 },
  atlas.dedupe {},
  atlas.pack { max_size = 2048 },
  atlas.bleed {},

  atlas.encode { format = "webp" },
  atlas.verify {},
  atlas.export { "preview", "canvas" },
}
