-- The bat as a diced atlas, in the folder out beside this script.
local atlas = require "atlasrun"

atlas.pipeline "bat" {
  out = "out",

  atlas.video { "../bat/wingbeat.mp4", clip = "flap" },
  atlas.key { color = "magenta" },
  atlas.scale { height = 360 },
  atlas.trim {},
  atlas.dice { draws = 9 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.encode { format = "png" },
  atlas.export "c",
}
