local atlas = require "atlasrun"
local support = require "support"

local function number(image, index)
  image:set(0, 0, index, 0, 0, 255)
end

describe("draw", function()
  it("adds a clip of frames that start clear, counted from 1", function()
    local job = support.job(
      nil,
      { atlas.draw { number, clip = "n", count = 3, size = { 4, 2 }, fps = 10, loop = false } }
    )
    assert.equal(3, #job.frames)
    for index, frame in ipairs(job.frames) do
      assert.equal("n/000" .. index, frame.name)
      assert.is_true(frame.image:equals(atlas.image(4, 2):fill(index, 0, 0, 255, 0, 0, 1, 1)))
    end
    assert.same({ { 100, 100, 100 }, false }, { job.clips.n.durations, job.clips.n.loop })
  end)

  it("names one frame after the pipeline by default", function()
    local job = support.job(nil, { atlas.draw { number, size = 2 } })
    assert.same({ 1, "spec/0001" }, { #job.frames, job.frames[1].name })
  end)

  it("takes an image that the function returns", function()
    local sprite = support.sprite(6, 6)
    local function give()
      return sprite
    end
    assert.is_true(support.job(nil, { atlas.draw { give, size = 6 } }).frames[1].image:equals(sprite))
  end)

  it("keeps a frame apart from the handle that the script holds", function()
    local first
    local function spoil(image, index)
      first = first or image
      number(first, index)
    end
    assert.equal(
      1,
      (support.job(nil, { atlas.draw { spoil, size = 2, count = 2 } }).frames[1].image:get(0, 0))
    )
  end)

  it("sends every frame of several batches through the steps after it", function()
    local job = support.job(
      nil,
      { atlas.draw { number, size = 2048, count = 5 }, atlas.scale { height = 8, filter = "nearest" } }
    )
    assert.same({ 5, 5 * 64 }, { #job.frames, job.stats.cell_px })
  end)

  it("shows the line of an error in the function, and writes nothing", function()
    local box = support.sandbox()
    local result =
      box:script 'atlas.pipeline "p" { atlas.draw { size = 4, function(image)\nimage:circle(1, 1, -1, "red") end } }'
    assert.equal(2, result.status)
    support.contains(result.err, "script.lua:2:", "the radius must be from 0")
    assert.same({}, box:list "out")
  end)
end)

describe("pipelines/dots.lua", function()
  it("writes a 3600x60 strip of growing dots and its page, and says what packing would save", function()
    local box = support.sandbox()
    local result = box:run("--out", "out", support.root .. "/pipelines/dots.lua")
    assert.equal(0, result.status, result.err)
    assert.same({ "dots.html", "dots.json", "dots.png" }, box:list "out")
    assert.is_true(tonumber(result.out:match "would save (%d+)%%") > 50)
    local strip, ink = box:image "out/dots.png", 0
    assert.same({ 3600, 60 }, { strip.width, strip.height })
    for index = 0, 59 do
      local cell = strip:crop(60 * index, 0, 60, 60)
      assert.is_true(cell:ink() >= ink)
      ink = cell:ink()
      assert.equal(ink, cell:crop(1, 1, 58, 58):ink())
    end
    assert.are_not.same({ strip:get(30, 30) }, { strip:get(3570, 30) })
  end)
end)

describe("the example sprites", function()
  it("are what their script draws", function()
    local box = support.sandbox()
    assert.equal(0, box:run("--out", "drawn", support.root .. "/examples/art/sprites.lua").status)
    box:shell("cp -r " .. support.quote(support.root .. "/examples/sprites") .. " kept")
    assert.same(box:list "drawn", box:list "kept")
    for _, name in ipairs(box:list "kept") do
      assert.is_true(box:image("kept/" .. name):equals(box:image("drawn/" .. name)), name)
    end
  end)
end)
