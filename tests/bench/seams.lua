-- A loop from a take, before and after `morph = 6`. With no `from` and `to`, it is the best one of one to two seconds.
local atlas = require "atlasrun"

local from, to = tonumber(arg[2]), tonumber(arg[3])

atlas.pipeline "seams" {
  atlas.video { arg[1], clip = "loop", from = from, to = to, cycle = not from and { min = 1, max = 2 } },
  atlas.save_frames { "source" },
  atlas.clip { "loop", morph = 6 },
  atlas.save_frames { "closed" },
}
