-- So many seconds of keyed footage to an atlas, as somebody has it who is still editing the script.
local atlas = require "atlasrun"

atlas.pipeline "edited" {
  atlas.video { arg[1], to = tonumber(arg[2]) },
  atlas.key {},
  atlas.despill {},
  atlas.scale { height = 360 },
  atlas.alpha_floor {},
  atlas.trim {},
  atlas.dice { draws = 12 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { effort = 0 },
  atlas.verify {},
}
