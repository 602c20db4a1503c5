local atlas = require "atlasrun"
local film = require "stages.hold.film"
local support = require "support"

describe("hold", function()
  local busy = film.busy(12)
  local plain = film.packed(busy, {})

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
    film.assert_unchanged(busy, film.packed(busy, { atlas.hold { tolerance = 0 } }))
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

  for _, draws in ipairs { 1, 3, 40 } do
    it(("saves memory within %d draws a frame"):format(draws), function()
      local frames = film.busy(6)
      table.move(
        film.clip("again", 6, function(index)
          return film.noisy(frames[index].image, 100 + index, 1)
        end),
        1,
        6,
        7,
        frames
      )
      local job, total = film.packed(frames, { atlas.hold {} }, draws), 0
      for _, frame in ipairs(job.frames) do
        total = total + #frame.draws
      end
      assert.is_true(total <= 12 * draws)
      assert.is_true(job.stats.atlas_px < 0.6 * film.packed(frames, {}, draws).stats.atlas_px)
    end)
  end

  it("holds a wide border too", function()
    local held, unheld = film.packed(busy, { atlas.hold {}, border = 4 }), film.packed(busy, { border = 4 })
    assert.is_true(held.stats.atlas_px < 0.5 * unheld.stats.atlas_px)
  end)

  it("measures coarse grain, and holds it too", function()
    local frames = film.busy(12, 9)
    assert.is_true(film.packed(frames, { atlas.hold {} }).stats.atlas_px < 0.4 * plain.stats.atlas_px)
  end)

  it("shares a pose that comes back, also in a clip with another cell", function()
    local frames = film.clip("first", 12, function(index)
      return film.noisy(film.figure(index % 6), index)
    end)
    local others = film.clip("second", 3, function(index)
      return film.noisy(film.figure(index), 50 + index):padded(7, 3, 0, 5)
    end)
    table.move(others, 1, 3, 13, frames)
    assert.equal(6, #film.packed(frames, { atlas.hold {} }, false).pieces)
  end)

  it("follows a figure that moves by whole pixels while it changes its pose", function()
    local frames = film.clip("walk", 12, function(index)
      local cell = atlas.image(160, 100)
      cell:paste(film.noisy(film.figure(index % 3), index), 5 * index, index % 4)
      return cell
    end)
    local job = film.packed(frames, { atlas.hold {} }, false)
    assert.equal(3, #job.pieces)
    for index, frame in ipairs(frames) do
      assert.is_true(film.difference(frame.image, job.frames[index].image) <= 6)
    end
  end)

  it("takes empty frames, one frame, and frames of one pixel", function()
    local dot = atlas.image(1, 1, "\9\9\9\255")
    for _, images in ipairs { { atlas.image(9, 9) }, { busy[1].image }, { dot, atlas.image(3, 2), dot } } do
      local frames = film.clip("odd", #images, function(index)
        return images[index]
      end)
      film.assert_unchanged(frames, support.job(frames, { atlas.hold {} }))
    end
  end)

  it("gives the same bytes on any number of threads, and without vector code", function()
    local box = support.sandbox()
    for index, frame in ipairs(busy) do
      box:write(("art/%d.png"):format(index), frame.image)
    end
    local script = [[atlas.pipeline "a" { atlas.images { "art", clip = "c" }, atlas.hold {}, atlas.trim {},
      atlas.dice {}, atlas.dedupe {}, atlas.pack {}, atlas.encode { format = "png" } }]]
    assert.equal(0, box:script(script, "--jobs", "1", "--out", "one").status)
    assert.equal(0, box:shell('ATLASRUN_SIMD=0 "$ATLASRUN" script.lua --jobs 5 --out five').status)
    assert.equal(box:read "one/a.png", box:read "five/a.png")
    assert.same(box:json "one/a.json", box:json "five/a.json")
  end)

  describe("hands its cuts to dice, which", function()
    local held = film.packed(busy, { atlas.hold {} }).stats.atlas_px

    local function after(change)
      return film.packed(busy, { atlas.hold {}, atlas.stage { name = "change", frame = change } {} }).stats.atlas_px
    end

    it("finds them after the cell has grown", function()
      assert.equal(
        held,
        after(function(frame)
          frame:pad(5, 9, 0, 0)
        end)
      )
    end)

    it("finds most of the sharing without them", function()
      assert.is_true(after(function(frame)
        frame.cuts = nil
      end) < 1.5 * held)
    end)

    it("stays exact when they overlap, leave ink out, or no longer match the pixels", function()
      for _, change in ipairs {
        function(frame)
          frame.cuts = { { 0, 0, 96, 41 }, { 0, 40, 96, 39 } }
        end,
        function(frame)
          frame.cuts = { { 0, 0, 40, 40 } }
        end,
        function(frame)
          frame.image = frame.image:turned(2)
        end,
        function(frame)
          frame:resize(120, 100)
        end,
      } do
        assert.is_true(after(change) < plain.stats.atlas_px)
      end
    end)
  end)
end)
