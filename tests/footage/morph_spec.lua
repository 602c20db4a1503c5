local atlas = require "atlasrun"
local motions = require "footage.motions"
local support = require "support"

local contains = support.contains

-- A red disc on a clear ground, which goes round in `period` frames and drifts to the right.
local function discs(count, period, drift, paint)
  local frames = {}
  for index = 1, count do
    local x, y = motions.orbit(period, drift / 3)(index - 1)
    local image = atlas.image(128, 96):circle(3 * x, 3 * y, 12, paint or "red")
    frames[index] = { name = "f" .. index, image = image, clip = "spin", duration = 40 }
  end
  return frames
end

local function pixels(image, wanted)
  local count = 0
  image:copy():map(function(...)
    count = count + (wanted(...) and 1 or 0)
  end)
  return count
end

local function is_translucent(_, _, _, a)
  return a > 3 and a < 252
end

local function is_solid(_, _, _, a)
  return a >= 128
end

describe("clip { morph }", function()
  it("moves the figure from its last place to its first, and shows it once", function()
    local frames = discs(30, 24, 0.4)
    local job = support.job(discs(30, 24, 0.4), { atlas.clip { "spin", morph = 6 } })
    assert.same({ 24, 24, 960 }, { #job.frames, #job.clips.spin.frames, motions.duration(job.clips.spin) })
    for at, frame in ipairs(job.clips.spin.frames) do
      local source = frames[at].image
      assert.equal(at > 6, frame.image:equals(source))
      assert.near(motions.place(source) + 9.6 * math.max(1 - at / 7, 0), (motions.place(frame.image)), 0.6)
      assert.is_true(pixels(frame.image, is_translucent) < 2 * pixels(source, is_translucent))
      assert.near(pixels(source, is_solid), pixels(frame.image, is_solid), 25)
    end
    assert.same({}, support.notes(job))
  end)

  it("keeps the speed of a clip that comes round sooner or later than the morph expects", function()
    for _, count in ipairs { 24, 25, 27 } do
      local job = support.job(discs(count, 24, 0), { atlas.clip { "spin", morph = 6 } })
      assert.same({ count - 6, 960 }, { #job.frames, motions.duration(job.clips.spin) })
      assert.is_true(motions.unevenness(job.clips.spin) < 1.05)
      contains(support.notes(job)[1], "comes round after 24 of its", "give it 30 frames")
    end
    local job = support.job(discs(32, 24, 0), { atlas.clip { "spin", morph = 6 } })
    assert.same({ 26, 960 }, { #job.frames, motions.duration(job.clips.spin) })
  end)

  it("gives pixel art no soft edge and no new colour", function()
    local job = support.job(
      discs(30, 24, 0.3, { color = "red", antialias = false }),
      { atlas.clip { "spin", morph = 6 } }
    )
    for _, frame in ipairs(job.frames) do
      assert.equal(
        0,
        pixels(frame.image, function(r, g, _, a)
          return a > 0 and (a < 255 or r < 255 or g > 0)
        end)
      )
    end
  end)

  it("leaves alone a frame that another clip shows, and gives an atlas that verifies", function()
    local frames = discs(30, 24, 0.4)
    local job = support.job(discs(30, 24, 0.4), {
      atlas.clip { "ends", frames = { "f1", "f30" } },
      atlas.clip { "spin", morph = 6, fps = 10 },
      atlas.trim {},
      atlas.pack {},
      atlas.encode {},
    })
    assert.is_true(
      job:frame("f1").image:equals(frames[1].image) and job:frame("f30").image:equals(frames[30].image)
    )
    assert.same(
      { 26, "spin/morph-0001", 2400 },
      { #job.frames, job.clips.spin.frames[1].name, motions.duration(job.clips.spin) }
    )
  end)

  it("joins cells of different sizes at their pivots", function()
    local frames = discs(30, 24, 0)
    for index, frame in ipairs(frames) do
      frame.image, frame.pivot = frame.image:padded(index, 0, 0, 0), { 64 + index, 48 }
    end
    local job = support.job(frames, { atlas.clip { "spin", morph = 6 } })
    for at, frame in ipairs(job.clips.spin.frames) do
      assert.near(3 * motions.orbit(24)(at - 1) - 64.5, motions.place(frame.image) - frame.pivot[1], 0.2)
    end
  end)

  it("refuses what it cannot do, with the remedy", function()
    local function refusal(options)
      return support.error_of(function()
        support.job(discs(9, 9, 0), { atlas.clip(options) })
      end)
    end
    contains(refusal { "spin", morph = 5 }, "has 9 frames", "use morph = 4 or less")
    contains(refusal { "spin", morph = 2, pingpong = true }, "leave one of them out")
    contains(refusal { "spin", morph = 2, loop = false }, "leave one of them out")
    contains(refusal { "spin", morph = 2, durations = { 1, 2 } }, "has 7 frames after its morph")
  end)
end)
