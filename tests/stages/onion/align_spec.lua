local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local block, cell, clip, offset = figures.block, figures.cell, figures.clip, figures.offset
local contains, notes = support.contains, figures.notes

local FIGURE, STEADY = figures.figure(30, 24), atlas.onionskin { steady = true }

-- The figure with a thin arm, which shifts the middle of its crop.
local function armed(left, right)
  return figures.sheet(30 + left + right, 24, { { block(30 + left + right, 1), 0, 20 }, { FIGURE, left, 0 } })
end

local function at(x, y)
  return figures.sheet(60, 50, { { FIGURE, x, y } })
end

local function nudge(name, x)
  return atlas.stage {
    name = "nudge",
    run = function(job)
      local frame = figures.named(job, name)
      frame.pivot = { frame.pivot[1] + x, frame.pivot[2] }
    end,
  } {}
end

describe("align on the screen", function()
  it("puts one drawing in several crops back together, on one cell, with the first where it was", function()
    local job = support.job(clip("a", { FIGURE, armed(9, 0), armed(0, 14) }), { atlas.align {}, STEADY })
    for _, frame in ipairs(job.frames) do
      assert.same({ 53, 24, 24, 12 }, cell(frame))
      assert.is_true(frame.image:crop(9, 0, 18, 24):equals(FIGURE:crop(0, 0, 18, 24)))
    end
    assert.same({ -15, -12 }, figures.drawn_at(job.frames[1]))
  end)

  it("leaves two drawings, and a pair in doubt, where they are drawn", function()
    local two, doubtful = block(30, 10):padded(20, 0, 0, 0), block(30, 14):padded(0, 10, 0, 0)
    local job = support.job(clip("a", { at(0, 0), at(4, 4), two, doubtful }), { atlas.align {}, STEADY })
    assert.same({ 0, 0 }, offset(job, "a/2", "a/1"))
    assert.same({ -5, -5 }, figures.drawn_at(job.frames[3]))
    assert.same({ -15, -2 }, figures.drawn_at(job.frames[4]))
    contains(notes(job), "align a: a/3 -> a/4: shift (10, -3), miss 0.167, in doubt, left alone")
  end)

  it("changes nothing the second time", function()
    local frames = clip("a", { armed(1, 0), armed(8, 3), block(9, 40) })
    local once, twice =
      support.job(frames, { atlas.align {} }), support.job(frames, { atlas.align {}, atlas.align {} })
    for index, frame in ipairs(once.frames) do
      assert.same(cell(frame), cell(twice.frames[index]))
      assert.is_true(frame.image:equals(twice.frames[index].image))
    end
  end)

  it("joins a loop's last frame to its first", function()
    local job =
      support.job(clip("a", { at(0, 0), block(8, 40), at(7, 9), loop = true }), { atlas.align {}, STEADY })
    assert.same({ 0, 0 }, offset(job, "a/3", "a/1"))
  end)

  it("gives each clip its own cell, unless they share a frame, and keeps to `only`", function()
    local frames =
      clip("c", { at(0, 0), at(3, 0) }, clip("b", { armed(0, 6) }, clip("a", { FIGURE, armed(9, 0) })))
    local apart = support.job(frames, { atlas.align { only = "[ab]/*" } })
    assert.same({ 39, 39, 36, 60 }, {
      apart.frames[1].image.width,
      apart.frames[2].image.width,
      apart.frames[3].image.width,
      apart.frames[5].image.width,
    })
    assert.same({ 3, 0 }, offset(apart, "c/2", "c/1"))
    local shared =
      support.job(frames, { atlas.clip { "b", frames = { "b/1", "a/2" } }, atlas.align {}, STEADY })
    assert.same(cell(shared.frames[1]), cell(shared.frames[3]))
  end)

  it("leaves a jump beyond its window, which a later onionskin accepts", function()
    local job =
      support.job(clip("a", { at(0, 0), at(2, 1), at(28, 20) }), { atlas.align { window = 4 }, STEADY })
    assert.same({ { 0, 0 }, { 28, 20 } }, { offset(job, "a/2", "a/1"), offset(job, "a/3", "a/1") })
  end)

  it("warns when the window cuts a drift short", function()
    local job = support.job(clip("a", { at(0, 0), at(3, 0) }), { atlas.align { window = 2 } })
    assert.same({ 1, 0 }, offset(job, "a/2", "a/1"))
    contains(support.warnings(job)[1], "a/2 still drifts", "`window` = 2")
  end)
end)

describe("align in the world", function()
  it("stands each frame's bottom centre on one pivot", function()
    local images = { at(3, 20), block(7, 40):padded(0, 0, 9, 9), atlas.image(5, 5), block(44, 6) }
    local job = support.job(clip("a", images), { atlas.align { place = "world" } })
    for _, frame in ipairs(job.frames) do
      assert.same({ 44, 40, 22, 40 }, cell(frame))
    end
    assert.same({ -15, -24 }, figures.drawn_at(job.frames[1]))
    assert.same({ -3, -40 }, figures.drawn_at(job.frames[2]))
  end)

  it("keeps the body still while an arm swings", function()
    local job = support.job(clip("a", { armed(6, 0), armed(0, 7) }), { atlas.align "world", STEADY })
    contains(notes(job), "shift (0, 0), miss 0.011, one drawing, steady")
  end)

  it("keeps a sway over planted feet, which is steady, also after scaling", function()
    local function leaning(x)
      return figures.sheet(60, 50, { { block(30, 30), x, 5 }, { block(4, 10), 26, 35 } })
    end
    local walk = clip("a", { leaning(11), leaning(16) })
    local job = support.job(walk, { atlas.align "world", STEADY })
    contains(notes(job), "shift (-5, 0)", "one drawing, sways on its baseline")
    for _, factor in ipairs { 0.7, 4 } do
      contains(
        notes(support.job(walk, { atlas.align "world", atlas.scale { factor = factor }, STEADY })),
        "sways"
      )
    end
  end)

  it("still fails a frame that is moved off its spot afterwards", function()
    local steps = { atlas.align "world", nudge("a/2", 1), STEADY }
    contains(support.error_of(support.job, clip("a", { FIGURE, FIGURE }), steps), "off its anchor")
  end)
end)

describe("align", function()
  it("loses no ink, and leaves every clip steady, whatever the frames", function()
    for seed = 1, 60 do
      local random, images = support.random(seed), { loop = seed % 3 > 0 }
      for index = 1, random(2, 7) do
        local sprite = support.sprite(random(17, 22), random(17, 22), random(1, 4))
        images[index] = sprite:padded(random(0, 9), random(0, 9), random(0, 9), random(0, 9))
      end
      local frames = clip("a", images)
      frames[1].pivot = { random(-40, 40) / 4, random(-40, 40) / 4 }
      local job = support.job(frames, {
        atlas.clip { "b", frames = { random(1, #images), random(1, #images), 1, -1 } },
        atlas.align { place = seed % 4 == 0 and "world" or "screen" },
        STEADY,
      })
      for index, frame in ipairs(job.frames) do
        assert.same(cell(job.frames[1]), cell(frame))
        assert.is_true(figures.cropped(frame.image):equals(figures.cropped(images[index])), "seed " .. seed)
      end
    end
  end)

  it("passes over a data frame", function()
    local frames = clip("a", { FIGURE, armed(9, 0), at(5, 5) })
    frames[3].data = true
    assert.is_true(support.job(frames, { atlas.align "world" }).frames[3].image:equals(at(5, 5)))
  end)

  it("refuses pivots too far apart for one cell", function()
    local frames = clip("a", { FIGURE, block(4, 4) })
    frames[2].pivot = { 60000, 0 }
    contains(
      support.error_of(support.job, frames, { atlas.align {} }),
      "one cell for a/1",
      "check their pivots"
    )
  end)
end)
