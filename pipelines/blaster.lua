-- Frames that were cropped to their ink go back on one anchor. Compare out/before with out/onionskin.
local atlas = require "atlasrun"

atlas.pipeline "blaster" {
  out = "../out",

  atlas.images { "../examples/blaster", fps = 10 },
  atlas.onionskin { folder = "before", zoom = 2 },
  atlas.align { place = "screen" },
  atlas.pin { overlay = "flash/*", body = "gun/*" },
  atlas.onionskin { steady = true, zoom = 2 },

  atlas.trim {},
  atlas.pack {},
  atlas.encode { format = "png" },
}
