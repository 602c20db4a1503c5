-- Footage through the keyer, untuned. The second argument says how far: `frames`, `trim` or `atlas`.
local atlas = require "atlasrun"

local endings = {
  frames = { atlas.save_frames { "frames" } },
  trim = { atlas.scale { height = 360 }, atlas.trim {} },
  atlas = { atlas.scale { height = 180 }, atlas.trim {}, atlas.pack {}, atlas.encode {} },
}

atlas.pipeline "film" { atlas.video { arg[1] }, atlas.key {}, atlas.despill {}, endings[arg[2]] }
