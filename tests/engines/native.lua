-- The atlases of a small game, for the engines outside the browser: `atlasrun native.lua -- FORMAT [whole]`.
-- `hero` and `foe` have the same names. `hero` is diced unless it must be whole, and no script here says `bleed`.
local atlas = require "atlasrun"

-- White and translucent, with a hard edge, so that a dark rim shows on a white ground.
local function ghost(_, _, _, _, x, y)
  if math.abs(x - 15) + math.abs(y - 22) < 13 then
    return 255, 255, 255, 150
  end
end

-- Even and translucent, with slits: the pieces round them are trimmed, so their corners lie on other pieces' sides.
local function disc(_, _, _, _, x, y)
  if (x - 45) ^ 2 + (y - 45) ^ 2 < 44 ^ 2 and x % 8 >= (y // 8 % 2) * 3 then
    return 255, 255, 255, 100
  end
end

local art = atlas.stage {
  name = "art",
  phase = "source",
  run = function(job)
    for index, duration in ipairs { 100, 50, 250 } do
      local image =
        atlas.image(40, 40):fill(job.name == "hero" and 220 or 20, 60 * index, 0, 255, 4, 6, 30, 30)
      local frame = job:add_frame {
        name = "walk/" .. index,
        image = image,
        clip = "walk",
        duration = duration,
        pivot = { 12, 36 },
      }
      frame.boxes, frame.points =
        { hurt = { 4, 6, 30, 30 }, ['end "??/'] = { 0, 0, 2, 2 } }, { hand = { 30, 10 } }
      frame.meta =
        { damage = 3, ["not a name"] = { 0.5, atlas.json.null, '*/\0"', false }, none = atlas.json.object {} }
    end
    job.clips.once = { frames = { 1, 2, 3 }, durations = { 100, 0, 100 }, loop = false }
    local panel = job:add_frame { name = "panel", image = atlas.image(24, 24):fill(0, 0, 200, 255) }
    panel.slice, panel.boxes = { 4, 6, 8, 10 }, { content = { 2, 4, 16, 12 } }
    job:add_frame { name = "disc", image = atlas.image(90, 90):map(disc) }
    job:add_frame { name = "ghost", image = atlas.image(40, 36):map(ghost) }
  end,
}

for _, name in ipairs { "hero", "foe" } do
  atlas.pipeline(name) {
    resolutions = { 1, 0.5 },
    art {},
    atlas.clip { "walk", events = { [1] = "lift", [3] = { "step", "dust" } } },
    atlas.clip { "once", events = { [2] = "hit", [3] = "done" } },
    atlas.trim {},
    name == "hero" and not arg[2] and atlas.dice { cell = 8 },
    atlas.dedupe {},
    atlas.pack {},
    atlas.encode { format = "png" },
    atlas.export { arg[1] },
  }
end
