-- Pages for the web: a small file or two for each sprite, each in the format that suits it.
local atlas = require "atlasrun"

atlas.pipeline "download" {
  out = "../out",

  atlas.video { "../examples/bat/wingbeat.mp4", clip = "bat" }, -- stays in full colour
  atlas.key {},
  atlas.despill {},
  atlas.scale { height = 120 },
  atlas.alpha_floor {},

  atlas.images "../examples/sprites", -- the pixel art has few colours, so it gets palettes unasked
  atlas.quantize { only = "flame/*" },

  atlas.images "../examples/scenery",
  atlas.jpeg { only = "dusk", quality = 85 },

  atlas.trim {},
  atlas.dedupe {},
  atlas.pack { group = "clip", max_size = 512 },
  atlas.bleed {},

  atlas.encode { format = "png" },
  atlas.verify { tolerance = 3 },
  atlas.weigh {},
}
