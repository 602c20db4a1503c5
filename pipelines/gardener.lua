-- A take on grey, between black bars, becomes one closed loop whose still parts are stored once.
local atlas = require "atlasrun"

atlas.pipeline "gardener" {
  out = "../out",
  budget = "2MB",

  atlas.video { "../examples/gardener/wave.mp4", cycle = true },
  atlas.key {},
  atlas.despill {},
  atlas.scale { height = 256, of = "ink" },
  atlas.clip { "wave", morph = 6 },
  atlas.alpha_floor {},
  atlas.pivot "feet",
  atlas.hold {},

  atlas.trim {},
  atlas.dice { draws = 16 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed {},

  atlas.encode { format = "webp" },
  atlas.verify {},
  atlas.export { "preview", "canvas" },
}
