local atlas = require "atlasrun"
local film = require "stages.hold.film"
local support = require "support"

describe("hold", function()
  local busy = film.busy(12)
  local plain = film.packed(busy, {})

  local function unchanged(frames, job)
    for index, frame in ipairs(frames) do
      assert.is_true(frame.image:equals(job.frames[index].image), frame.name)
    end
  end

  it("stores the still part of a noisy clip once, and the atlas is exact", function()
    local job = film.packed(busy, { atlas.hold {} })
    assert.is_true(job.stats.atlas_px < 0.3 * plain.stats.atlas_px)
    for index, frame in ipairs(job.frames) do
      assert.is_true(frame.image:crop(0, 40, 96, 40):equals(job.frames[1].image:crop(0, 40, 96, 40)))
      assert.equal(busy[index].name, frame.name)
      assert.same({ 96, 80 }, { frame.image.width, frame.image.height })
    end
    assert.same(plain:clip("busy").durations, job:clip("busy").durations)
    support.contains(table.concat(support.notes(job)), "of the visible pixels are left to store", "dB")
  end)

  it("changes nothing at tolerance 0", function()
    unchanged(busy, film.packed(busy, { atlas.hold { tolerance = 0 } }))
  end)

  it("leaves data frames, and those that `only` leaves out", function()
    local frames = film.busy(6)
    frames[1].data = true
    local job = film.packed(frames, { atlas.hold { only = "busy/[1-5]" } })
    assert.is_true(frames[1].image:equals(job.frames[1].image))
    assert.is_true(frames[6].image:equals(job.frames[6].image))
    assert.is_false(frames[3].image:equals(job.frames[3].image))
  end)

  it("makes whole frames equal for dedupe alone", function()
    local frames = film.clip("twos", 8, function(index)
      return film.noisy(film.figure((index + 1) // 2), index)
    end)
    assert.equal(4, #film.packed(frames, { atlas.hold {} }, false).pieces)
  end)
end)
