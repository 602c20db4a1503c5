local Search = require "atlasrun.footage.loops.search"
local films = require "footage.films"
local support = require "support"

local TURN = 2 * math.pi

-- Frames of a soft dot at the place that `place` gives for each, on a grainy ground.
local function dots(count, place)
  local images, random = {}, support.random(count)
  for index = 1, count do
    local middle_x, middle_y = place(index - 1)
    images[index] = support.image(32, 32, function(x, y)
      local light = math.max(0, 1 - ((x - middle_x) ^ 2 + (y - (middle_y or 16)) ^ 2) / 49)
      return 20 + 200 * light // 1 + random(0, 3), 40, 90, 255
    end)
  end
  return images
end

local function orbit(period, drift)
  return function(time)
    return 16 + 6 * math.cos(TURN * time / period) + (drift or 0) * time,
      16 + 6 * math.sin(TURN * time / period)
  end
end

local function swing(period)
  return function(time)
    return 16 + 7 * math.sin(TURN * time / period + 0.4)
  end
end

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

  it("says so when there is none, and keeps the clip", function()
    local job = films.read(films.make(".mp4", dots(12, orbit(40)), films.H264), { cycle = true })
    assert.equal(12, #job.frames)
    support.contains(support.warnings(job)[1], "no cycle found in", "film.mp4")
  end)
end)
