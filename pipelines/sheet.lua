-- A sheet whose figures sit off the grid becomes two clips on one baseline.
local atlas = require "atlasrun"

atlas.pipeline "sheet" {
  out = "../out",

  atlas.images "../examples/sheets/slime.png",
  atlas.key { color = "magenta" },
  atlas.alpha_floor {},
  atlas.split { islands = true, count = 8, fps = 12 },
  atlas.align { place = "world" },
  atlas.clip { "idle", frames = { 1, 2 }, durations = { 600, 150 } },
  atlas.clip { "hop", frames = "slime/*", from = 3, loop = false },

  atlas.trim {},
  atlas.pack {},
  atlas.encode { format = "png" },
}
