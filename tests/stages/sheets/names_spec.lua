local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local contains, names = support.contains, figures.names

-- Three tall figures over two that crouch, in cells of 30x50.
local function poses()
  local tall, low = figures.block(12, 40), figures.block(20, 20)
  return figures.sheet(
    90,
    100,
    { { tall, 8, 5 }, { tall, 38, 5 }, { tall, 68, 5 }, { low, 4, 75 }, { low, 34, 75 } }
  )
end

local function run(...)
  return support.job({ { name = "s", image = poses() } }, { ... })
end

local CUTS = {
  grid = function(options)
    options.cell = { 30, 50 }
    return atlas.split(options)
  end,
  islands = function(options)
    options.islands = true
    return atlas.split(options)
  end,
}

for kind, split in pairs(CUTS) do
  describe("split by " .. kind, function()
    it("names single sprites", function()
      local job = run(split { names = { "a", "b", "c", "d", "e" } })
      assert.same({ { "a", "b", "c", "d", "e" }, {} }, { names(job.frames), job:clip_names() })
      assert.same({}, run(split { animated = false }):clip_names())
      assert.equal(5, #run(split { names = { "a", "b", "c", "d", "e" }, clip = "all" }).clips.all.frames)
    end)

    it("makes a clip of each row, which ends with its last figure", function()
      local job = run(split { clips = { "walk", "duck" }, fps = 10 })
      assert.same({ "duck", "walk" }, job:clip_names())
      assert.same({ "walk/0001", "walk/0002", "walk/0003" }, names(job.clips.walk.frames))
      assert.same(
        { { "duck/0001", "duck/0002" }, { 100, 100 } },
        { names(job.clips.duck.frames), job.clips.duck.durations }
      )
      assert.equal("run/0005", run(split { clips = { "run", "run" } }).clips.run.frames[5].name)
    end)

    it("gives all poses one cell and one factor, whatever their clips", function()
      local sized = atlas.scale { height = 80, of = "ink", filter = "nearest" }
      local job = run(split { clips = { "walk", "duck" } }, atlas.align "world", sized)
      assert.same(figures.cell(job.frames[1]), figures.cell(job.frames[5]))
      for _, cut in ipairs { { clips = { "walk", "duck" } }, { names = { "a", "b", "c", "d", "e" } } } do
        local frames = run(split(cut), sized).frames
        assert.same(
          { 80, 40 },
          { figures.cropped(frames[1].image).height, figures.cropped(frames[5].image).height }
        )
      end
    end)

    it("says how many names it needs", function()
      contains(support.error_of(run, split { names = { "a" } }), "s has 5 cells with ink", "`names` has 1")
      contains(support.error_of(run, split { clips = { "a" } }), "s has 2 rows", "`clips` has 1")
    end)
  end)
end

describe("split's names", function()
  it("start with the sheet's if there are several, and leave the sheets' own clip", function()
    local job =
      support.job(figures.clip("s", { poses(), poses() }), { CUTS.grid { clips = { "walk", "duck" } } })
    assert.same({ "s/1/duck", "s/1/walk", "s/2/duck", "s/2/walk" }, job:clip_names())
  end)

  it("are checked before it runs", function()
    contains(support.error_of(CUTS.grid, { names = { "a", "a" } }), "twice")
    contains(support.error_of(CUTS.grid, { clips = { "a", 2 } }), "entry 2 of `clips`")
    contains(support.error_of(CUTS.grid, { clips = { "a" }, clip = "b" }), "exclude each other")
    contains(support.error_of(CUTS.grid, { animated = false, fps = 3 }), "single sprites")
  end)
end)
