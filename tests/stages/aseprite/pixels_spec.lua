local ase = require "support.aseprite"
local atlas = require "atlasrun"
local fs = require "atlasrun.native.fs"
local pictures = require "support.pictures"
local reading = require "stages.aseprite.reading"
local support = require "support"

local pixels, row = reading.pixels, reading.row
local R, G, B, O = reading.RED, reading.GREEN, reading.BLUE, reading.CLEAR

local function cel(layer, bytes, at)
  return ase.image_cel(layer, row(bytes), at)
end

describe("aseprite's pixels", function()
  it("equal every picture that Aseprite exported, byte for byte", function()
    local folder = support.shared "data/formats/aseprite" or pending "the Aseprite files are not in ../shared"
    local job, count = support.job(nil, { atlas.aseprite { folder } }), 0
    for _, file in ipairs(fs.list(folder)) do
      local stem, number = file:match "^(.-)_?(%d?%d?)%.png$"
      if stem then
        local frame = job:frame(("%s/%04d"):format(stem, tonumber(number) or 1))
          or job:frame(file:sub(1, -5) .. "/0001")
        local wanted = atlas.load_image(folder .. "/" .. file)
        wanted = stem == "util_extrude" and wanted:crop(1, 1, 16, 16) or wanted -- it was given a border
        assert.is_true(frame.image:bytes() == wanted:bytes(), file)
        count = count + 1
      end
    end
    assert.equal(40, count)
  end)

  it("come from plain, compressed and linked cels, cut to the canvas", function()
    local file = ase.file(3, 1, {
      { ase.layer "a", cel(0, R .. G .. B, { x = -1 }) },
      { ase.packed_cel(0, 2, 2, R .. R .. B .. G, { x = 2, y = -1 }) },
      { ase.link(0, 0, { x = 1 }) },
      {},
      { ase.link(0, 2, { x = 900 }) },
    })
    for number, wanted in ipairs { G .. B .. O, O .. O .. B, O .. R .. G, O:rep(3), O:rep(3) } do
      assert.equal(wanted, pixels(file, nil, number))
    end
  end)

  it("are read in grey", function()
    local file = ase.file(
      2,
      1,
      { { ase.layer "a", ase.packed_cel(0, 2, 1, "\90\255\7\128") } },
      { depth = 16 }
    )
    assert.equal("\90\90\90\255\7\7\7\128", pixels(file))
  end)

  it("follow the palette of each frame, and its clear index except on a background", function()
    local function indexed(flags)
      return ase.file(2, 1, {
        { ase.palette(0, R .. G), ase.layer("a", { flags = flags }), ase.packed_cel(0, 2, 1, "\0\1") },
        { ase.palette(0, B), ase.link(0, 0) },
      }, { depth = 8, clear = 1 })
    end
    assert.equal(R .. "\0\255\0\0", pixels(indexed(3)))
    assert.equal(B .. "\0\255\0\0", pixels(indexed(3), nil, 2))
    assert.equal(R .. G, pixels(indexed(11)))
  end)

  it("use an old palette only if there is no new one", function()
    local function indexed(first, second)
      return ase.file(
        1,
        1,
        { { first, second, ase.layer "a", ase.packed_cel(0, 1, 1, "\2") } },
        { depth = 8 }
      )
    end
    local old, other = ase.chunk(0x0004, "I2BBc3", 1, 2, 1, "abc"), ase.chunk(0x7777, "c3", "new")
    assert.equal("abc\255", pixels(indexed(other, old)))
    assert.equal(B, pixels(indexed(ase.palette(2, B), old)))
    assert.equal("\255\130\0\255", pixels(indexed(other, ase.chunk(0x0011, "I2BBc3", 1, 2, 1, "\63\32\0"))))
  end)

  it("have the opacity of the cel times that of the layer, if the file has those", function()
    local frames = { { ase.layer("a", { opacity = 128 }), cel(0, R, { opacity = 128 }) } }
    assert.equal("\255\0\0\64", pixels(ase.file(1, 1, frames)))
    assert.equal("\255\0\0\128", pixels(ase.file(1, 1, frames, { flags = 0 })))
  end)

  it("are blended by each mode's formula", function()
    -- The W3C's formulas, and the last three as their names say, for (200, 100, 50) under (60, 120, 240).
    -- stylua: ignore
    local wanted = {
      [0] = { 60, 120, 240 }, { 47, 47, 47 }, { 213, 173, 243 }, { 171, 94, 94 }, { 60, 100, 50 }, { 200, 120, 240 },
      { 255, 189, 255 }, { 21, 0, 37 }, { 94, 94, 231 }, { 177, 96, 105 }, { 140, 20, 190 }, { 166, 126, 196 },
      { 78, 128, 228 }, { 215, 95, 35 }, { 69, 129, 249 }, { 191, 91, 41 }, { 255, 220, 255 }, { 140, 0, 0 }, { 255, 213, 53 },
    }
    for mode = 0, #wanted do
      local chunks = {
        ase.layer "a",
        ase.layer("b", { blend = mode }),
        cel(0, "\200\100\50\255"),
        cel(1, "\60\120\240\255" .. G),
      }
      local drawn = pixels(ase.file(2, 1, { chunks }))
      for channel = 1, 3 do
        assert.near(wanted[mode][channel], drawn:byte(channel), 1, "mode " .. mode)
      end
      assert.equal("\255" .. G, drawn:sub(4))
    end
  end)

  it("follow the z-index, which counts groups and hidden layers, and stays above a background", function()
    local function top(low_z, high_z, flags)
      local chunks = {
        ase.layer("low", { flags = flags }),
        ase.layer("hidden", { flags = 0 }),
        ase.layer("group", { kind = 1 }),
        ase.layer("high", { level = 1 }),
        cel(3, G, { z = high_z }),
        cel(0, R, { z = low_z }),
      }
      return pixels(ase.file(1, 1, { chunks }))
    end
    assert.same(
      { G, G, R, G, R, G },
      { top(0, 0), top(2, 0), top(3, 0), top(0, -2), top(0, -3), top(0, -9, 11) }
    )
  end)

  it("get a group's opacity and mode as a whole, where the file says so", function()
    local function grouped(flags, group)
      local chunks =
        { ase.layer "ground", ase.layer("outer", group), ase.layer("inner", { kind = 1, level = 1 }) }
      for _, chunk in ipairs {
        ase.layer("a", { level = 2 }),
        ase.layer("b", { level = 1 }),
        cel(0, "\100\100\100\255", { x = 2 }),
        cel(3, R .. R, { x = 1 }),
        cel(4, G, { x = 1 }),
      } do
        table.insert(chunks, chunk)
      end
      return pixels(ase.file(3, 1, { chunks }, { flags = flags }))
    end
    assert.equal(O .. G .. R, grouped(1, { kind = 1, opacity = 0 }))
    assert.equal(O .. "\0\255\0\51\131\80\80\255", grouped(3, { kind = 1, opacity = 51 }))
    assert.equal(O .. G .. "\100\0\0\255", grouped(3, { kind = 1, blend = 1 }))
  end)

  it("come from tiles, which may be flipped", function()
    local W = "\255\255\255\255"
    local function tile(number)
      local tileset = ase.tileset(7, 2, 2, 2, W:rep(4) .. R .. G .. B .. W)
      local chunks = {
        tileset,
        ase.layer("map", { tileset = 7 }),
        ase.tiles(0, 2, { 1, 1, 1, number }, { x = -2, y = -2 }),
      }
      return pixels(ase.file(2, 2, { chunks }))
    end
    assert.equal(R .. G .. B .. W, tile(1))
    assert.equal(G .. R .. W .. B, tile(1 | ase.FLIP_X))
    assert.equal(B .. W .. R .. G, tile(1 | ase.FLIP_Y))
    assert.equal(R .. B .. G .. W, tile(1 | ase.TRANSPOSE))
    assert.equal(B .. R .. W .. G, tile(1 | ase.TRANSPOSE | ase.FLIP_X))
    assert.same({ O:rep(4), O:rep(4) }, { tile(0), tile(2) })
  end)

  it("are converted from a colour profile as a PNG's are", function()
    local color, profile, box = "\200\100\50\255", pictures.rgb_profile("p3", 2.2), support.sandbox()
    local function tagged(icc)
      return ase.file(1, 1, { { ase.profile(icc), ase.layer "a", cel(0, color) } })
    end
    box:write("same.png", pictures.png(1, 1, 8, 6, color, pictures.iccp(profile)))
    assert.equal(atlas.load_image(box:path "same.png"):bytes(), pixels(tagged(profile)))
    assert.are_not.equal(color, pixels(tagged(profile)))
    assert.equal(color, pixels(tagged(profile), { color = "stored" }))
    assert.equal(color, pixels(tagged(pictures.rgb_profile("srgb", nil, 1024))))
  end)
end)

describe("aseprite's layers", function()
  local file = ase.file(5, 1, {
    {
      ase.layer "shadow",
      ase.layer("hero", { kind = 1 }),
      ase.layer("body", { level = 1 }),
      ase.layer("hat", { level = 1, flags = 0 }),
      ase.layer("notes", { kind = 1, flags = 0 }),
      ase.layer("text", { level = 1 }),
      ase.layer("photo", { flags = 65 }),
      cel(0, R),
      cel(2, R, { x = 1 }),
      cel(3, R, { x = 2 }),
      cel(5, R, { x = 3 }),
      cel(6, R, { x = 4 }),
    },
  })
  local function drawn(options)
    return (pixels(file, options):gsub("....", { [R] = "#", [O] = "." }))
  end

  it("are the visible ones, without reference layers", function()
    assert.equal("##...", drawn {})
    assert.equal("##...", drawn { layers = "*" })
  end)

  it("are picked by name, path or group, and a hidden one by its full name", function()
    assert.equal(".#...", drawn { layers = "hero" })
    assert.equal(".#...", drawn { layers = "hero/*" })
    assert.equal(".##..", drawn { layers = { "hero", "hat" } })
    assert.equal("#.#..", drawn { layers = "{shadow,hero/hat}" })
    assert.equal("...#.", drawn { layers = "notes" })
    assert.equal("#....", drawn { hide = "hero" })
  end)

  it("refuse a pattern that matches nothing, and warn if nothing is drawn", function()
    support.contains(reading.error(file, { layers = "bodi" }), "hero.aseprite", "matches no layer", "body")
    support.contains(support.warnings(reading.job(file, { layers = "ha?" }))[1], "the frames are empty")
  end)
end)
