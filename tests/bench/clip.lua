-- A folder of frames to a verified atlas. `unfloored`, `undiced` and `unbled` as arguments leave a step out.
local atlas = require "atlasrun"

local flags = {}
for index = 2, #arg do
  flags[arg[index]] = true
end

atlas.pipeline "atlas" {
  atlas.images { arg[1] },
  not flags.unfloored and atlas.alpha_floor { max = 3 },
  atlas.trim {},
  not flags.undiced and atlas.dice {},
  atlas.dedupe {},
  atlas.pack {},
  flags.unbled and atlas.stage { name = "no_bleed", provides = "bleed", run = function() end } {}
    or atlas.bleed {},
  atlas.encode {},
  atlas.verify {},
}
