-- The atlas that the engine tests draw: `atlasrun fixture.lua -- SETTINGS`, which fixture.mjs describes.
-- Beside it goes expected.json, the frames and clips as they were before any layout.
local atlas = require "atlasrun"
local json = require "atlasrun.util.json"

local settings = assert(json.decode(arg[1]))

local state = 7
local function random(low, high)
  state = state * 6364136223846793005 + 1442695040888963407
  return low + (state >> 33) % (high - low + 1)
end

local function picture(width, height, pixel)
  return atlas.image(width, height):map(function(_, _, _, _, x, y)
    return pixel(x, y)
  end)
end

-- Noise shows any slip of a pixel. The ring has a hole and a soft rim, and the slab hard, straight edges.
local function figure(width, height)
  local across, down = random(5, width // 2 - 2), random(5, height // 2 - 2)
  local middle_x, middle_y = random(across + 1, width - across - 1), random(down + 1, height - down - 1)
  return picture(width, height, function(x, y)
    local reach = ((x - middle_x) / across) ^ 2 + ((y - middle_y) / down) ^ 2
    local slab = x >= middle_x and x < middle_x + across and y >= middle_y - down and y < middle_y - 1
    if slab or reach < 1 and reach > 0.1 then
      if settings.gpu then -- no GPU format can hold noise
        local light = 0.8 + 0.2 * ((x // 3 + y // 3) % 2)
        return light * (250 - 3 * x),
          light * (60 + 4 * y),
          light * 200,
          slab and 255 or math.min(255, 700 * (1 - reach))
      end
      return random(0, 255), random(0, 255), random(0, 255), (slab or reach < 0.7) and 255 or random(1, 254)
    end
  end)
end

local function solid(x, y)
  return 40 + 4 * x, 200 - 3 * y, 90 + x + y, 255
end

local function add_clips(job)
  for index, duration in ipairs { 50, 100, 50, 150, 200, 50 } do
    local image = (index == 1 or index == 4) and atlas.image(40, 44) or figure(40, 44)
    job:add_frame {
      name = "walk/" .. index,
      image = image,
      clip = "walk",
      duration = duration,
      pivot = { 12, 40 },
    }
  end
  for index = 1, 4 do
    local image = index == 4 and job.frames[#job.frames].image:turned(1) or figure(47, 23)
    job:add_frame { name = "die/" .. index, image = image, clip = "die", duration = 125, loop = false }
  end
end

local frames = atlas.stage {
  name = "frames",
  phase = "source",
  run = function(job)
    if settings.empty then
      job:add_frame { name = "walk/1", image = atlas.image(9, 7), clip = "walk", duration = 50 }
      return
    end
    add_clips(job)
    for _, name in ipairs(settings.names) do
      job:add_frame { name = name, image = figure(random(20, 48), random(20, 48)) }
      job.clips[name == "__proto__" and settings.formats[1] ~= "phaser" and name or name .. "!"] =
        { frames = { #job.frames, 2 }, durations = { 40, 60 } }
    end
    job:add_frame { name = "tile", image = picture(16, 30, solid), pivot = { -3, 2.25 } }
    job:add_frame { name = "twin", image = job.frames[2].image }
    if settings.special then
      job:add_frame {
        name = "photo",
        image = picture(32, 24, solid),
        alone = true,
        format = "jpeg",
        quality = 95,
      }
      local data = picture(13, 11, function(x)
        return random(1, 255), random(0, 255), random(0, 255), x < 4 and x or random(0, 255)
      end)
      job:add_frame { name = "data", image = data, data = true, alone = true }
    end
  end,
}

local expect = atlas.stage {
  name = "expect",
  run = function(job)
    local listed = {}
    for index, frame in ipairs(job.frames) do
      local image = frame.image
      local pixels = { image:bytes():byte(1, -1) }
      listed[index] = {
        name = frame.name,
        width = image.width,
        height = image.height,
        pivot = frame.pivot,
        pixels = pixels,
        lossy = frame.quality ~= nil,
      }
    end
    local clips, number = {}, {}
    for index, frame in ipairs(job.frames) do
      number[frame] = index
    end
    for index, name in ipairs(job:clip_names()) do
      local clip, numbers = assert(job:clip(name)), {}
      for at, frame in ipairs(clip.frames) do
        numbers[at] = number[frame]
      end
      clips[index] = { name = name, frames = numbers, durations = clip.durations, loop = clip.loop }
    end
    job:add_file("expected.json", json.encode { frames = listed, clips = clips })
  end,
}

-- Uses all eight turns, and spreads each frame over two pages: more than the real packer ever asks of a player.
local scatter = atlas.stage {
  name = "scatter",
  provides = "pack",
  run = function(job)
    local pages = { job:add_page(400, 400), job:add_page(400, 400) }
    for index, piece in ipairs(job.pieces) do
      local slot = index // 2
      job:place(piece, pages[index % 2 + 1], slot % 25 * 16 + 2, slot // 25 * 16 + 2, slot % 8)
    end
  end,
}

-- Without it, `pack` would add the real one.
local no_bleed = atlas.stage { name = "no_bleed", provides = "bleed", run = function() end }

atlas.pipeline(settings.name) {
  border = settings.border,
  frames {},
  expect {},
  atlas.trim {},
  settings.dice and atlas.dice(settings.dice) or {},
  atlas.dedupe { flips = settings.dice ~= nil },
  settings.scatter and scatter {} or atlas.pack(settings.pack or {}),
  settings.bleed ~= false and atlas.bleed(settings.bleed or {}) or no_bleed {},
  atlas.encode { format = settings.format, gpu = settings.gpu or nil, block = settings.block or nil },
  atlas.verify { tolerance = settings.gpu and 30 or settings.special and 4 or nil },
  atlas.export(settings.formats),
}
