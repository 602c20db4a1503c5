local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local knight = figures.knight

-- The map that init's script makes of these files.
local function start(files, input)
  local box = support.sandbox()
  for name, image in pairs(files) do
    box:write(name, image)
  end
  for _, words in ipairs { { "init", input, "t.lua" }, { "t.lua" } } do
    local result = box:run(table.unpack(words))
    assert.equal(0, result.status, result.err)
  end
  return box:json "out/t.json"
end

local function on_magenta(image)
  return atlas.image(image.width, image.height):fill(250, 4, 248, 255):composite(image:blur(1), 0, 0)
end

local function props()
  local image = atlas.image(260, 90):circle(35, 45, 24, "#3a3"):fill(150, 90, 20, 255, 85, 20, 22, 60)
  return on_magenta(image:fill(40, 90, 200, 255, 130, 50, 56, 24):circle(225, 40, 18, "#ec3"))
end

describe("atlasrun init on sheets", function()
  it("makes single sprites of props, also in a folder of sheets", function()
    local map = start({ ["t.png"] = props() }, "t.png")
    assert.same({ 4, {} }, { #map.frames, map.clips })
    map = start({ ["t/farm.png"] = props(), ["t/town.png"] = props() }, "t")
    assert.same({ 8, {} }, { #map.frames, map.clips })
  end)

  it("makes a clip of poses between dividers, whose body stands still as the sword swings", function()
    local image = figures.sheet(
      401,
      130,
      { { knight(5), 12, 14 }, { knight(40), 108, 9 }, { knight(20), 220, 20 }, { knight(35), 311, 12 } }
    )
    for _, x in ipairs { 99, 201, 298 } do
      image:fill(10, 10, 10, 255, x, 0, 3, 130)
    end
    local map = start({ ["t.png"] = on_magenta(image) }, "t.png")
    assert.same({ 0, 1, 2, 3 }, map.clips.t.frames)
    local first = map.frames[1]
    for _, frame in ipairs(map.frames) do
      assert.same(
        { first.size, first.pivot, first.box[1], first.box[2] },
        { frame.size, frame.pivot, frame.box[1], frame.box[2] }
      )
    end
  end)

  it("makes a clip of each row that does not run on, and keeps the places in an exact grid", function()
    local parts = {}
    for index = 0, 5 do
      local pose = knight(10 + 2 * (index % 3))
      parts[index + 1] = { index < 3 and pose or pose:turned(2), index % 3 * 80 + 12, index // 3 * 120 + 10 }
    end
    local map = start({ ["t.png"] = figures.sheet(240, 240, parts) }, "t.png")
    assert.same(
      { { 0, 1, 2 }, { 3, 4, 5 }, { 80, 120 } },
      { map.clips.row1.frames, map.clips.row2.frames, map.frames[1].size }
    )
  end)

  it("writes a script that runs for a real sheet in a frame", function()
    local file = support.shared "data/stills/framed-sheet/04-directional-contact.png"
      or pending "the framed sheet is not in ../shared"
    assert.same({ 0, 1, 2, 3 }, start({ ["t.png"] = atlas.load_image(file) }, "t.png").clips.t.frames)
  end)

  it("makes a steady clip of cropped frames that count by letters", function()
    local map =
      start({ ["t/runa0.png"] = knight(5), ["t/runb0.png"] = knight(30), ["t/runc0.png"] = knight(15) }, "t")
    assert.same({ 0, 1, 2 }, map.clips.run.frames)
    assert.same(map.frames[1].pivot, map.frames[2].pivot)
  end)
end)
