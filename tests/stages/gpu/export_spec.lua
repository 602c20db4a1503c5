local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"
local textures = require "support.textures"

local contains = support.contains

describe("export with a GPU format", function()
  local function run(formats, encode, pack, frames)
    textures.need("astc-4x4", pending)
    encode.gpu, encode.format, encode.effort = encode.gpu or "astc", "png", 0
    local steps =
      { atlas.pack(pack or {}), atlas.bleed {}, atlas.encode(encode), atlas.verify { tolerance = 30 } }
    steps[#steps + 1] = atlas.export(formats)
    local job = support.job(frames or textures.discs(2), steps)
    return support.files(job), table.concat(support.warnings(job), "\n")
  end

  it("points each engine to the pages that it can draw, and encodes each copy once", function()
    local files, warnings = run({ "pixi", "godot", "love", "phaser" }, {})
    for _, name in ipairs { "spec.pixi.astc.json", "spec.godot.astc.tres", "spec.love.lua" } do
      contains(files[name], '"spec.straight.astc.ktx')
    end
    contains(files["spec.phaser.astc.json"], '"spec.astc.ktx?v=')
    contains(
      files["spec.phaser4.astc.json"],
      '"spec.flipped.astc.ktx?v=' .. atlas.hash(files["spec.flipped.astc.ktx"])
    )
    contains(files["spec.pixi.json"] .. files["spec.godot.tres"], '"spec.png"')
    assert.is_truthy(files["spec.straight.astc.ktx"] and files["spec.flipped.astc.ktx"])
    assert.equal("", warnings)
  end)

  it("keeps a data page as it is", function()
    local frames = { textures.disc(20, 20, 1), { name = "data", image = packing.tile(8, 8), data = true } }
    local files, warnings = run({ "godot", "phaser" }, {}, {}, frames)
    contains(files["spec.godot.astc.tres"], '"spec-1.straight.astc.ktx"', '"spec-2.png"')
    contains(warnings, "Phaser gets only the ordinary pages, as spec-2.png has no GPU format")
    assert.is_nil(files["spec.phaser.astc.json"])
  end)

  it("warns of what an engine cannot load", function()
    local files, warnings = run({ "pixi", "phaser" }, { block = "6x6" }, { mipmaps = 1 })
    contains(warnings, "misreads astc-6x6", "power_of_two")
    assert.same(
      { "spec.phaser.json", "spec.pixi.d.ts", "spec.pixi.js", "spec.pixi.json" },
      atlas.text.keys(files)
    )
  end)

  it("warns that LÖVE and Phaser have no Basis", function()
    textures.need("basis", pending)
    contains(select(2, run({ "love", "phaser" }, { gpu = "basis" })), "cannot load Basis", 'add "astc"')
  end)
end)
