local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

-- A slanted disc with a hard edge, whose middle need not be on a whole pixel.
local function disc(middle)
  return support.image(100, 50, function(x, y)
    if (x - middle + y / 7) ^ 2 + (y - 24.7) ^ 2 < 400 then
      return 200, 200, 200, 255
    end
  end)
end

local function creeping(step, count)
  local images = {}
  for index = 1, count do
    images[index] = disc(30 + step * index)
  end
  return images
end

local function assert_still(job, first, last)
  for index = first, last do
    local offset = figures.offset(job, "a/" .. index, "a/" .. first)
    assert.near(0, offset[1], 1, "a/" .. index)
    assert.equal(0, offset[2])
  end
end

describe("align's key frames", function()
  local STEPS = { atlas.align {}, atlas.onionskin { steady = true } }

  it("keep rounding from adding up along a clip, which then counts as steady", function()
    for _, step in ipairs { 0.3, 0.7 } do -- between neighbours, these round to 0 and to 1
      local job = support.job(figures.clip("a", creeping(step, 40)), STEPS)
      assert_still(job, 1, 40)
      support.contains(figures.notes(job), "follows an earlier frame that it matches better")
    end
  end)

  it("start anew after another drawing", function()
    local images = creeping(0.3, 40)
    images[20] = figures.sheet(100, 50, { { figures.block(80, 8), 5, 20 } })
    local job = support.job(figures.clip("a", images), STEPS)
    assert_still(job, 1, 19)
    assert_still(job, 21, 40)
  end)
end)
