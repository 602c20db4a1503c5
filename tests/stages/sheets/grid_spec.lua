local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local block, contains, names = figures.block, support.contains, figures.names

local function split(image, options)
  return support.job({ { name = "s", image = image } }, { atlas.split(options) })
end

local function noise(width, height)
  local random = support.random(1)
  return support.image(width, height, function()
    return random(0, 255), random(0, 255), random(0, 255), 255
  end)
end

describe("split by a grid", function()
  it("cuts 72x72 with cell 32, margin 2 and spacing 4 into four, row by row", function()
    local sheet = noise(72, 72)
    for _, options in ipairs { { cell = 32 }, { cell = { 32, 32 } }, { columns = 2, rows = 2 } } do
      options.margin, options.spacing = 2, 4
      local job = split(sheet, options)
      assert.same({ "s/0001", "s/0002", "s/0003", "s/0004" }, names(job.frames))
      assert.same(names(job.frames), names(job.clips.s.frames))
      for index, corner in ipairs { { 2, 2 }, { 38, 2 }, { 2, 38 }, { 38, 38 } } do
        assert.is_true(job.frames[index].image:equals(sheet:crop(corner[1], corner[2], 32, 32)))
      end
      assert.same({}, support.warnings(job))
    end
  end)

  it("refuses a grid that does not fit, with both sizes", function()
    local sheet = noise(72, 72)
    contains(support.error_of(split, sheet, { cell = 80, margin = 2, spacing = 4 }), "s is 72x72", "80x80")
    contains(support.error_of(split, sheet, { cell = 32, columns = 3, rows = 2 }), "3 by 2 cells of 32x32")
    contains(support.error_of(split, sheet, { columns = 73 }), "72x72", "73 by 1")
    contains(support.error_of(split, block(400, 400), { cell = 1 }), "160000 frames")
  end)

  it("does without the far margin, but does not cut a wide one into cells", function()
    assert.equal(4, #split(noise(70, 70), { cell = 32, margin = 2, spacing = 4 }).frames)
    assert.equal(2, #split(noise(24, 4), { cell = 4, margin = { 8, 0 } }).frames)
  end)

  it("stops at ink beyond the last cell, unless the script says what becomes of it", function()
    contains(support.error_of(split, noise(70, 32), { cell = 32 }), "70x32", "6 px to the right", "rest")
    contains(support.error_of(split, noise(32, 41), { cell = 32 }), "9 px below")
    assert.equal(2, #split(noise(70, 32), { cell = 32, rest = "drop" }).frames)
    local kept = split(noise(70, 41), { cell = 32, rest = "keep" }).frames
    assert.equal(6, #kept)
    assert.is_true(kept[6].image:equals(noise(70, 41):crop(64, 32, 32, 32)))
    assert.same({}, support.warnings(split(noise(70, 32), { cell = 32, columns = 1 })))
    assert.same({}, support.warnings(split(noise(64, 32):padded(0, 0, 6, 6), { cell = 32 })))
  end)

  it("keeps every pixel of a sheet that does not divide evenly", function()
    local job, ink = split(noise(100, 10), { columns = 3 }), 0
    for _, frame in ipairs(job.frames) do
      assert.same({ 34, 10 }, { frame.image.width, frame.image.height })
      ink = ink + frame.image:ink()
    end
    assert.equal(1000, ink)
    contains(support.warnings(job)[1], "does not divide evenly")
  end)

  it("keeps an empty cell's place, or drops it and keeps the numbers", function()
    local sheet = figures.sheet(12, 4, { { block(2, 2), 0, 0 }, { block(2, 2), 9, 1 } })
    assert.same({ "s/0001", "s/0002", "s/0003" }, names(split(sheet, { cell = 4 }).clips.s.frames))
    assert.same({ "s/0001", "s/0003" }, names(split(sheet, { cell = 4, empty = "drop" }).clips.s.frames))
  end)

  it("puts the frames in the sheet's place, in the job and in its clips", function()
    local job = support.job({
      { name = "a", image = block(4, 4), clip = "all", duration = 10, loop = false },
      { name = "s", image = noise(8, 4), clip = "all", duration = 50 },
      { name = "z", image = block(8, 4), clip = "all", duration = 30 },
    }, {
      atlas.stage {
        name = "by_index",
        run = function(made)
          made.clips.last = { frames = { 3 } }
        end,
      } {},
      atlas.split { cell = 4, only = "s" },
      atlas.pack {},
      atlas.encode {},
    })
    assert.same({ "a", "s/0001", "s/0002", "z" }, names(job.frames))
    local clips = support.map(job).clips
    assert.same({ frames = { 0, 1, 2, 3 }, durations = { 10, 50, 50, 30 }, loop = false }, clips.all)
    assert.same({ frames = { 1, 2 }, durations = { 50, 50 }, loop = false }, clips.s)
    assert.same({ 3 }, clips.last.frames)
  end)

  it("takes a clip's name and timing, and lists each frame once in it", function()
    local sheets = { { name = "a", image = noise(8, 4), clip = "run" }, { name = "b", image = noise(4, 4) } }
    local job = support.job(sheets, { atlas.split { cell = 4, clip = "run", fps = 10, loop = false } })
    assert.same({ "a/0001", "a/0002", "b/0001" }, names(job.clips.run.frames))
    assert.same({ { 100, 100, 100 }, false }, { job.clips.run.durations, job.clips.run.loop })
    assert.is_nil(job.clips.a)
  end)

  it("passes over a data frame, and says when it has cut nothing", function()
    local job = support.job(
      { { name = "d", image = noise(8, 8), data = true } },
      { atlas.split { cell = 4 } }
    )
    assert.same({ "d" }, names(job.frames))
    contains(support.warnings(job)[1], "did nothing")
  end)

  it("refuses options that contradict each other before it runs", function()
    contains(support.error_of(atlas.split, {}), "needs `cell")
    contains(support.error_of(atlas.split, { islands = true, cell = 4 }), "without a grid")
    contains(support.error_of(atlas.split, { cell = 4, gap = 2 }), "`spacing`")
  end)

  it("finds the same 45 figures in a real sheet as its islands do", function()
    local file = support.shared "data/stills/grid-sheet/sheet.png"
      or pending "the grid sheet is not in ../shared"
    local cells = support.job(nil, { atlas.images(file), atlas.split { columns = 9, rows = 5 } }).frames
    local islands = support.job(nil, { atlas.images(file), atlas.split { islands = true } }).frames
    assert.same({ 45, 45, 192, 256 }, { #cells, #islands, cells[1].image.width, cells[1].image.height })
    local spilt = { [12] = 4, [13] = -4 } -- the twelfth figure reaches four pixels into the next cell
    for index, frame in ipairs(cells) do
      assert.equal(frame.image:ink() + (spilt[index] or 0), islands[index].image:ink())
    end
  end)
end)
