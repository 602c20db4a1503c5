-- The atlases of a small game, for tests/browser/sheets.test.mjs: `hero` and `foe` have the same names, and no pivots.
local atlas = require "atlasrun"

-- Its colour tells the place that each pixel of a stretched copy came from.
local function panel(_, _, _, _, x, y)
  return 10 * x + 5, 10 * y + 5, 200, 255
end

-- Pale, translucent and off the middle of its cell, so that a dark rim or a slip shows.
local function ghost(_, _, _, _, x, y)
  local reach = ((x - 15) / 13) ^ 2 + ((y - 22) / 9) ^ 2
  if reach < 1 then
    return 255, 140 + 3 * x, 250, 200 * (1 - reach) ^ 2
  end
end

local art = atlas.stage {
  name = "art",
  phase = "source",
  run = function(job)
    local red = job.name == "hero" and 220 or 20
    for index = 1, 3 do
      local image = atlas.image(40, 40):fill(red, 60 * index, 0, 255, 4, 6, 30, 30)
      local frame = job:add_frame { name = "walk/" .. index, image = image, clip = "walk", duration = 130 }
      frame.boxes, frame.points, frame.meta =
        { hurt = { 4, 6, 30, 30 } }, { hand = { 30, 10 } }, { damage = 3 }
      job:add_frame { name = "flash/" .. index, image = image, clip = "flash", duration = 0 }
    end
    job:add_frame({ name = "panel", image = atlas.image(24, 24):map(panel) }).slice = { 4, 6, 8, 10 }
    job:add_frame { name = "ghost", image = atlas.image(40, 36):map(ghost) }
  end,
}

for _, name in ipairs { "hero", "foe" } do
  atlas.pipeline(name) {
    resolutions = { 1, 0.5 },
    art {},
    atlas.clip { "walk", events = { [2] = "step" } },
    name == "hero" and atlas.save_frames { "source", only = "ghost" },
    atlas.trim {},
    atlas.dedupe {},
    atlas.pack { max_size = 48 },
    atlas.bleed {},
    atlas.encode {},
    atlas.export { "pixi", "phaser", "css" },
  }
end
