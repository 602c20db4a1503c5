local art = require "stages.pixel_grid.art"
local atlas = require "atlasrun"
local support = require "support"

local MAGENTA = { 255, 0, 255, 255 }

local function script_for(box, input)
  local made = box:run("init", input, "first.lua")
  assert.equal(0, made.status, made.err)
  return box:read "first.lua"
end

-- Runs init and its script, which must end as for pixel art. Gives the map and the page.
local function start(box, input)
  local script = script_for(box, input)
  support.contains(script, "\n  atlas.pixel_grid {}", 'format = "png"', "-- atlas.dice", "-- atlas.scale")
  local ran = box:run "first.lua"
  assert.equal(0, ran.status, ran.err)
  local name = "out/" .. script:match 'pipeline "(.-)"'
  return box:json(name .. ".json"), box:image(name .. ".png")
end

local function assert_true_size(map, count)
  local _, _, width, height = art.sprite(1):ink_box()
  assert.equal(count, #map.frames)
  for _, frame in ipairs(map.frames) do
    assert.same({ width, height }, { frame.box[3], frame.box[4] })
  end
end

describe("init on imitated pixel art", function()
  it("cuts a sheet whose figures each have their own grid", function()
    local box, sheet = support.sandbox(), atlas.image(440, 380):fill(table.unpack(MAGENTA))
    for index = 0, 3 do
      local figure = art.imitated(art.sprite(index + 1), 6.5, index + 1)
      sheet:composite(
        figure,
        10 + index % 2 * 220 + 3 * (index // 2),
        10 + index // 2 * 190 + 3 * (index % 2)
      )
    end
    box:write("sheet.png", sheet)
    assert_true_size(start(box, "sheet.png"), 4)
  end)

  it("takes a folder of frames, and a video", function()
    local box = support.sandbox()
    for index = 1, 7 do
      local large = art.imitated(art.sprite(index, MAGENTA), 8.3)
      box:write(("walk/%d.png"):format(index), large:crop(0, 0, large.width // 2 * 2, large.height // 2 * 2))
    end
    local map, page = start(box, "walk")
    assert_true_size(map, 7)
    assert.equal(6, art.colors { { image = page } })
    assert.equal(
      0,
      box:shell("rm first.lua && ffmpeg -r 8 -i walk/%d.png -pix_fmt yuv420p -crf 14 run.mp4").status
    )
    assert_true_size(start(box, "run.mp4"), 7)
  end)

  it("only offers the step if a picture in the folder has no grid", function()
    local box = support.sandbox()
    box:write("art/a.png", art.imitated(art.sprite(1), 5))
    box:write("art/b.png", art.imitated(art.sprite(2), 5))
    box:write("art/c.png", support.sprite(90, 70))
    support.contains(script_for(box, "art"), "-- atlas.pixel_grid {}")
  end)

  it("recovers generated art", function()
    local folder = support.shared "data/stills/fake-pixel-art" or pending "the sample art is absent"
    local map, page = start(support.sandbox(), folder .. "/real-base.png")
    assert.same({ 48, 42 }, { map.frames[1].box[3], map.frames[1].box[4] })
    assert.is_true(art.colors { { image = page } } <= 24)
  end)

  it("leaves other art alone", function()
    local stills = support.shared "data/stills" or pending "the sample art is absent"
    for _, name in ipairs {
      "fine-hair",
      "framed-sheet",
      "ripped-weapons",
      "portraits/cry.png",
      "../clips/bird",
    } do
      assert.is_nil(script_for(support.sandbox(), stills .. "/" .. name):find "pixel_grid", name)
    end
  end)
end)
