local Search = require "atlasrun.footage.loops.search"
local atlas = require "atlasrun"
local films = require "footage.films"
local footage = require "atlasrun.footage"
local motions = require "footage.motions"
local support = require "support"

local TURN = 2 * math.pi
local dots, orbit, swing = motions.dots, motions.orbit, motions.swing

local function loops_of(images, wish)
  local search <close> = Search.new(wish or { morph = 0 })
  for index, image in ipairs(images) do
    search:add { { image = image, start = (index - 1) / 25, duration = 1 / 25 } }
  end
  return search:finish()
end

local function find(count, place, wish)
  local best = loops_of(dots(count, place), wish)[1]
  return best and best.returns and best or {}
end

describe("the search for a cycle", function()
  it("finds one period, and not several", function()
    assert.equal(12, find(60, orbit(12)).length)
    assert.near(12.5, find(60, orbit(12.5)).length, 0.5)
    assert.equal(16, find(50, orbit(16, 0.02)).length)
  end)

  it("does not take half a swing for a cycle", function()
    assert.equal(30, find(45, swing(30)).length)
    assert.is_nil(find(22, swing(40)).length)
  end)

  it("keeps both halves of a stride that are only alike", function()
    assert.equal(
      20,
      find(70, function(time)
        return 16 + 7 * math.sin(TURN * time / 10), 16 + 0.7 * math.sin(TURN * time / 20)
      end).length
    )
  end)

  it("skips a lead-in, and counts a pause as part of the cycle", function()
    local found = find(60, function(time)
      return orbit(14)(math.max(time, 25))
    end)
    assert.is_true(found.length == 14 and found.first >= 25)
    assert.equal(
      20,
      find(64, function(time)
        return orbit(6)(math.min(time % 20, 6))
      end).length
    )
  end)

  it("keeps a clip that is one cycle, without a last frame that repeats the first", function()
    assert.equal(24, find(24, swing(24)).length)
    assert.equal(24, find(24, orbit(24)).length)
    assert.equal(24, find(25, orbit(24)).length)
  end)

  it("takes the shortest good loop, though a longer one meets better", function()
    assert.near(12.5, find(30, orbit(12.5)).length, 0.5)
    local take = find(70, function(time) -- it starts and ends in one pose, as generated takes do
      return orbit(15, 0.01)(math.max(5, math.min(time, 65)) % 60)
    end)
    assert.equal(15, take.length)
  end)

  it("does not take a flicker during a pause for the loop", function()
    local found = find(70, function(time)
      local x, y = orbit(16)(math.max(time, 30))
      return x + (time < 30 and time % 2 * 0.3 or 0), y
    end)
    assert.equal(16, found.length)
  end)

  it("keeps within the bounds", function()
    assert.equal(24, find(60, orbit(12), { min = 0.6 }).length)
    local best = loops_of(dots(60, orbit(40)), { min = 0.4, max = 0.6 })[1]
    assert.is_true(best.length >= 10 and best.length <= 15)
    assert.same({ false, false }, { best.returns, best.closes })
    assert.same({}, loops_of(dots(10, orbit(5)), { min = 1 }))
  end)

  it("sees one small part jump, however much else meets", function()
    local function closes(drift)
      local images = dots(40, orbit(12))
      for index, image in ipairs(images) do
        images[index] = image:padded(0, 0, 96, 64):circle(90 + drift * index, 70, 3, "white")
      end
      return loops_of(images, { morph = 0 })[1].closes
    end
    assert.same({ "cut", false }, { closes(0), closes(0.15) })
  end)

  it("finds a loop late in a video that is longer than its window", function()
    local period, rest, images = dots(18, orbit(18)), dots(1, orbit(1))[1], {}
    for index = 1, 1000 do
      images[index] = index > 900 and index <= 960 and period[index % 18 + 1] or rest
    end
    local best = loops_of(images, { max = 1 })[1]
    assert.same({ 18, 1000, "cut" }, { best.length, best.searched, best.closes })
    assert.is_true(best.first > 900)
    assert.near((best.first - 1) / 25, best.from, 1e-6)
  end)

  it("finds none in a drift, a still or a single frame", function()
    assert.is_nil(find(40, function(time)
      return 4 + time * 0.6
    end).length)
    assert.is_nil(find(40, orbit(1)).length)
    assert.is_nil(find(1, orbit(1)).length)
  end)
end)

describe("video { cycle = true }", function()
  it("adds one uncut cycle, and reports its span and seam", function()
    local file = films.make(".mp4", dots(40, orbit(15)), films.H264)
    local job, all = films.read(file, { cycle = true, matrix = "bt601" }), films.read(file)
    local first =
      tonumber(support.notes(job)[1]:match "a cycle of 15 frames, (%d+) to %d+ of 40 .* seam error %d")
    assert.equal(15, #job.frames)
    for index, frame in ipairs(job.frames) do
      assert.is_true(frame.image:equals(all.frames[first + index - 1].image))
    end
    assert.same({ 200, 200, 200 }, films.durations(films.read(file, { cycle = true, count = 3 })))
  end)

  it("warns of a seam that shows, with a remedy that works", function()
    local file = films.make(
      ".mp4",
      dots(40, function(time)
        return swing(16)(time), 13 + 0.14 * time
      end),
      films.H264
    )
    local source = { file, clip = "spin", cycle = true }
    support.contains(
      support.warnings(films.read(file, { clip = "spin", cycle = true }))[1],
      "will jump",
      'clip { "spin", morph = 5 }'
    )
    assert.same(
      {},
      support.warnings(support.job(nil, { atlas.video(source), atlas.clip { "spin", morph = 5 } }))
    )
  end)

  it("reads the frames that a later morph takes, so that the period stays", function()
    local long, exact = dots(60, orbit(20, 0.02)), dots(20, orbit(20))
    for _, images in ipairs { long, exact } do
      local file = films.make(".mp4", images, films.H264)
      for _, case in ipairs { { 20 }, { 10, count = 10 }, { 10, fps = 12.5 }, { 10, step = 2 } } do
        local job = support.job(nil, {
          atlas.video { file, clip = "spin", cycle = true, count = case.count, fps = case.fps },
          atlas.clip { "sp*", morph = 4, step = case.step },
        })
        assert.equal(case[1], #job.clips.spin.frames)
        assert.near(case.step and 400 or 800, motions.duration(job.clips.spin), 0.01)
        assert.is_true(motions.unevenness(job.clips.spin) < 1.3)
        assert.same({}, support.warnings(job))
      end
    end
  end)

  it("takes bounds, and refuses those that cannot be met", function()
    local file = films.make(".mp4", dots(40, orbit(12)), films.H264)
    assert.equal(24, #films.read(file, { cycle = { min = 0.6, max = 1.2 } }).frames)
    assert.equal(24, #films.read(file, { cycle = { 0.6, 1.2 } }).frames)
    support.contains(
      support.warnings(films.read(file, { cycle = { max = 0.2 } }))[1],
      "no span of that length",
      "widen"
    )
    support.contains(films.refusal(file, { cycle = { min = 5 } }), "no span of", "in seconds")
    support.contains(films.refusal(file, { cycle = { min = 2, max = 1 } }), "its min is more than its max")
    support.contains(films.refusal(file, { cycle = { least = 2 } }), "{ min = A, max = B }")
  end)

  it("finds the stride of real generated clips", function()
    for _, name in ipairs { "dancer-on-grey/dancer.mp4", "devil-on-black/devil.mp4" } do
      local file = support.shared("data/takes/" .. name) or pending "../shared is absent"
      local best = footage.open(file):find_loops()[1]
      assert.is_true(best.closes == "cut" and math.abs(best.length - 26) <= 1)
    end
  end)

  it("says so when there is none, and keeps the clip", function()
    local job = films.read(films.make(".mp4", dots(12, orbit(40)), films.H264), { cycle = true })
    assert.equal(12, #job.frames)
    support.contains(support.warnings(job)[1], "no cycle found in", "film.mp4")
  end)
end)

describe("video:find_loops", function()
  it("gives times that select exactly a loop's frames, and those for its morph", function()
    local file = films.make(".mp4", dots(50, orbit(17, 0.03)), films.H264, 24)
    local loops = footage.open(file):find_loops { from = 0.2 }
    assert.same({ 17, 5 }, { loops[1].length, loops[1].morph.frames })
    for span, frames in pairs { [loops[1]] = 17, [loops[1].morph] = 22 } do
      local from, to = tonumber(("%.3f"):format(span.from)), tonumber(("%.3f"):format(span.to))
      assert.is_true(from >= 0.2)
      assert.equal(frames, #films.read(file, { from = from, to = to }).frames)
    end
  end)
end)
