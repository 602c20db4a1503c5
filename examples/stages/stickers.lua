-- The three extensions beside this script at work: `atlasrun examples/stages/stickers.lua`.
local atlas = require "atlasrun"
local outline = require "outline"
local recolor = require "recolor"
require "c_header"

atlas.pipeline "stickers" {
  out = "../../out",

  atlas.images { "../sprites/slime", prefix = "green/" },
  atlas.images { "../sprites/slime", prefix = "blue/" },
  recolor { from = "green", to = "#2080ff", range = 70, only = "blue/*" },
  outline { width = 3 },

  atlas.trim {},
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { format = "png" },
  atlas.verify {},
  atlas.export { "c_header" },
}
