local atlas = require "atlasrun"

atlas.pipeline "circles" {
  atlas.circles { size = 2048, min_radius = 4, max_radius = 48, seed = 1 },
  atlas.pack {},
  atlas.encode { format = "png" },
}
