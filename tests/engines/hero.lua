-- A diced clip with game data, at two resolutions: `atlasrun hero.lua -- NAME CLIP COLOR`. Its frames are 40x60 with
-- the pivot at (10, 50), and frame N has a 20x20 square of COLOR whose corner is at (2N, 10). Each lasts 100 ms.
local atlas = require "atlasrun"

local name, clip, color = table.unpack(arg)

local frames = atlas.stage {
  name = "frames",
  source = function(job)
    for index = 1, 4 do
      local image = atlas.image(40, 60):rectangle(2 * index, 10, 20, 20, { color = color })
      job:add_frame {
        name = ("%s/%04d"):format(clip, index),
        image = image:rectangle(4, 40, 30, 12, { color = "#ffffff80" }),
        clip = clip,
        duration = 100,
        pivot = { 10, 50 },
        boxes = { hurt = { 2 * index, 10, 20, 20 } },
        points = { hand = { 30, 20 + 2 * index } },
        meta = { damage = index },
      }
    end
    local panel = atlas.image(24, 24):rectangle(0, 0, 24, 24, { color = color })
    job:add_frame { name = "panel", image = panel, slice = { 2, 4, 6, 8 } }
  end,
}

atlas.pipeline(name) {
  resolutions = { 1, 0.5 },
  frames {},
  atlas.clip { clip, events = { [1] = "start", [3] = { "step", "dust" }, [4] = "last" } },
  atlas.trim {},
  atlas.dice { cell = 8 },
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { format = "png" },
  atlas.verify {},
  atlas.export { "canvas", "mesh" },
}
