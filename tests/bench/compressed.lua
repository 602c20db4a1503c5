-- The first five seconds of a take, held, to an atlas in GPU formats. The frames from before `hold` are saved too.
local atlas = require "atlasrun"

atlas.pipeline "atlas" {
  atlas.video { arg[1], to = 5 },
  atlas.alpha_floor {},
  atlas.save_frames { effort = 0 },
  atlas.hold {},
  atlas.trim {},
  atlas.dice { draws = 32 },
  atlas.dedupe {},
  atlas.pack { max_size = 4096 },
  atlas.bleed {},
  atlas.encode { gpu = "astc" },
  atlas.verify { tolerance = 4 },
}
