local ase = require "support.aseprite"
local atlas = require "atlasrun"
local reading = require "stages.aseprite.reading"
local support = require "support"

-- Frame N is as red as its number, and lasts 10 N milliseconds.
local function film(count, side, ...)
  local frames = { { ase.layer "a", ... } }
  for number = 1, count do
    frames[number] = frames[number] or {}
    table.insert(frames[number], ase.image_cel(0, atlas.image(4, 4):fill(number, 0, 0, 255)))
    frames[number].duration = 10 * number
  end
  return ase.file(side, side, frames)
end

local function played(job, name)
  local clip, numbers = job:clip(name), {}
  for at, frame in ipairs(clip.frames) do
    numbers[at] = tonumber(frame.name:match "%d+$")
    assert.equal(10 * numbers[at], clip.durations[at])
  end
  return table.concat(numbers, " ") .. (clip.loop and " ..." or "")
end

describe("aseprite's clips", function()
  it("are one for a file without tags, and none for a single frame", function()
    local job = reading.job(film(3, 4))
    assert.equal("hero/0003", job:frame(-1).name)
    assert.equal("1 2 3 ...", played(job, "hero"))
    assert.same({}, reading.job(film(1, 4)):clip_names())
  end)

  it("follow each tag's direction and repeat", function()
    local wanted = {
      [0] = { [0] = "2 3 4 ...", "2 3 4", "2 3 4 2 3 4" },
      { [0] = "4 3 2 ...", "4 3 2", "4 3 2 4 3 2" },
      { [0] = "2 3 4 3 ...", "2 3 4", "2 3 4 3 2", "2 3 4 3 2 3 4" },
      { [0] = "4 3 2 3 ...", "4 3 2", "4 3 2 3 4" },
    }
    for direction, by_repeats in pairs(wanted) do
      for repeats, order in pairs(by_repeats) do
        local job =
          reading.job(film(5, 4, ase.tags { { "t", 1, 3, direction = direction, repeats = repeats } }))
        assert.equal(order, played(job, "t"))
        assert.equal(5, #job.frames)
      end
    end
    assert.equal("2 ...", played(reading.job(film(2, 4, ase.tags { { "t", 1, 1, direction = 2 } })), "t"))
  end)

  it("keep tags that are nameless, equally named or too long, and warn of what changes", function()
    local tags = ase.tags { { "a", 0, 0 }, { "a", 1, 1 }, { "a_2", 2, 9 }, { "", 0, 1 }, { "gone", 7, 8 } }
    local job = reading.job(film(3, 4, tags))
    assert.same({ "a", "a_2", "a_3", "tag" }, job:clip_names())
    assert.same({ "3 ...", "2 ..." }, { played(job, "a_2"), played(job, "a_3") })
    support.contains(table.concat(support.warnings(job)), "the second is 'a_3'", "'gone' has no frames")
  end)

  it("reach a clip stage whole and once, though the frames come in batches", function()
    local tags =
      ase.tags { { "long", 0, 4 }, { "back", 5, 7, direction = 1 }, { "both", 7, 10 }, { "inner", 8, 9 } }
    local seen = {}
    local look = atlas.stage {
      name = "look",
      clip = function(frames, _, _, name)
        table.insert(seen, name .. #frames)
      end,
    }
    local job =
      reading.job(film(11, 2000, tags), nil, atlas.scale { factor = 0.01, filter = "nearest" }, look {})
    table.sort(seen)
    assert.same({ "back3", "both4", "inner2", "long5" }, seen)
    assert.equal("1 2 3 4 5 ...", played(job, "long"))
    assert.equal("8 7 6 ...", played(job, "back"))
    assert.equal("8 9 10 11 ...", played(job, "both"))
  end)

  it("start with the file's name in a folder, and with a prefix", function()
    local box, tagged = support.sandbox(), film(2, 4, ase.tags { { "walk", 0, 1 } })
    box:write("art/hero.aseprite", tagged)
    box:write("art/foes/bat.ASE", film(2, 4))
    box:write("art/swatches.ase", "ASEF\0\1\0\0")
    box:write("art/hero.png", atlas.image(1, 1))
    assert.same(
      { "foes/bat", "hero/walk" },
      support.job(nil, { atlas.aseprite { box:path "art" } }):clip_names()
    )
    local hero = box:path "art/hero.aseprite"
    local job = support.job(nil, { atlas.aseprite { hero }, atlas.aseprite { hero, prefix = "p2/" } })
    assert.same({ "p2/walk", "walk" }, job:clip_names())
    assert.equal("p2/hero/0002", job:frame(-1).name)
    box:write("other.ase", tagged)
    local steps = { atlas.aseprite { hero }, atlas.aseprite { box:path "other.ase" } }
    support.contains(support.error_of(support.job, nil, steps), "clip 'walk' already", "`prefix`")
  end)
end)

describe("aseprite's slices", function()
  local panel = ase.slice("panel", { { box = { 2, 1, 10, 12 }, center = { 3, 4, 2, 5 } } })

  it("are boxes, points and the pivot, from each key to the next", function()
    local hit =
      ase.slice("hit", { { frame = 1, box = { -2, 3, 4, 5 } }, { frame = 3, box = { 0, 0, 0, 0 } } })
    local body = ase.slice("body", { { box = { 1, 2, 6, 8 }, pivot = { 3, 8 } } })
    local frames = reading.job(film(4, 16, hit, body)).frames
    assert.same({ body = { 1, 2, 6, 8 } }, frames[1].boxes)
    assert.same({ body = { 1, 2, 6, 8 }, hit = { -2, 3, 4, 5 } }, frames[3].boxes)
    assert.is_nil(frames[4].boxes.hit)
    assert.same({ { 4, 10 }, { body = { 4, 10 } } }, { frames[4].pivot, frames[4].points })
    local named = ase.slice("Pivot", { { box = { 6, 6, 2, 4 } } })
    assert.same({ 7, 8 }, reading.job(film(1, 16, body, named)):frame(1).pivot)
  end)

  it("make the frame a nine-slice with the same centre", function()
    assert.same({ 5, 5, 9, 6 }, reading.job(film(1, 16, panel)):frame(1).slice)
  end)

  it("can each be a frame, which is advised for several nine-slices", function()
    local button =
      ase.slice("button", { { box = { -1, 3, 3, 3 }, center = { 1, 1, 1, 1 }, pivot = { 0, 3 } } })
    local file = film(1, 16, panel, button)
    support.contains(support.warnings(reading.job(file))[1], "2 nine-slices", 'slices = "frames"')
    local job = reading.job(file, { slices = "frames" })
    local cut = job:frame "hero/button"
    assert.same({ 3, 4, 5, 3 }, job:frame("hero/panel").slice)
    assert.same({ 2, { 0, 3 }, { 1, 0, 2, 1 } }, { #job.frames, cut.pivot, { cut.image:ink_box() } })
  end)

  it("have clips of their own when they are frames", function()
    local late = ase.slice("late", { { frame = 1, box = { 0, 0, 2, 2 } } })
    local job = reading.job(film(3, 16, panel, late), { slices = "frames" })
    assert.same({ "1 2 3 ...", "2 3 ..." }, { played(job, "panel"), played(job, "late") })
    job = reading.job(
      film(3, 16, late, ase.tags { { "go", 0, 2, direction = 1 }, { "no", 0, 0 } }),
      { slices = "frames" }
    )
    assert.same({ { "late/go" }, "3 2 ..." }, { job:clip_names(), played(job, "late/go") })
  end)
end)
