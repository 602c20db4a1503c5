local art = require "stages.dice.art"
local atlas = require "atlasrun"
local support = require "support"

describe("dice { band }", function()
  it("cuts bands from the top of the ink, each to the box round its own", function()
    local frame = art.parts(40, 40, { { 5, 3, 30, 4 }, { 10, 7, 6, 16 } })
    for _, trim in ipairs { true, false } do
      local job = art.run({ frame }, { band = 8 }, { trim = trim })
      assert.same({ { 5, 3, 30, 8 }, { 10, 11, 6, 8 }, { 10, 19, 6, 4 } }, art.cuts(job, 1))
    end
  end)

  it("splits where more than `gap` columns are clear, and no sooner", function()
    local frame = art.parts(40, 4, { { 0, 0, 2, 4 }, { 10, 0, 2, 4 }, { 21, 0, 2, 4 } })
    assert.same({ { 0, 0, 12, 4 }, { 21, 0, 2, 4 } }, art.cuts(art.run({ frame }, { band = 4 }), 1))
    assert.equal(1, art.run({ frame }, { band = 4, gap = 9 }).stats.draws)
    assert.equal(3, art.run({ frame }, { band = 4, gap = 0 }).stats.draws)
  end)

  it("draws nothing for a clear band", function()
    local frame = art.parts(4, 30, { { 0, 0, 4, 2 }, { 0, 28, 4, 2 } })
    assert.same({ { 0, 0, 4, 2 }, { 0, 28, 4, 2 } }, art.cuts(art.run({ frame }, { band = 5 }), 1))
  end)
end)

describe("dice { cell }", function()
  it("counts squares from the cell's corner, and keeps only their ink", function()
    local job = art.run({ art.parts(32, 32, { { 6, 6, 12, 4 } }) }, { cell = 16 })
    assert.same({ { 6, 6, 10, 4 }, { 16, 6, 2, 4 } }, art.cuts(job, 1))
  end)

  it("lets dedupe find repeated tiles", function()
    local tiles = art.parts(24, 8, { { 0, 0, 8, 8, 1 }, { 8, 0, 8, 8, 2 }, { 16, 0, 8, 8, 1 } })
    local job = art.run({ tiles }, { cell = 8 }, { border = 0 })
    assert.same({ 3, 2 }, { job.stats.draws, #job.pieces })
  end)
end)

describe("every way of dicing", function()
  for name, options in pairs { draws = { draws = 1 }, band = { band = 300 }, cell = { cell = 300 } } do
    it("makes pieces that fit a page: " .. name, function()
      local frame = art.parts(170, 256, { { 0, 0, 170, 256 } })
      local job = art.run({ frame }, options, { pack = { max_size = 256 } })
      assert.equal(2, job.stats.draws)
    end)

    it("fits the power of two below max_size: " .. name, function()
      local frame = art.parts(90, 20, { { 0, 0, 90, 20 } })
      local job = art.run({ frame }, options, { pack = { max_size = 100, power_of_two = true } })
      assert.equal(2, job.stats.draws)
    end)

    it("takes clear, tiny and thin frames: " .. name, function()
      local frames = {
        atlas.image(9, 9),
        art.parts(1, 1, { { 0, 0, 1, 1 } }),
        art.parts(1, 300, { { 0, 0, 1, 300 } }),
        art.parts(300, 1, { { 0, 0, 300, 1 } }),
      }
      local job = art.run(frames, options, { border = 64 })
      assert.same({ 0, 3 }, { #job.frames[1].draws, job.stats.draws })
      assert.equal(0, art.run({ atlas.image(3, 3) }, options).stats.draws)
    end)
  end

  it("leaves a frame that is `alone` whole", function()
    for _, options in ipairs { {}, { band = 4 }, { cell = 4 } } do
      local frame = { name = "a", image = support.sprite(40, 40), alone = true }
      assert.same({ { 0, 0, 40, 40 } }, art.cuts(support.job({ frame }, { atlas.dice(options) }), 1))
    end
  end)

  it("keeps the cuts that a script has made", function()
    local halves = atlas.stage {
      name = "halves",
      run = function(job)
        job.frames[1].draws = {}
        job:add_piece(1, 0, 0, 7, 10)
        job:add_piece(1, 7, 0, 13, 10)
      end,
    }
    for _, options in ipairs { {}, { band = 32 }, { cell = 32 } } do
      local job = art.run({ art.parts(20, 10, { { 0, 0, 20, 10 } }) }, options, { before = halves {} })
      assert.same({ { 0, 0, 7, 10 }, { 7, 0, 13, 10 } }, art.cuts(job, 1))
    end
  end)

  it("refuses two ways at once, and less than one draw", function()
    support.contains(support.error_of(atlas.dice, { band = 8, draws = 4 }), "band", "draws")
    support.contains(support.error_of(atlas.dice, { draws = 0.5 }), "draws", "0.5")
  end)
end)
