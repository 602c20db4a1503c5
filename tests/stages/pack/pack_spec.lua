local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"

local function packed(frames, options, border)
  return support.job(
    frames,
    { border = border, atlas.pack(options), atlas.encode { format = "png", effort = 0 } }
  )
end

local function laid(frames, options, border)
  return support.job(frames, { border = border, atlas.pack(options) })
end

describe("pack", function()
  it("gives a lone image a page of its size and border", function()
    assert.equal("3x3", packing.sizes(packed({ packing.tile(1, 1) }, {})))
    assert.equal("12x11", packing.sizes(packed({ packing.tile(10, 9) }, {})))
    assert.equal("7x306", packing.sizes(packed({ packing.tile(1, 300) }, {}, 3)))
  end)

  it("makes no page for frames without ink", function()
    assert.equal("", packing.sizes(packed({ atlas.image(5, 5) }, {})))
    local job = packed({ atlas.image(5, 5), packing.tile(4, 4), atlas.image(9, 9) }, {})
    assert.equal("6x6", packing.sizes(job))
    assert.equal("- 1 -", packing.pages_of(job))
  end)

  it("copies the pieces and leaves their borders clear", function()
    local tile = packing.tile(5, 4)
    assert.is_true(laid({ tile }, {}, 2).pages[1].image:equals(tile:padded(2, 2, 2, 2)))
  end)

  it("names the frame, its size, the limit and the remedies when it cannot fit", function()
    local frames = { { name = "%s door", image = packing.tile(170, 256) } }
    local message = support.error_of(laid, frames, { max_size = 256 })
    support.contains(message, "%s door", "172x258", "256", "max_size", "dice", "scale")
    local job =
      support.job(frames, { atlas.dice {}, atlas.pack { max_size = 256 }, atlas.encode { effort = 0 } })
    packing.check(job)
  end)

  it("goes on to further pages, and shrinks the last", function()
    local job = packed(packing.repeated(5, 32, 32), { max_size = 64 }, 0)
    assert.equal(2, #support.map(job).pages)
    assert.equal(5 * 32 * 32, job.stats.atlas_px)
  end)

  it("shares large pieces between two pages where a full one would waste room", function()
    local frames =
      { packing.tile(60, 60), packing.tile(60, 30, 2), packing.tile(35, 95), packing.tile(60, 60, 3) }
    local job = laid(frames, { max_size = 100 }, 0)
    assert.equal(2, #job.pages)
    assert.equal(95 * 95 + 60 * 60, job.stats.atlas_px)
  end)

  it("chooses the squarest of pages that are equally small", function()
    assert.equal("64x64", packing.sizes(laid(packing.repeated(64, 8, 8), {}, 0)))
  end)

  it("keeps frames of one size in their order", function()
    local job, neighbours = laid(packing.repeated(16, 8, 8), {}, 0), 0
    for index = 2, 16 do
      local piece, last = job.pieces[index], job.pieces[index - 1]
      local distance = math.abs(piece.page_x - last.page_x) + math.abs(piece.page_y - last.page_y)
      neighbours = neighbours + (distance == 8 and 1 or 0)
    end
    assert.is_true(neighbours >= 12)
  end)

  it("covers nearly all of one page, or of several", function()
    local blocks = packing.blocks(300, 3, 40, 5)
    assert.is_true(packing.check(laid(blocks, {})) > 0.985)
    local job = laid(blocks, { max_size = 200 })
    assert.is_true(packing.check(job) > 0.98)
    assert.equal(math.ceil(job.stats.atlas_px / 200 ^ 2), #job.pages)
  end)

  it("finds a smaller page with more effort", function()
    local blocks = packing.blocks(60, 10, 90, 2)
    assert.is_true(laid(blocks, { effort = 4 }).stats.atlas_px < laid(blocks, { effort = 0 }).stats.atlas_px)
  end)

  it("turns pieces only when it may, and the way that it is told", function()
    local frames = { packing.tile(40, 4), packing.tile(4, 40, 2) }
    assert.equal(44 * 40, packed(frames, {}, 0).stats.atlas_px)
    for rotate, turn in pairs { [true] = 5, cw = 5, ccw = 6 } do
      local job = packed(frames, { rotate = rotate }, 0)
      assert.equal(8 * 40, job.stats.atlas_px)
      assert.equal(turn, job.pieces[1].turn + job.pieces[2].turn)
    end
  end)

  it("keeps within every limit on random input", function()
    for seed = 1, 40 do
      local random = support.random(seed)
      local border, side = random(0, 3), random(1, 40)
      local options = {
        max_size = random(2 * side + 12, 200),
        rotate = random(0, 1) == 1,
        power_of_two = random(0, 2) == 0,
        split = random(0, 1) == 1,
        effort = 0,
      }
      local job = packed(packing.blocks(random(1, 60), 1, side, seed), options, border)
      packing.check(job)
      for _, page in ipairs(job.pages) do
        local width, height = page.image.width, page.image.height
        assert.is_true(math.max(width, height) <= options.max_size and page.image:ink() > 0)
        assert.is_true(not options.power_of_two or width & width - 1 == 0 and height & height - 1 == 0)
      end
    end
  end)

  it("lays out the same with any number of threads, and without vector code", function()
    local box = support.sandbox()
    for index, image in ipairs(packing.blocks(120, 2, 30, 3)) do
      box:write(("in/%d.png"):format(index), image)
    end
    box:write(
      "script.lua",
      [[local atlas = require "atlasrun"
      atlas.pipeline "a" { atlas.images "in", atlas.pack { max_size = 128, rotate = true, effort = 2 }, atlas.encode {} }]]
    )
    assert.equal(0, box:shell('ATLASRUN_SIMD=0 "$ATLASRUN" --jobs 1 --out one script.lua').status)
    assert.equal(0, box:run("--jobs", 5, "--out", "five", "script.lua").status)
    assert.equal(box:read "one/a.json", box:read "five/a.json")
  end)

  describe("with power_of_two", function()
    it("splits a page that would be half empty, unless told not to", function()
      local frames = packing.repeated(9, 32, 32)
      local job = packed(frames, { power_of_two = true }, 0)
      assert.same({ 2, 9 * 32 * 32 }, { #job.pages, job.stats.atlas_px })
      assert.equal("128x128", packing.sizes(packed(frames, { power_of_two = true, split = false }, 0)))
    end)

    it("makes three pages of one at most", function()
      assert.equal(3, #laid(packing.repeated(7, 16, 16), { power_of_two = true }, 0).pages)
      assert.equal("64x64", packing.sizes(laid(packing.repeated(15, 16, 16), { power_of_two = true }, 0)))
    end)

    it("takes the largest power within max_size as the limit, and tells dice", function()
      local frames, options = { packing.tile(70, 70) }, { power_of_two = true, max_size = 100 }
      support.contains(support.error_of(laid, frames, options), "72x72", "limit of 64", "power of two")
      packing.check(support.job(frames, { atlas.dice {}, atlas.pack(options) }))
    end)
  end)

  describe("with a frame that stands alone", function()
    it("gives it a page of exactly its size, without a border", function()
      local data = support.image(30, 20, function(x, y)
        return x, y, 7, 0
      end)
      local job = packed({
        packing.tile(6, 6),
        { name = "data", image = data, data = true },
        { name = "again", image = data:copy(), data = true },
        packing.tile(6, 6, 2),
      }, { power_of_two = true, rotate = true })
      assert.equal("1 2 3 1", packing.pages_of(job))
      local page = support.map(job).pages[2]
      assert.same({ 30, 20, 0, true }, { page.width, page.height, page.border, page.data })
      assert.is_true(job.pages[2].image:equals(data))
    end)

    it("warns if that is over max_size", function()
      local job = laid({ { name = "sky", image = packing.tile(40, 9), alone = true } }, { max_size = 32 })
      assert.equal("40x9", packing.sizes(job))
      support.contains(support.warnings(job)[1], "sky", "40x9", "max_size (32)")
    end)
  end)
end)
