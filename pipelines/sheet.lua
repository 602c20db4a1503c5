-- A sheet whose figures sit off the grid becomes named frames and two clips, on one baseline.
local atlas = require "atlasrun"

atlas.pipeline "sheet" {
  out = "../out",

  atlas.images "../examples/sheets/slime.png",
  atlas.key { color = "magenta" },
  atlas.alpha_floor {},
  -- With one animation in each row, clips = { "idle", "hop" } would replace `names` and both `clip` steps.
  atlas.split { islands = true, names = { "stand", "sit", "squat", "leap", "rise", "top", "fall", "land" } },
  atlas.clip { "idle", frames = { "stand", "sit" }, durations = { 600, 150 } },
  atlas.clip { "hop", frames = "*", from = 3, fps = 12, loop = false },
  atlas.align "world",

  atlas.trim {},
  atlas.pack {},
  atlas.encode { format = "png" },
}
