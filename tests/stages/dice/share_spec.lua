local art = require "stages.dice.art"
local atlas = require "atlasrun"
local support = require "support"

local BODY = 60 * 80

-- A body that bobs by whole pixels, with an arm that is new in every frame.
local function waving(count)
  local frames = {}
  for index = 1, count do
    local body = { 2 + index % 2, 2 + index % 3, 60, 80 }
    frames[index] = art.parts(80, 90, { body, { 66, 10 + index, 10, 10, 100 + index } })
  end
  return frames
end

describe("dice, where frames are alike", function()
  it("cuts identical frames once, even when the draws do not divide among them", function()
    local sprite = support.sprite(90, 90)
    local job = art.run({ sprite, sprite, sprite }, { draws = 5.7 }, { border = 0 })
    assert.same({ 15, 5 }, { job.stats.draws, #job.pieces })
  end)

  it("cuts mirror images alike when dedupe flips", function()
    local sprite = support.sprite(90, 70)
    local frames = { sprite, art.mirrored(sprite, true), art.mirrored(sprite, false, true) }
    frames[4] = art.mirrored(sprite, true, true)
    local job = art.run(frames, { draws = 5 }, { dedupe = { flips = true }, border = 0 })
    assert.same({ 20, 5 }, { job.stats.draws, #job.pieces })
  end)

  it("stores a moving body once for many frames", function()
    local job = art.run(waving(60), { draws = 2 })
    assert.equal(62 * 82 + 60 * 12 * 12, art.stored(job))
  end)

  it("shares all but a changing patch, to the pixel and with true borders", function()
    local frames = {}
    for index = 1, 4 do
      frames[index] = art.parts(60, 80, { { 0, 0, 60, 80 }, { 23, 17, 11, 13, index + 1 } })
    end
    for _, edge in ipairs { "clear", "extend" } do
      assert.equal(
        BODY + 3 * 11 * 13,
        art.stored(art.run(frames, { draws = 5 }, { border = 0, edge = edge }))
      )
      local job = art.run(frames, { draws = 5 }, { border = 2, edge = edge })
      assert.same({ 20, 4 + 4 }, { job.stats.draws, #job.pieces })
    end
  end)

  it("finds groups that cross: each body once and each head once", function()
    local frames = {}
    for index = 0, 11 do
      frames[index + 1] =
        art.parts(60, 110, { { 0, 30, 60, 80, index // 4 }, { 15, 0, 30, 30, 9 + index % 4 } })
    end
    assert.equal(3 * BODY + 4 * 30 * 30, art.stored(art.run(frames, { draws = 2 }, { border = 0 })))
  end)

  it("shares flat colour too", function()
    local frames = {}
    for index = 1, 4 do
      frames[index] = support.image(90, 80, function(x, y)
        if x < 60 or y // 10 == index then
          return 200, x < 60 and 0 or index, 0, 255
        end
      end)
    end
    art.at_most(BODY + 4 * 300, art.stored(art.run(frames, { draws = 2 }, { border = 0 })))
  end)

  it("spends nothing on sharing without dedupe, unless it is told to", function()
    local frames = {}
    for index = 1, 3 do
      frames[index] = art.parts(60, 80, { { 0, 0, 60, 80 }, { 0, 0, 60, 10, index + 1 } })
    end
    assert.equal(3, art.run(frames, {}, { dedupe = false }).stats.draws)
    assert.equal(3, art.run(frames, { share = false }).stats.draws)
    local job = support.job(frames, { atlas.dice { share = "equal" } })
    assert.same({ 6, 6 }, { job.stats.draws, #job.pieces })
  end)
end)

describe("dice, on the shared art", function()
  local function run(name, border, draws)
    return support.job(nil, {
      border = border,
      atlas.images { support.shared("data/" .. name) or pending "../shared is absent" },
      atlas.alpha_floor {},
      atlas.trim {},
      atlas.dice { draws = draws },
      atlas.dedupe {},
      atlas.pack { effort = 1 },
    })
  end

  it("stores the portraits' body once", function()
    art.at_most(230000, run("stills/portraits", 1, 64).stats.atlas_px)
  end)

  it("beats the baseline's bands with as many draws", function()
    local stats = run("clips/wyvern", 1, 178 / 24).stats
    art.at_most(178, stats.draws)
    art.at_most(0.78 * 443958, stats.atlas_px)
  end)
end)
