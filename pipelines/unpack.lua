-- An atlas that a game already ships, packed again. The report sets the old one beside the new one.
local atlas = require "atlasrun"

atlas.pipeline "unpack" {
  out = "../out",

  atlas.unpack "../examples/atlases/sprites.json",

  atlas.trim {},
  atlas.dice { draws = 12 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { format = "webp" },
  atlas.export { "preview", "canvas" },
}
