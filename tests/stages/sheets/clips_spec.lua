local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local contains, names = support.contains, figures.names

-- Frames a1 to a4 in clip a, lasting 10 to 40 ms, and b1 and b2 in clip b.
local function run(...)
  local frames = {}
  for index, name in ipairs { "a1", "a2", "a3", "a4", "b1", "b2" } do
    local image = figures.block(4, 2):padded(2, 3, 4, 1)
    frames[index] = { name = name, image = image, clip = name:sub(1, 1), duration = 10 * index }
  end
  return support.job(frames, { ... })
end

local function played(job, name)
  local parts = {}
  for at, frame in ipairs(job.clips[name].frames) do
    parts[at] = ("%s:%g"):format(frame.name, job.clips[name].durations[at])
  end
  return table.concat(parts, " ")
end

describe("clip", function()
  it(
    "makes a clip of names, patterns and numbers, which keep their durations and their other clips",
    function()
      local job = run(atlas.clip { "mix", frames = { "b*", "a1", 2, -1 } }, atlas.pack {}, atlas.encode {})
      assert.same(
        { frames = { 4, 5, 0, 1, 5 }, durations = { 50, 60, 10, 20, 60 }, loop = true },
        support.map(job).clips.mix
      )
      assert.equal("b1:50 b2:60", played(job, "b"))
    end
  )

  it("takes a span, forwards or backwards", function()
    assert.equal("a2:20 a3:30", played(run(atlas.clip { "c", frames = "a*", from = 2, to = -2 }), "c"))
    assert.equal("a4:40 a2:20", played(run(atlas.clip { "a", from = -1, to = 1, step = 2 }), "a"))
  end)

  it("sets durations and looping, for several clips by a pattern", function()
    local job = run(atlas.clip { "*", fps = 8, loop = false }, atlas.clip { "b", durations = { 5, 7.5 } })
    assert.equal("a1:125 a2:125 a3:125 a4:125", played(job, "a"))
    assert.equal("b1:5 b2:7.5", played(job, "b"))
    assert.same({ false, false }, { job.clips.a.loop, job.clips.b.loop })
    assert.equal("b1:9 b2:9", played(run(atlas.clip { "b", duration = 9 }), "b"))
  end)

  it("plays there and back without showing an end twice", function()
    assert.equal("a1:10 a2:20 a3:30 a4:40 a3:30 a2:20", played(run(atlas.clip { "a", pingpong = true }), "a"))
    assert.equal("b1:50 b2:60 b1:50", played(run(atlas.clip { "b", pingpong = true, loop = false }), "b"))
  end)

  it("renames a clip by moving its frames", function()
    local job = run(atlas.clip { "jump", frames = "b*", move = true })
    assert.same({ "b1:50 b2:60", "jump" }, { played(job, "jump"), job.frames[5].clip })
    assert.is_nil(job.clips.b)
  end)

  it("names the cause of each mistake", function()
    local function problem(options)
      return support.error_of(function()
        run(atlas.clip(options))
      end)
    end
    contains(problem { "walk", fps = 3 }, "no clip 'walk'", "the clips are a, b", "give its `frames`")
    contains(problem { "c", frames = "z*" }, '"z*" in `frames`', "a1, a2, ..., b2")
    contains(problem { "c", frames = { 7 } }, "frame 7", "only 6")
    contains(problem { "c", frames = { 0 } }, "counted from 1")
    contains(problem { "c", frames = {} }, "`frames` is empty")
    contains(problem { "a", to = 9 }, "`to` asks for frame 9", "only 4")
    contains(problem { "a", durations = { 1, 2 } }, "4 frames but 2 `durations`")
    contains(problem { "b", durations = { 1, -2 } }, "entry 2 of `durations`")
    contains(problem { "a", fps = 1, duration = 2 }, "exclude each other")
    contains(problem { "" }, "not empty")
  end)
end)

describe("select", function()
  it("keeps the frames named, in that order, in the job and in its clips", function()
    local job = run(atlas.select { "b2", "a3", "a*" })
    assert.same({ "b2", "a3", "a1", "a2", "a4" }, names(job.frames))
    assert.same({ "a3:30 a1:10 a2:20 a4:40", "b2:60" }, { played(job, "a"), played(job, "b") })
  end)

  it("leaves frames out, and with them a clip that has no others", function()
    local job = run(atlas.select { except = { "b*", "a2" } })
    assert.same({ "a1", "a3", "a4" }, names(job.frames))
    assert.is_nil(job.clips.b)
    assert.same({ "a1", "a3", "b1" }, names(run(atlas.select { step = 2 }).frames))
  end)

  it("leaves a clip's own order alone", function()
    local job = run(atlas.clip { "c", frames = { 3, 1, 2, 1 } }, atlas.select { 1, 3 })
    assert.equal("a3:30 a1:10 a1:10", played(job, "c"))
  end)

  it("frees the name of a frame that it drops", function()
    local again = atlas.stage {
      name = "again",
      run = function(job)
        job:add_frame { name = "a1", image = figures.block(1, 1) }
      end,
    }
    assert.same({ "b1", "a1" }, names(run(atlas.select "b1", again {}).frames))
  end)

  it("refuses to keep nothing, and warns of an `except` that does nothing", function()
    contains(support.error_of(run, atlas.select { except = "*" }), "no frame would be left")
    contains(support.error_of(atlas.select, {}), "needs frames to keep")
    contains(support.warnings(run(atlas.select { except = "z" }))[1], 'matches "z" in `except`')
  end)
end)

describe("pivot", function()
  it("sets a named point, a fraction or pixels, of the cell or of the ink", function()
    for options, pivot in pairs {
      [{ "bottom" }] = { 5, 6 },
      [{ "top-right", x = -1, y = 0.5 }] = { 9, 0.5 },
      [{ x = 3, y = 20 }] = { 3, 20 },
      [{ fraction = { 0.25, 0.5 } }] = { 2.5, 3 },
      [{ "bottom", of = "ink" }] = { 4, 5 },
    } do
      local job = run(atlas.pivot(options), atlas.trim {}, atlas.pack {}, atlas.encode {})
      assert.same(pivot, support.map(job).frames[6].pivot)
    end
  end)

  it("keeps to `only`, and follows a later scale", function()
    local job = run(atlas.pivot { "bottom-left", only = "b*" }, atlas.scale { factor = 2 })
    assert.same({ { 10, 6 }, { 0, 12 } }, { job.frames[1].pivot, job.frames[5].pivot })
  end)

  it("needs a point", function()
    contains(support.error_of(atlas.pivot, {}), "needs a point")
    contains(support.error_of(atlas.pivot, { "centre" }), 'did you mean "center"?')
  end)
end)
