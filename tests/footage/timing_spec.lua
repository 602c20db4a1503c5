local films = require "footage.films"
local footage = require "atlasrun.footage"
local support = require "support"

local range = films.range

describe("video", function()
  local mp4
  setup(function()
    mp4 = films.make("walk.mp4", films.numbered(50), films.H264)
  end)

  it("adds every frame once, named by the file's stem", function()
    local job = films.read(mp4)
    assert.same(range(1, 50), films.numbers(job))
    assert.same({ "walk/0001", "walk/0050" }, { job.frames[1].name, job.frames[50].name })
    assert.is_true(job.clips.walk.loop)
    for _, duration in ipairs(films.durations(job)) do
      assert.equal(40, duration)
    end
  end)

  it("takes the frames that start from `from` and before `to`", function()
    local job = films.read(mp4, { from = 0.4, to = 0.8, clip = "%s", loop = false })
    assert.same(range(11, 20), films.numbers(job))
    assert.equal("%s/0001", job.frames[1].name)
    assert.is_false(job.clips["%s"].loop)
    assert.same(range(14, 38), films.numbers(films.read(mp4, { from = 0.5, to = 1.5 })))
    assert.same({ 13 }, films.numbers(films.read(mp4, { from = 0.49, to = 0.51 })))
  end)

  it("resamples to a rate, down or up", function()
    local job = films.read(mp4, { fps = 5 })
    assert.same(range(1, 46, 5), films.numbers(job))
    assert.equal(200, films.durations(job)[10])
    job = films.read(mp4, { fps = 50, from = 1.88 })
    assert.same({ 48, 48, 49, 49, 50, 50 }, films.numbers(job))
    job.frames[1].image:set(0, 0, 1, 2, 3, 4)
    assert.is_false(job.frames[1].image:equals(job.frames[2].image))
  end)

  it("resamples to a count that lasts as long", function()
    local job = films.read(mp4, { count = 4 })
    assert.same({ 1, 13, 26, 38 }, films.numbers(job))
    assert.same({ 500, 500, 500, 500 }, films.durations(job))
    assert.same({ 26, 26, 27, 27, 28 }, films.numbers(films.read(mp4, { count = 5, from = 1, to = 1.1 })))
  end)

  it("keeps the order across batches", function()
    for _, step in ipairs { 0.013, 0.1 } do
      local frames, expected = {}, {}
      local stream = {
        expect = function() end,
        batch = function()
          return 3
        end,
      }
      footage.open(mp4):read({ fps = 1 / step }, function(shots)
        table.move(shots, 1, #shots, #frames + 1, frames)
      end, stream)
      for index = 1, math.ceil(2 / step) do
        expected[index] = math.floor(((index - 1) * step + 0.0015) * 25) + 1
      end
      assert.same(expected, films.numbers { frames = frames })
    end
  end)

  it("refuses times beyond the end, and lets a rounded end pass", function()
    support.contains(films.refusal(mp4, { from = 2 }), "walk.mp4", "from = 2 is beyond", "2.000 s")
    support.contains(films.refusal(mp4, { from = 60, count = 3 }), "from = 60 is beyond", "2.000 s")
    support.contains(films.refusal(mp4, { to = 3 }), "to = 3 is beyond", "leave it out")
    support.contains(films.refusal(mp4, { from = 1, to = 1 }), "must be later")
    support.contains(films.refusal(mp4, { fps = 1, count = 1 }), "fps", "count")
    assert.equal(50, #films.read(mp4, { to = 2.03 }).frames)
  end)

  it("describes a file, and reads one frame of it", function()
    local about = footage.describe(mp4)
    assert.same({ width = 64, height = 16, duration = 2, frames = 50, fps = 25, alpha = false }, about)
    assert.same({ 26 }, films.numbers { frames = { { image = footage.frame(mp4, 1.02) } } })
  end)

  it("finds the same frames when it seeks, also among open groups of pictures", function()
    local arguments = films.H264
      .. " -x264-params keyint=12:open-gop=1:b-adapt=0:scenecut=0 -output_ts_offset 3"
    for _, ending in ipairs { ".mp4", ".mkv" } do
      local file = films.make(ending, films.numbered(160), arguments)
      assert.same(range(126, 135), films.numbers(films.read(file, { from = 5, to = 5.4 })))
    end
  end)

  it("finds the same frames when it seeks in AVI, where reordered frames come out late", function()
    for _, codec in ipairs { films.H264 .. " -x264-params keyint=12:b-adapt=0", "-c:v mpeg4 -q:v 2 -bf 2" } do
      local file = films.make(".avi", films.numbered(160), codec)
      assert.same(range(126, 135), films.numbers(films.read(file, { from = 5, to = 5.4 })))
    end
  end)

  it("sees through Matroska's whole milliseconds", function()
    local file = films.make(".webm", films.numbered(10), films.VP9, 24)
    for _, duration in ipairs(films.durations(films.read(file))) do
      assert.equal(41.667, duration)
    end
    assert.same(range(1, 10), films.numbers(films.read(file, { count = 10 })))
    assert.same({ 3, 5, 7, 9 }, films.numbers(films.read(file, { fps = 12, from = 2 / 24 })))
  end)
end)
