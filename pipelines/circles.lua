-- One texture of packed circles animates thousands of sprites. Open out/circles.html to see six ways.
local atlas = require "atlasrun"
package.path = "../examples/?.lua;" .. package.path
local web_page = require "web_page"

atlas.pipeline "circles" {
  out = "../out",

  atlas.circles { size = 1024, min_radius = 7, max_radius = 64, gap = 2, seed = 7 },
  atlas.pack {},
  atlas.encode { format = "png" },
  atlas.verify {},
  web_page { "../examples/circles/template.html" },
}
