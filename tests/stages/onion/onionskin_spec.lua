local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local figures = require "support.figures"
local fs = require "atlasrun.native.fs"
local support = require "support"

local block, clip, contains, notes = figures.block, figures.clip, support.contains, figures.notes

local FIGURE = figures.figure(20, 16)

local function at(x, y)
  return figures.sheet(40, 30, { { FIGURE, x, y } })
end

describe("onionskin", function()
  it("prints how far the second frame must move to lie on the first", function()
    local job = support.job(clip("a", { at(5, 5), at(8, 3), at(8, 3) }), { atlas.onionskin {} })
    assert.same({
      "onionskin a: a/1 -> a/2: shift (-3, 2), miss 0.000, one drawing, off its anchor",
      "onionskin a: a/2 -> a/3: shift (0, 0), miss 0.000, one drawing, steady",
    }, support.notes(job))
  end)

  it("measures as drawn, after pivots, and leaves the frames as they were", function()
    local frames = clip("a", { at(5, 5), at(8, 3) })
    frames[2].pivot = { 23, 13 }
    local job = support.job(frames, { atlas.onionskin { steady = true } })
    contains(notes(job), "shift (0, 0), miss 0.000, one drawing, steady; corner to corner (-3, 2)")
    assert.is_nil(rawget(job.frames[1], "pivot"))
    assert.is_true(job.frames[2].image:equals(at(8, 3)))
  end)

  it("puts each bound on the right side", function()
    -- One bar within another misses it by the difference over the sum.
    for narrow, verdict in pairs {
      [85] = "0.150, one drawing",
      [84] = "0.160, in doubt",
      [80] = "0.200, two drawings",
      [41] = "0.590, two drawings",
      [40] = "0.600, unrelated",
    } do
      local job = support.job(clip("a", { block(200 - narrow, 2), block(narrow, 2) }), { atlas.onionskin {} })
      contains(notes(job), "shift (0, 0), miss " .. verdict)
      assert.equal(narrow == 40 and 1 or 0, #support.warnings(job))
      if narrow == 40 then
        contains(support.warnings(job)[1], "frame list of clip 'a' looks wrong", "a/1 and a/2")
      end
    end
  end)

  it("keeps to its window", function()
    local job =
      support.job(clip("a", { at(2, 5), at(18, 5) }), { atlas.onionskin { window = 3, steady = true } })
    contains(notes(job), "shift (-3, ")
  end)

  it("compares a loop's ends, but does not warn of them or of an empty frame", function()
    local images = { block(40, 4), block(20, 4), block(8, 4), loop = true }
    local job =
      support.job(clip("b", { FIGURE, atlas.image(4, 4) }, clip("a", images)), { atlas.onionskin {} })
    contains(notes(job), "a/3 -> a/1 (loop): shift (0, 0), miss 0.667, unrelated", "b/2: a frame is empty")
    assert.same({}, support.warnings(job))
  end)

  it("says when there is nothing to compare", function()
    contains(
      support.warnings(support.job({ FIGURE, FIGURE }, { atlas.onionskin {} }))[1],
      "give the source a `clip`"
    )
  end)

  it("draws agreement white and drift coloured, over the frames at 1:1", function()
    for count = 2, 7 do
      local images = {}
      for index = 1, count do
        images[index] = at(index == 1 and 5 or 7, 5)
      end
      local files = support.files(support.job(clip("hero/run", images), { atlas.onionskin {} }))
      local picture = codec.decode(files["onionskin/spec.hero-run.png"])
      assert.same({ 255, 255, 255, 255 }, { picture:get(4 + 6, 4 + 12) })
      assert.same({ 16, 16, 20, 255 }, { picture:get(4 + 20, 4 + 1) })
      local r, g, b = picture:get(4, 4 + 12)
      assert.is_true(r > 140 and g == 16 and b == 20, "the first frame alone is red")
      local last = picture:crop(4 + (count - 1) * 26 + 2, 24, 12, 16)
      assert.is_true(last:equals(FIGURE:crop(0, 0, 12, 16)))
    end
  end)

  it("goes on in further rows when a strip is too long", function()
    local images = {}
    for index = 1, 40 do
      images[index] = block(1000, 2)
    end
    local files = support.files(support.job(clip("a", images), { atlas.onionskin {} }))
    local picture = codec.decode(files["onionskin/spec.a.png"])
    assert.same({ 8 * 1004 + 4, 10 + 5 * 9 }, { picture.width, picture.height })
  end)

  it("may stand after the layout and the output", function()
    local steps = { atlas.trim {}, atlas.pack {}, atlas.encode {}, atlas.verify {}, atlas.onionskin {} }
    contains(notes(support.job(clip("a", { at(5, 5), at(6, 5) }), steps)), "shift (-1, 0)")
  end)

  it("refuses two steps that would write the same pictures", function()
    local result = support
      .sandbox()
      :script 'atlas.pipeline "p" { atlas.images "in", atlas.onionskin {}, atlas.onionskin {} }'
    assert.equal(2, result.status)
    contains(result.err, "writes the same pictures", "folder")
  end)

  describe("as a check", function()
    local SCRIPT = [[%s(atlas.pipeline "p", {
      atlas.images "in", %s atlas.onionskin { steady = true }, atlas.pack {}, atlas.encode {} })]]
    local box

    before_each(function()
      box = support.sandbox()
      box:write("in/run_1.png", at(5, 5))
      box:write("in/run_2.png", at(6, 5))
    end)

    it("fails the run on one pixel of drift, even under pcall, and leaves the picture elsewhere", function()
      for _, call in ipairs { "local call = function(f, x) f(x) end; call", "pcall" } do
        local result = box:script(SCRIPT:format(call, ""))
        assert.equal(1, result.status)
        contains(result.err, "run_1 -> run_2: shift (-1, 0), miss 0.000", "atlas.align")
        assert.equal("png", codec.sniff(assert(fs.read(result.err:match "\nsee ([^\n]+)"))))
        assert.same({}, box:snapshot "out")
      end
    end)

    it("passes after align, with the pairs in the report", function()
      local result = box:script(SCRIPT:format("pcall", "atlas.align {},"), "--report", "report.json")
      assert.equal(0, result.status)
      assert.same({ "onionskin/p.run.png", "p.json", "p.webp" }, box:list "out")
      local line = "onionskin run: run_1 -> run_2: shift (0, 0), miss 0.000, one drawing, steady"
      contains(result.out, line)
      assert.equal(line, box:json("report.json").pipelines[1].notes[2])
    end)
  end)
end)
