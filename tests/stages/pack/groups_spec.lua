local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"

local function frame(name, clip, seed)
  return { name = name, clip = clip, image = packing.tile(8, 8, seed) }
end

local function grouped(frames, group, step)
  return support.job(frames, {
    step or false,
    atlas.dedupe {},
    atlas.pack { group = group },
    atlas.bleed {},
    atlas.encode { format = "png" },
  })
end

describe("pack's groups", function()
  it("keep each clip on pages of its own, and the frames of no clip together", function()
    local frames = {
      frame("a", "walk", 1),
      frame("b", nil, 2),
      frame("c", "run", 3),
      frame("d", "walk", 4),
      frame("e", nil, 5),
    }
    assert.equal("1 2 3 1 2", packing.pages_of(grouped(frames, "clip")))
    assert.equal("1 1 1 1 1", packing.pages_of(grouped(frames, nil)))
  end)

  it("keep each folder on pages of its own", function()
    local frames = {}
    for index, name in ipairs { "hero/walk_1", "top", "hero/run_1", "hero/hat/1", "heron/1", "other" } do
      frames[index] = frame(name, nil, index)
    end
    assert.equal("1 2 1 3 4 2", packing.pages_of(grouped(frames, "folder")))
  end)

  it("store a shared piece once in each group", function()
    local job = grouped(
      { frame("a", "walk", 1), frame("b", "run", 1), frame("c", "run", 1), frame("d", "walk", 1) },
      "clip"
    )
    assert.equal("1 2 2 1", packing.pages_of(job))
    assert.equal(2, #job.pieces)
    assert.is_true(support.map(job).pages[2].bled)
  end)

  it("make no page for a clip without ink", function()
    local job =
      grouped({ { name = "a", clip = "gone", image = atlas.image(4, 4) }, frame("b", "run", 1) }, "clip")
    assert.equal("- 1", packing.pages_of(job))
  end)

  it("follow the clips that a script has made, joining those that share a frame", function()
    local recut = atlas.stage {
      name = "recut",
      run = function(job)
        job.clips = { idle = { frames = { 1, 2 } }, jump = { frames = { 3 } }, turn = { frames = { 2, 4 } } }
      end,
    }
    local frames = { frame("a", "all", 1), frame("b", "all", 2), frame("c", "all", 3), frame("d", "all", 4) }
    local job = grouped(frames, "clip", recut {})
    assert.equal("1 1 2 1", packing.pages_of(job))
    assert.equal("jump", job.frames[3].clip)
  end)
end)
