local ase = require "support.aseprite"
local atlas = require "atlasrun"
local reading = require "stages.aseprite.reading"
local support = require "support"

local function one(...)
  return ase.file(2, 2, { { ... } })
end

local function many(count, first, make)
  local list = { first }
  for index = #list + 1, count do
    list[index] = make(index)
  end
  return list
end

describe("aseprite refuses, with the file's name and a remedy,", function()
  local layer, dot = ase.layer "ink", ase.packed_cel(0, 1, 1, reading.RED)
  local function empty()
    return {}
  end
  local slices = many(20, layer, function(index)
    return ase.slice("s" .. index, { { box = { 0, 0, 1, 1 } } })
  end)
  local nested = many(66, nil, function(index)
    return ase.layer("g", { kind = 1, level = index - 1 })
  end)
  for _, case in ipairs {
    { "the file is empty", "" },
    { "atlas.images reads", atlas.image(1, 1):encode() },
    { "Adobe swatch", "ASEF\0\1\0\0" },
    { "git lfs pull", "version https://git-lfs.github.com/spec/v1\n" },
    { "24 bits a pixel", ase.file(1, 1, { {} }, { depth = 24 }) },
    { "0 frames", ase.file(1, 1, {}) },
    { "is too short", one(ase.chunk(0x2004, "I2", 1)) },
    { "unknown blend mode 19", one(ase.layer("a", { blend = 19 })) },
    { "unknown type 3", one(ase.layer("a", { kind = 3 })) },
    { "a group that is not there", one(layer, ase.layer("b", { level = 1 })) },
    { "no layer of its kind", one(dot) },
    { "two cels on one layer", one(layer, dot, dot) },
    { "linked to frame 1", one(layer, ase.link(0, 0)) },
    { "frame 1: layer 'ink': its pixels cannot be", one(layer, ase.packed_cel(0, 2, 1, reading.RED)) },
    { "too few bytes", one(layer, ase.packed_cel(0, 16000, 16000, "")) },
    { "its tileset is missing", one(ase.layer("map", { tileset = 1 })) },
    { "in another file", one(ase.tileset(0, 2, 8, 8), ase.layer("map", { tileset = 0 })) },
    { "not UTF-8", one(layer, ase.tags { { "\xff", 0, 0 } }) },
    { "32768", ase.file(65535, 1, { {} }) },
    { "a cel of 65535x65535", one(layer, ase.packed_cel(0, 65535, 65535, "")) },
    { "a tileset is over the limit", one(ase.tileset(0, 1 << 31, 8, 8, "")) },
    { "nested over the limit of 64", ase.file(1, 1, { nested }) },
    { "million pixels", ase.file(16384, 16384, many(200, nil, empty)) },
    { "slice 1 reaches over", one(ase.slice("far", { { box = { 1 << 30, 0, 1, 1 } } })) },
    { "slices times its frames", ase.file(1, 1, many(60000, slices, empty)) },
    {
      "lower their repeats",
      ase.file(1, 1, many(20, { ase.tags { { "t", 0, 19, repeats = 65535 } } }, empty)),
    },
  } do
    it(case[1], function()
      support.contains(reading.error(case[2]), "hero.aseprite: ", case[1], "; ")
    end)
  end

  it("a file that is cut short anywhere", function()
    local whole = ase.everything(8)
    assert.equal(2, #reading.job(whole).frames)
    for length = 6, #whole - 1, 23 do
      support.contains(reading.error(whole:sub(1, length)), "hero.aseprite: ", "damaged")
    end
  end)

  it("a folder without such files, and two files with one stem", function()
    local box = support.sandbox()
    box:write("art/a.png", atlas.image(1, 1))
    local function problem()
      return support.error_of(support.job, nil, { atlas.aseprite { box:path "art" } })
    end
    support.contains(problem(), "found no .aseprite or .ase file")
    box:write("art/a.ase", one())
    box:write("art/a.aseprite", one())
    support.contains(problem(), "a.ase and", "rename or remove one")
  end)
end)

describe("aseprite warns", function()
  it("of pixels that are not square", function()
    local job = reading.job(ase.file(1, 1, { { ase.layer "a" } }, { pixel = { 2, 1 } }))
    support.contains(support.warnings(job)[1], "shape 2:1")
  end)
end)
