-- Hit boxes, an event and a nine-slice, at two resolutions. The map has them all; see docs/game-data.md.
local atlas = require "atlasrun"

local hurt_box = atlas.stage {
  name = "hurt_box",
  frame = function(frame)
    local x, y, width, height = frame.image:ink_box()
    frame.boxes = { hurt = { x, y, width, height } }
    frame.points = { hat = { x + width / 2, y } }
  end,
}

local panel = atlas.stage {
  name = "panel",
  source = function(job)
    local image = atlas.image(48, 48):rectangle(0, 0, 48, 48, { color = "#f4d58d", radius = 12 })
    image:rectangle(4, 4, 40, 40, { color = "#22304a", radius = 8 })
    job:add_frame {
      name = "panel",
      image = image,
      slice = { 14, 14, 14, 14 },
      boxes = { content = { 8, 8, 32, 32 } },
    }
  end,
}

atlas.pipeline "game_data" {
  out = "../out",
  resolutions = { 1, 2 },
  budget = "1MB",

  atlas.images { "../examples/sprites/slime", clip = "hop", fps = 12, prefix = "hop/" },
  hurt_box {},
  atlas.clip { "hop", events = { [9] = "land" } },
  panel {},

  atlas.trim {},
  atlas.pack {},
  atlas.bleed {},

  atlas.encode { format = "png" },
  atlas.verify {},
  atlas.export { "preview", "pixi" },
}
