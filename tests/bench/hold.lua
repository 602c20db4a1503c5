-- So many seconds of a video to an atlas. Further arguments: `keyed` keys it and scales it to 360, `unheld` leaves
-- `hold` out, and `saved` saves the frames before and after it.
local atlas = require "atlasrun"

local flags = {}
for index = 3, #arg do
  flags[arg[index]] = true
end

atlas.pipeline "hold" {
  atlas.video { arg[1], clip = "take", to = tonumber(arg[2]) },
  flags.keyed and atlas.key {} or false,
  flags.keyed and atlas.scale { height = 360 } or false,
  atlas.alpha_floor {},
  flags.saved and atlas.save_frames { "before", effort = 0 } or false,
  not flags.unheld and atlas.hold {},
  flags.saved and atlas.save_frames { "after", effort = 0 } or false,
  atlas.trim {},
  atlas.dice { draws = 32 },
  atlas.dedupe {},
  atlas.pack { max_size = 4096 },
  atlas.bleed {},
  atlas.encode { format = "png", effort = 0 },
  atlas.verify {},
}
