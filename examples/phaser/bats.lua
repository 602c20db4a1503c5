-- The bat as a diced atlas with the Phaser player, for index.html. It has an event, and a point at its feet.
local atlas = require "atlasrun"

local feet = atlas.stage {
  name = "feet",
  frame = function(frame)
    local _, y, _, height = frame.image:ink_box()
    frame.points = { feet = { frame.image.width / 2, y + height } }
  end,
}

atlas.pipeline "bats" {
  out = "../../out",

  atlas.video { "../bat/wingbeat.mp4", clip = "flap" },
  atlas.key { color = "magenta" },
  atlas.despill {},
  atlas.scale { height = 180 },
  atlas.alpha_floor { max = 3 },
  feet {},
  atlas.clip { "flap", events = { [12] = "beat" } },

  atlas.trim {},
  atlas.dice { draws = 6 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed {},

  atlas.encode { format = "webp" },
  atlas.verify {},
  atlas.export { "mesh" },
}
