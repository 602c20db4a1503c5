-- One random, valid pipeline for a seed.
local atlas = require "atlasrun"

local function pick(...)
  return (select(math.random(select("#", ...)), ...))
end

local function maybe(step)
  return math.random(4) > 1 and step
end

local function scribble(width, height)
  local image = atlas.image(width, height)
  for _ = 1, pick(0, 1, 2, 4, 9) do
    local x, y, r, g =
      math.random(width) - 1, math.random(height) - 1, math.random(0, 255), math.random(0, 255)
    local patch =
      atlas.image(math.random(width), math.random(height)):fill(r, g, 40, pick(255, 255, 128, 2, 0))
    if math.random(2) == 1 then
      patch:map(function(_, _, _, a)
        return math.random(0, 255), g, math.random(0, 255), pick(a, a, 0, math.random(0, 255))
      end)
    end
    image:paste(patch, x - patch.width // 2, y - patch.height // 2)
  end
  return image
end

-- New frames, copies, mirror images, and frames that differ from the last in a corner.
local function next_image(last)
  local kind = last and math.random(6) or 1
  if kind <= 3 then
    return scribble(pick(1, 7, 33, math.random(60)), pick(1, 9, 40, math.random(60)))
  end
  return kind == 4 and last:turned(math.random(0, 3))
    or kind == 5 and last:copy()
    or last:copy():paste(scribble(9, 9), 2, 2)
end

local scribbles = atlas.stage {
  name = "scribbles",
  phase = "source",
  run = function(job)
    local last
    for index = 1, math.random(10) do
      local clip = pick("a", "b/c")
      last = next_image(last)
      job:add_frame { name = clip .. "/" .. index, clip = clip, image = last }
    end
  end,
}

-- A dark disc on a noisy magenta, for the keyer's kernels.
local filmed = atlas.stage {
  name = "filmed",
  phase = "source",
  run = function(job)
    for index = 1, 3 do
      local image = atlas.image(61, 47):map(function(_, _, _, _, x, y)
        local cover = math.max(0, math.min(1, 12 - math.sqrt((x - 25 - 2 * index) ^ 2 + (y - 22) ^ 2)))
        local function mix(figure, backdrop)
          return figure * cover + (backdrop + math.random(-2, 2)) * (1 - cover)
        end
        return mix(40, 200), mix(90, 50), mix(30, 190), 255
      end)
      job:add_frame { name = "film/" .. index, clip = "film", image = image }
    end
  end,
}

return function(seed)
  math.randomseed(seed)
  local dice = maybe(
    atlas.dice(
      pick(
        {},
        { draws = pick(1, 1.5, 4, 40) },
        { band = math.random(20), gap = math.random(0, 9) },
        { cell = math.random(4, 24) }
      )
    )
  )
  return {
    border = pick(0, 1, 1, 2, 5),
    seed % 4 == 0 and { filmed {}, atlas.key {}, atlas.despill {} },
    scribbles {},
    math.random(3) == 1
      and atlas.scale { factor = pick(0.4, 0.75, 1.3), filter = pick("cubic", "linear", "area", "nearest") },
    atlas.alpha_floor { max = pick(0, 3, 100) },
    atlas.save_frames("frames" .. seed),
    maybe(atlas.trim {}),
    dice,
    maybe(atlas.dedupe { flips = pick(true, false) }),
    atlas.pack {
      max_size = pick(128, 128, 200, 2048),
      power_of_two = pick(true, false, false),
      rotate = pick(false, true, "cw", "ccw"),
      group = pick(nil, nil, "clip", "folder"),
    },
    maybe(atlas.bleed { edge = pick("clear", "extend"), color = pick(true, false) }),
    atlas.encode { format = pick("webp", "png"), effort = pick(0, 1, 3) },
  }
end
