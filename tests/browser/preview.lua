-- Atlases for the preview's tests. The argument chooses one.
local atlas = require "atlasrun"

local LONG = "characters/forest/the_very_long_name_of_a_sprite_that_fills_any_label_there_is_room_for_"

-- A ball circles over a block on white. The block's eye has the backdrop's colour, at (58, 94) to (62, 98).
local function take(name, count, period)
  return atlas.stage {
    name = "take",
    source = function(job)
      for at = 0, count - 1 do
        local image, angle = atlas.image(160, 128), 2 * math.pi * at / period
        image:fill(255, 255, 255, 255)
        image:fill(200, 60, 40, 255, 24, 72, 112, 48)
        image:fill(255, 255, 255, 255, 58, 94, 4, 4)
        image:circle(80 + 24 * math.cos(angle), 38 + 24 * math.sin(angle), 10, { color = "#3040e0" })
        job:add_frame { name = ("%s/%d"):format(name, at + 1), image = image, clip = name, duration = 40 }
      end
    end,
  } {}
end

local equip = atlas.stage {
  name = "equip",
  frame = function(frame)
    frame:crop(8, 0, 64, 64)
    frame.boxes, frame.points = { ["<b>hurt"] = { 8, 30, 48, 30 } }, { hat = { 32, 8 } }
    frame.slice = frame.clip == "cut" and { 4, 4, 4, 4 } or nil
  end,
}

local many = atlas.stage {
  name = "many",
  source = function(job)
    for at = 1, 5000 do
      local image = atlas.image(12, 12)
      image:fill(at % 256, at // 256 * 12, 200, 255)
      local clip = at <= 3000 and "long" or at <= 4000 and ("clip%d"):format((at - 1) // 2) or nil
      job:add_frame { name = ("sprite%04d"):format(at), image = image, clip = clip }
    end
    for index, name in ipairs { "left", "right" } do
      job:add_frame {
        name = LONG .. name,
        image = atlas.image(90 * index, 40):rectangle(0, 0, 80, 40, { color = "red" }),
      }
    end
  end,
}

local STEPS = {
  take = function()
    return {
      take("round", 16, 16),
      take("cut", 12, 16),
      atlas.key {},
      atlas.scale { factor = 0.5 },
      equip {},
      atlas.clip { "round", events = { [3] = "<i>step" } },
      atlas.trim {},
      atlas.dice { cell = 16 },
      atlas.dedupe {},
    }
  end,
  many = many,
}

atlas.pipeline(arg[1]) {
  budget = arg[1] == "take" and "2MB" or nil,
  STEPS[arg[1]] {},
  atlas.pack {},
  atlas.bleed {},
  atlas.encode { format = "png", gpu = arg[2] },
  atlas.verify { tolerance = arg[2] and 30 },
  atlas.export "preview",
}
