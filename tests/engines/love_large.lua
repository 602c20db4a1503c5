-- An atlas with more values than one function of LuaJIT holds: in all its frames, and in one frame's meta.
local atlas = require "atlasrun"

local art = atlas.stage {
  name = "art",
  phase = "source",
  run = function(job)
    local image = atlas.image(256, 256):map(function(_, _, _, _, x, y)
      return x, y, (x * y) % 251, 255
    end)
    for index = 1, 300 do
      job:add_frame {
        name = "take/" .. index,
        image = image:copy():fill(index % 256, index // 256, 0, 255, 0, 0, 1, 1),
      }
    end
    local rows = {}
    for index = 1, 70000 do
      rows[index] = { index }
    end
    job.frames[1].meta = { rows = rows }
  end,
}

atlas.pipeline "large" {
  art {},
  atlas.dice { cell = 16 },
  atlas.dedupe {},
  atlas.pack {},
  atlas.encode { format = "png" },
  atlas.export "love",
}
