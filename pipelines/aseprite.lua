-- An Aseprite file becomes an atlas. Its tags are the clips, and its slices are the pivot and the hit boxes.
local atlas = require "atlasrun"

atlas.pipeline "robot" {
  out = "../out",

  atlas.aseprite { "../examples/aseprite/robot.aseprite" }, -- hide = "shadow" leaves out that layer
  atlas.trim {},
  atlas.dedupe {},
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { format = "png" },
  atlas.verify {},
  atlas.export { "preview" },
}
