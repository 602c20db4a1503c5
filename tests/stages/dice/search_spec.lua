local art = require "stages.dice.art"
local atlas = require "atlasrun"
local support = require "support"

local function sprites(count, side)
  local frames = {}
  for index = 1, count do
    frames[index] = support.sprite(side, side, index)
  end
  return frames
end

describe("dice { draws }", function()
  it("finds cuts to the pixel", function()
    local stairs = art.parts(200, 150, { { 0, 0, 53, 37 }, { 53, 20, 78, 71 }, { 131, 67, 69, 83 } })
    local job = art.run({ stairs }, { draws = 3 }, { border = 0 })
    assert.equal(job.stats.ink_px, art.stored(job))
  end)

  it("opens a ring, although its first two cuts save nothing", function()
    local ring =
      art.parts(90, 70, { { 0, 0, 90, 7 }, { 0, 63, 90, 7, 2 }, { 0, 7, 9, 56, 3 }, { 81, 7, 9, 56, 4 } })
    local job = art.run({ ring }, { draws = 4 }, { border = 0 })
    assert.equal(job.stats.ink_px, art.stored(job))
  end)

  it("counts the border, and uses no draw that saves nothing", function()
    local frame = art.parts(25, 10, { { 0, 0, 10, 10 }, { 15, 0, 10, 10, 2 } })
    assert.equal(2, art.run({ frame }, {}, { border = 2 }).stats.draws)
    assert.equal(1, art.run({ frame }, {}, { border = 3 }).stats.draws)
  end)

  it("spends the draws on the frames where they save most", function()
    local dots = { { 0, 0, 5, 5 }, { 75, 0, 5, 5, 2 }, { 0, 75, 5, 5, 3 }, { 75, 75, 5, 5, 4 } }
    local job = art.run({ support.sprite(30, 30), art.parts(80, 80, dots) }, { draws = 2.5 })
    assert.same({ 1, 4 }, { #job.frames[1].draws, #job.frames[2].draws })
  end)

  it("caps the mean, and stores less with each rise", function()
    local frames, last = sprites(7, 90), math.huge
    for _, draws in ipairs { 7, 10, 23, 50 } do
      local job = art.run(frames, { draws = draws / 7 }, { border = 0 })
      assert.equal(draws, job.stats.draws)
      art.at_most(last - 1, art.stored(job))
      last = art.stored(job)
    end
  end)

  it("takes twelve draws by default, and beats bands that take as many", function()
    local frames = sprites(4, 140)
    local searched, banded =
      art.run(frames, {}, { border = 0 }), art.run(frames, { band = 8 }, { border = 0 })
    assert.equal(48, searched.stats.draws)
    art.at_most(banded.stats.draws, searched.stats.draws)
    art.at_most(art.stored(banded) - 1, art.stored(searched))
  end)

  it("gives one frame hundreds of pieces", function()
    local dots = {}
    for index = 0, 299 do
      dots[index + 1] = { index % 20 * 12 + index % 7, index // 20 * 12 + index % 5, 3, 3, index }
    end
    local job = art.run({ art.parts(240, 180, dots) }, { draws = 400 }, { border = 0 })
    assert.equal(job.stats.ink_px, art.stored(job))
    art.at_most(320, job.stats.draws)
  end)

  it("warns if the page's size forces more draws than were asked for", function()
    local frame = art.parts(100, 40, { { 0, 0, 100, 40 } })
    local job = art.run({ frame }, { draws = 2 }, { pack = { max_size = 32 } })
    assert.equal(8, job.stats.draws)
    support.contains(support.warnings(job)[1], "8.0 draws", "not 2", "32", "max_size")
    assert.same({}, support.warnings(art.run({ frame }, { draws = 8 }, { pack = { max_size = 32 } })))
  end)

  it("leaves a frame whole if its pieces would pack worse", function()
    local notched = art.parts(60, 60, { { 0, 0, 60, 40 }, { 0, 40, 50, 20, 2 } })
    assert.equal(2, #support.job({ notched }, { atlas.dice {} }).pieces)
    local job = art.run({ notched }, {})
    assert.same({ 1, 62 * 62 }, { job.stats.draws, job.stats.atlas_px })
    support.contains(support.notes(job)[1], "left whole")
  end)

  it("never makes a larger atlas than no dicing does", function()
    for seed = 1, tonumber(os.getenv "DICE_SEEDS" or 40) do
      local random, frames = support.random(seed), {}
      for index = 1, random(1, 6) do
        local parts = {}
        for at = 1, random(0, 4) do
          local like = random(1, 5)
          parts[at] =
            { random(0, 20), random(0, 20), 3 + like * 6, 38 - like * 7, like, round = like % 2 == 0 }
        end
        local copy = random(1, 3) == 1 and frames[index - 1]
        frames[index] = copy and art.mirrored(copy, random(0, 1) == 1, random(0, 1) == 1)
          or art.parts(53, 51, parts)
      end
      local steps = {
        border = random(0, 3),
        trim = random(0, 3) > 0,
        edge = random(0, 1) == 1 and "extend" or "clear",
        dedupe = random(0, 3) > 0 and { flips = random(0, 1) == 1 },
        pack = { max_size = 64 << random(0, 2), power_of_two = random(0, 4) == 0, rotate = random(0, 1) == 1 },
      }
      local draws = random(2, 40) / 2
      local diced = art.run(frames, { draws = draws, effort = random(0, 2) }, steps)
      art.at_most(art.run(frames, nil, steps).stats.atlas_px, diced.stats.atlas_px, "seed " .. seed)
      art.at_most(draws * #frames, diced.stats.draws, "seed " .. seed)
    end
  end)

  it("gives the same bytes on any number of threads, with vector code or without", function()
    local box = support.sandbox()
    for index = 1, 9 do
      local parts = { { 2, 2, 60, 80, 1, round = true }, { 50, index * 7, 40, 20, index, round = true } }
      box:write(("in/%d.png"):format(index), art.parts(96, 96, parts))
    end
    local script = [[atlas.pipeline "a" { atlas.images "in", atlas.dice {}, atlas.dedupe {}, atlas.pack {},
      atlas.encode { format = "png" } }]]
    assert.equal(0, box:script(script, "--jobs", "1", "--out", "one").status)
    assert.equal(0, box:shell('ATLASRUN_SIMD=0 "$ATLASRUN" script.lua --jobs 5 --out five').status)
    assert.same(box:json "one/a.json", box:json "five/a.json")
  end)
end)
