local scene = require "stages.key.scene"
local support = require "support"

local function project()
  local box = support.sandbox()
  for index = 1, 12 do
    box:write(
      ("big/big_%d.png"):format(index),
      scene.figure(96, 96, scene.disc(48, 48, 28 + index, { 20 * index, 90, 40 }))
    )
    box:write(
      ("small/small_%d.png"):format(index),
      scene.figure(32, 32, scene.disc(16, 16, index, { 9, 9 * index, 200 }))
    )
  end
  return box
end

local function run(box, budget, steps)
  local text =
    'atlas.pipeline "a" { budget = %s, %s,\n atlas.trim {}, atlas.pack {}, atlas.encode { format = "png" } }'
  return box:script(text:format(budget, steps), "--report", "report.json")
end

local function assert_fits(box, steps)
  local result = run(box, '"150kB"', steps)
  assert.equal(0, result.status, result.err)
  local bytes = box:json("report.json").pipelines[1].memory.atlas_bytes
  assert.is_true(bytes <= 150000 and bytes > 80000, bytes)
end

local SOURCES = 'atlas.images "big", atlas.images "small"'

describe("a budget", function()
  it("that is kept shows in the report, and changes no file", function()
    local box = project()
    run(box, "nil", SOURCES)
    local files = box:snapshot "out"
    assert.matches("budget +%d+%% of 1.05 MB", run(box, '"1 MiB"', SOURCES).out)
    assert.same(files, box:snapshot "out")
  end)

  it("that is passed fails the run with each clip's cost, whatever catches the error", function()
    local box = project()
    local result = run(box, '"150kB"', SOURCES)
    assert.equal(1, result.status)
    assert.matches(
      "over the budget of 150.0 kB\n +2%d%d.%d kB  big %(12 frames%)\n +1%d.%d kB  small",
      result.err
    )
    assert.same({}, box:list "out")
    local caught = "pcall(atlas.pipeline 'a', { budget = 9000, atlas.images 'big', atlas.pack {} })"
    assert.equal(1, box:script(caught).status)
  end)

  it("suggests steps that fit, for pictures", function()
    local box = project()
    local said = run(box, '"150kB"', SOURCES).err
    assert_fits(box, SOURCES .. ", " .. said:match "add (atlas.scale %b{}) before trim at script.lua:2")
    assert_fits(box, SOURCES .. ", " .. said:match "12 frames a second takes.- add (atlas.select %b{})")
  end)

  it("suggests options that fit, for a video that is scaled already", function()
    local box = project()
    assert.equal(0, box:shell("ffmpeg -r 24 -i big/big_%d.png -c:v ffv1 big.mkv").status)
    local steps = 'atlas.video { "big.mkv", %s }, atlas.scale { %s }, atlas.alpha_floor {}'
    local said = run(box, '"150kB"', steps:format("count = 12", "height = 120")).err
    assert_fits(box, steps:format("", said:match "(height = %d+) in scale"))
    assert_fits(box, steps:format(said:match "(fps = %d+) in video", "height = 120"))
  end)

  it("must be a size with its unit", function()
    for _, value in ipairs { "16", '"16"', '"lots"', "true" } do
      assert.matches('a size such as "16MB"', run(support.sandbox(), value, SOURCES).err)
    end
  end)
end)

describe("the report", function()
  it("says when an atlas is no smaller than a grid sheet", function()
    local box = project()
    assert.not_matches("no smaller", run(box, "nil", SOURCES).out)
    local opaque = ", atlas.stage { name = 'f', frame = function(f) f.image:fill(#f.name, 0, 0, 255) end } {}"
    assert.matches("no smaller than a grid sheet.*atlas.key", run(box, "nil", SOURCES .. opaque).out)
  end)
end)
