local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"

local function png_pages(frames, options, last)
  return support.job(frames, { atlas.pack(options), atlas.bleed {}, atlas.encode { format = "png" }, last })
end

local function has_palette(page)
  return page.bytes:byte(26) == 3
end

local function few(seed, family)
  return packing.tile(48, 48, seed, 200, family)
end

describe("pack's palettes", function()
  it("keep one rich frame from forcing the others to 32 bits", function()
    local frames = { few(1), packing.tile(24, 24), few(2) }
    local job, plain = png_pages(frames, { palettes = true }), png_pages(frames, {})
    assert.equal("1 2 1", packing.pages_of(job))
    assert.same({ true, false }, { has_palette(job.pages[1]), has_palette(job.pages[2]) })
    assert.is_true(job.stats.file_bytes < 0.8 * plain.stats.file_bytes)
  end)

  it("bring together the frames that share colours", function()
    local job = png_pages({ few(1, 1), few(2, 2), few(3, 1), few(4, 2) }, { palettes = true })
    assert.equal("1 2 1 2", packing.pages_of(job))
    assert.is_true(has_palette(job.pages[1]) and has_palette(job.pages[2]))
  end)

  it("count the clear of the borders among the 256", function()
    local function pages_with(colors)
      return packing.pages_of(
        png_pages({ few(1, 1), packing.tile(48, 48, 2, colors, 2) }, { palettes = true })
      )
    end
    assert.same({ "1 1", "1 2" }, { pages_with(55), pages_with(56) })
  end)

  it("leave a frame among the rest if a page of its own would cost more", function()
    local frames = { packing.tile(3, 3, 1, 4), packing.tile(24, 24) }
    assert.equal("1 1", packing.pages_of(png_pages(frames, { palettes = true })))
  end)

  it("stay within the groups", function()
    local frames = {
      { name = "a/1", image = few(1) },
      { name = "b/1", image = few(2) },
      { name = "a/2", image = packing.tile(24, 24) },
    }
    assert.equal("1 2 3", packing.pages_of(png_pages(frames, { palettes = true, group = "folder" })))
  end)

  it("report the download unasked", function()
    support.contains(
      support.notes(png_pages({ few(1), few(2) }, { palettes = true }))[1],
      "in 1 file",
      "as 2 files"
    )
    assert.same({}, support.notes(png_pages({ few(1), few(2) }, {})))
  end)

  it("are refused with what would undo them", function()
    local pack = atlas.pack { palettes = true }
    support.contains(
      support.error_of(support.job, {}, { pack, atlas.bleed { color = true } }),
      "color = true"
    )
    local lossy = { pack, atlas.encode { quality = 80 }, atlas.verify { tolerance = 9 } }
    support.contains(support.error_of(support.job, {}, lossy), "lossy pages have no palette")
  end)
end)

describe("weigh", function()
  it("warns, with both totals, if packing made the download larger", function()
    local frames = { few(1, 1), few(2, 2) }
    local job, grouped = png_pages(frames, {}, atlas.weigh {}), atlas.text.grouped
    local separate = #frames[1]:encode "png" + #frames[2]:encode "png"
    support.contains(
      support.warnings(job)[1],
      "larger",
      grouped(job.stats.file_bytes),
      grouped(separate),
      "palettes"
    )
  end)

  it("names only the remedies that are left", function()
    local warning =
      support.warnings(png_pages({ few(1, 1), few(2, 2) }, { group = "clip" }, atlas.weigh {}))[1]
    support.contains(warning, "; try pack { palettes = true }, or border = 0")
  end)

  it("runs unasked after quantize, whose palettes one page may undo", function()
    local frames = { packing.tile(48, 48, 1), packing.tile(48, 48, 2) }
    local job = support.job(frames, { atlas.quantize {}, atlas.pack {}, atlas.encode { format = "png" } })
    assert.is_false(has_palette(job.pages[1]))
    support.contains(support.warnings(job)[1], "larger", "palettes = true")
  end)

  it("only reports if it did not", function()
    local job = png_pages({ few(1), few(2) }, {}, atlas.weigh {})
    assert.same({}, support.warnings(job))
    support.contains(support.notes(job)[1], "download")
  end)

  it("copes with a job without ink", function()
    assert.same({}, support.warnings(png_pages({ atlas.image(2, 2) }, {}, atlas.weigh {})))
  end)

  it("needs encode before it", function()
    support.contains(
      support.error_of(support.job, nil, { atlas.images "x", atlas.pack {}, atlas.weigh {} }),
      "atlas.encode"
    )
  end)
end)

describe("jpeg", function()
  local function sky(seed)
    return support.image(40, 24, function(x, y)
      return 4 * x, 8 * y, seed, 255
    end)
  end

  local function frames()
    return {
      { name = "sky", image = sky(9) },
      { name = "hero", image = support.sprite(12, 12) },
      { name = "sky again", image = sky(9) },
    }
  end

  local function run(options, tolerance)
    -- stylua: ignore
    return support.job(frames(), {
      atlas.jpeg(options), atlas.trim {}, atlas.dice { cell = 8 }, atlas.dedupe {}, atlas.pack {}, atlas.bleed {},
      atlas.encode { format = "png" }, atlas.verify { tolerance = tolerance },
    })
  end

  it("keeps each opaque frame as a file of its own in the same map", function()
    local job = run({}, 4)
    local pages = support.map(job).pages
    assert.same(
      { "spec-1.jpg", "spec-2.png", "spec-3.jpg" },
      { pages[1].image, pages[2].image, pages[3].image }
    )
    assert.same({ 40, 24, 0 }, { pages[1].width, pages[1].height, pages[1].border })
    assert.equal(sky(9):encode("jpeg", 85), job.pages[1].bytes)
  end)

  it("takes only the frames that it is given, which must be opaque", function()
    assert.equal("1 2 2", packing.pages_of(run({ only = "sky" }, 4)))
    support.contains(support.error_of(run, { only = "hero" }, 4), "hero is not opaque")
  end)

  it("names a frame that a later step has made see-through", function()
    local pad = atlas.stage {
      name = "pad",
      frame = function(frame)
        frame:pad(1)
      end,
    }
    local steps = { atlas.jpeg {}, pad {}, atlas.pack {}, atlas.encode {}, atlas.verify { tolerance = 4 } }
    support.contains(
      support.error_of(support.job, frames(), steps),
      "sky is to be a JPEG",
      "atlas.jpeg after"
    )
  end)

  it("adds nothing to a player's scratch frames", function()
    assert.is_true(run({}, 4).stats.scratch_px <= 14 * 14)
  end)

  it("is held to verify's tolerance, which the script must state", function()
    support.contains(support.error_of(run, { quality = 1 }, 4), "sky", "tolerance")
    support.contains(support.error_of(run, {}, nil), "JPEG is lossy", "tolerance")
  end)
end)

describe("pipelines/download.lua", function()
  it("gives each sprite small pages of its own, in its own format", function()
    local box = support.sandbox()
    local result =
      box:run("--out", "out", "--set", "video.count=4", support.root .. "/pipelines/download.lua")
    assert.equal(0, result.status, result.err)
    local map, kinds, owners = box:json "out/download.json", {}, {}
    for _, frame in ipairs(map.frames) do
      local sprite, page = frame.name:match "^%a+", map.pages[map.pieces[frame.draws[1][1] + 1][1] + 1]
      assert.is_true(math.max(page.width, page.height) <= 512)
      assert.equal(owners[page] or sprite, sprite)
      local palette = has_palette { bytes = box:read("out/" .. page.image) }
      owners[page], kinds[sprite] = sprite, page.image:match "jpg$" or palette and "palette" or "full"
    end
    local wanted =
      { bat = "full", coin = "palette", flame = "palette", gem = "palette", slime = "palette", dusk = "jpg" }
    assert.same(wanted, kinds)
  end)
end)
