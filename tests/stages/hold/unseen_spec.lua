-- What `hold` does must not show.
local atlas = require "atlasrun"
local film = require "stages.hold.film"
local support = require "support"

local function held(frames, options)
  return film.packed(frames, { atlas.hold(options or {}) })
end

-- A disc with a soft edge, of one colour.
local function disc(middle, light)
  return support.image(64, 64, function(x, y)
    local cover = math.min(26 - math.sqrt((x - middle) ^ 2 + (y - 32) ^ 2), 1)
    if cover > 0 then
      return 150 + light, 100 + light, 60 + light, 255 * cover
    end
  end)
end

-- The largest change of a measure from one frame to the next.
local function largest_step(frames, measure)
  local largest = 0
  for index = 2, #frames do
    largest = math.max(largest, math.abs(measure(frames[index].image) - measure(frames[index - 1].image)))
  end
  return largest
end

describe("hold", function()
  local drift = film.clip("drift", 32, function(index)
    return film.noisy(disc(30 + 0.04 * index, 0), index)
  end)

  for _, tolerance in ipairs { 1, 8, 20, 40 } do
    it(("changes no pixel by more than a tolerance of %d"):format(tolerance), function()
      local job, worst = held(drift, { tolerance = tolerance }), 0
      for index, frame in ipairs(drift) do
        worst = math.max(worst, (film.difference(frame.image, job.frames[index].image)))
      end
      assert.is_true(worst <= tolerance)
      assert.is_true(tolerance < 20 or worst > tolerance / 4)
    end)
  end

  it("keeps to the tolerance for any cells, shifts, borders and draws", function()
    local changed = 0
    for seed = 1, 20 do
      local random = support.random(seed)
      local sprite, tolerance = support.sprite(random(12, 50), random(12, 50), seed), random(10, 255)
      local frames = film.clip("odd", random(2, 7), function(index)
        local cell = atlas.image(sprite.width + random(-6, 6), sprite.height + random(-6, 6))
        cell:paste(film.noisy(sprite, index), random(-1, 1) * 4, 0)
        cell:fill(255, 0, 0, random(0, 255), random(0, 20), random(0, 20), 5, 5)
        return cell
      end)
      local job =
        film.packed(frames, { atlas.hold { tolerance = tolerance }, border = random(0, 5) }, random(1, 20))
      for index, frame in ipairs(frames) do
        local worst = film.difference(frame.image, job.frames[index].image)
        assert.is_true(worst <= tolerance, seed)
        changed = changed + (worst > 0 and 1 or 0)
      end
    end
    assert.is_true(changed > 20)
  end)

  it("lets a slow drift move in steps of under a third of a pixel", function()
    local step = largest_step(held(drift).frames, function(image)
      local cover = 0
      for x = 50, 63 do
        cover = cover + select(4, image:get(x, 32)) / 255
      end
      return cover
    end)
    assert.is_true(step > 0.05 and step < 0.33)
  end)

  it("keeps a slow fade smooth", function()
    local frames = film.clip("fade", 40, function(index)
      return film.noisy(disc(32, index // 2), index)
    end)
    local first = frames[1].image
    local step = largest_step(held(frames).frames, function(image)
      return select(2, film.difference(first, image))
    end)
    assert.is_true(step > 1 and step <= 5)
  end)

  it("keeps a glint of one pixel in one frame, and a faint blush", function()
    local frames = film.clip("blink", 24, function(index)
      local image = disc(32, 0)
      if index == 9 then
        image:set(20, 30, 200, 150, 110, 255)
      elseif index == 15 then
        image:fill(168, 100, 60, 255, 36, 26, 10, 10)
      end
      return film.noisy(image, index)
    end)
    local job = held(frames)
    assert.is_true(job.frames[9].image:get(20, 30) > 190)
    assert.is_true(job.frames[15].image:get(40, 30) > 163)
    assert.is_true(job.frames[8].image:get(20, 30) < 155 and job.frames[14].image:get(40, 30) < 155)
    assert.is_true(job.stats.atlas_px < 0.3 * film.packed(frames, {}).stats.atlas_px)
  end)

  it("makes no step at the loop's seam where the ends meet", function()
    local frames = film.clip("sway", 20, function(index)
      return film.noisy(disc(32 + 2 * math.cos((index - 0.5) * math.pi / 10), 0), index)
    end)
    local job = held(frames)
    assert.is_true(job.frames[1].image:equals(job.frames[20].image))
  end)

  it("leaves clean art as it is, however small its changes, also beside a noisy clip", function()
    local frames = film.clip("idle", 8, function(index)
      local image = film.figure()
      image:fill(60 + index, 120, 170, 255, 30, 30, 12, 12)
      image:set(60 + index % 2, 20, 198, 80, 92, 255)
      return image
    end)
    local all = film.busy(6)
    table.move(all, 1, 6, 9)
    table.move(frames, 1, 8, 1, all)
    local job = held(all)
    film.assert_unchanged(frames, job)
    support.contains(table.concat(support.notes(job)), "left 8 frames unchanged", "left to store")
  end)

  it("keeps solid pixels solid, and clear pixels clear", function()
    local frames = film.busy(8)
    for index, frame in ipairs(held(frames).frames) do
      frame.image:copy():map(function(_, _, _, a, x, y)
        local before = select(4, frames[index].image:get(x, y))
        if a ~= before then
          assert.equal(before, a)
        end
      end)
    end
  end)
end)
