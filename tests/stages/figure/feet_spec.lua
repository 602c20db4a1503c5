local atlas = require "atlasrun"
local figures = require "support.figures"
local people = require "stages.figure.people"
local support = require "support"

local block, clip, heads = figures.block, people.clip, people.heads
local FEET, WORLD, HOME = atlas.pivot "feet", atlas.align "world", "-7,-80"

local function pivots(frames, step)
  return people.each(support.job(frames, { step or FEET }), function(frame)
    return ("%g,%g"):format(frame.pivot[1], frame.pivot[2])
  end)
end

describe('pivot "feet"', function()
  it("is between the feet, whatever an arm, a hem, a tail, a staff or a shadow does", function()
    for _, pose in ipairs {
      { reach = 50 },
      { parts = { { block(40, 22), 48, 75 } } },
      { parts = { { block(40, 3), 10, 68 }, { block(3, 32), 10, 68 } } },
      { reach = 30, parts = { { block(2, 70), 100, 32 } } },
      { parts = { { atlas.image(70, 12):fill(0, 0, 0, 110), 50, 98 } } },
    } do
      assert.same({ "60,100" }, pivots(clip("a", { pose })))
    end
  end)

  it("is under the middle of a bust", function()
    assert.same({ "60,50" }, pivots(clip("a", { people.person({ reach = 40 }):crop(0, 0, 140, 50) })))
  end)

  it("is one point for a clip, on the ground below a jump", function()
    local jump = { {}, { y = 90 }, { y = 82, x = 70 }, { y = 90 }, {}, atlas.image(140, 120) }
    assert.equal(("60,100"):rep(6), table.concat(pivots(clip("a", jump))))
  end)

  it("keeps the body still in poses that were cropped to their ink", function()
    local poses = {}
    for index, reach in ipairs { 0, 15, 50 } do
      poses[index] = figures.cropped(people.person { reach = reach })
    end
    assert.same({ HOME, HOME, HOME }, heads(support.job(clip("a", poses), { FEET })))
  end)

  it("comes from `like` for the clips that have its cell", function()
    local frames =
      clip("wide", { { x = 90, width = 200 } }, clip("idle", { {} }, clip("hover", { { y = 85 } })))
    assert.same({ "60,85", "60,100", "90,100" }, pivots(frames))
    assert.same({ "60,100", "60,100", "90,100" }, pivots(frames, atlas.pivot { "feet", like = "idle" }))
    support.contains(
      support.error_of(atlas.pivot, { "bottom", like = "idle" }),
      "`like` is for a measured point"
    )
  end)
end)

describe("align in the world", function()
  it("does not slide planted feet, with or without a haze", function()
    for _, parts in ipairs { {}, { { atlas.image(140, 120):fill(0, 0, 0, 1), 0, 0 } } } do
      local poses =
        { { parts = parts }, { reach = 40, lean = 4, parts = parts }, { lean = -4, parts = parts } }
      local job = support.job(clip("a", poses), { WORLD, atlas.alpha_floor {} })
      assert.same({ HOME, "-3,-80", "-11,-80" }, heads(job))
    end
  end)

  it("keeps a smooth dance as it was filmed", function()
    local poses, wanted = {}, {}
    for index = 1, 24 do
      local x, y = 3 * math.abs(index - 12), math.abs((index + 3) % 12 - 6)
      poses[index], wanted[index] = { x = 40 + x, y = 100 - y }, { 28 + x, 20 - y }
    end
    local job = support.job(clip("a", poses), { WORLD })
    for index in ipairs(poses) do
      local moved = { wanted[index][1] - wanted[1][1], wanted[index][2] - wanted[1][2] }
      assert.same(moved, figures.offset(job, "a/" .. index, "a/1"))
    end
  end)

  it("steadies equal cells whose figures jitter, drift, change rows or were centred", function()
    local random = support.random(3)
    for name, pose_at in pairs {
      jitter = function()
        return { x = 60 + random(-4, 4), y = 100 + random(-4, 4) }
      end,
      drift = function(index)
        return { x = 20 + 2 * index }
      end,
      rows = function(index)
        return { y = index > 10 and 94 or 100 }
      end,
      centred = function(index)
        return { x = 70 - index % 4, reach = 2 * (index % 4) }
      end,
    } do
      local poses = {}
      for index = 1, 20 do
        poses[index] = pose_at(index)
      end
      assert.equal(HOME:rep(20), table.concat(heads(support.job(clip("a", poses), { WORLD }))), name)
    end
  end)

  it("leaves takes one cell, so that scale gives them one size", function()
    local ball = { parts = { { block(8, 8), 100, 0 } } }
    local frames = clip("other", { { width = 99 } }, clip("juggle", { {}, ball }, clip("idle", { {}, {} })))
    local job = support.job(frames, { WORLD, atlas.scale { height = 50 } })
    assert.same(figures.cell(job.frames[1]), figures.cell(job.frames[4]))
    assert.is_true(job.frames[1].image:equals(job.frames[3].image))
    assert.same({ 16, 50 }, { job.frames[5].image.width, job.frames[5].image.height })
  end)
end)
