local atlas = require "atlasrun"
local rerun = require "support.rerun"
local samples = require "stages.unpack.samples"
local support = require "support"

local SOURCE = [[
  atlas.images { "art", fps = 10 },
  atlas.pivot { x = 7, y = 9 },
  atlas.clip { "sway", frames = { 1, 2, 3, 2 }, durations = { 10, 20, 30, 40 }, loop = false },
]]

-- Builds an atlas of several pages, with an empty frame and a repeated one.
local function built(steps)
  local box = support.sandbox()
  for index = 1, 8 do
    box:write(
      ("art/run_%d.png"):format(index),
      index == 5 and atlas.image(20, 44) or support.sprite(20, 44, index % 7)
    )
  end
  box:write("art/wide.png", support.sprite(50, 12))
  local result = box:script(('atlas.pipeline "a" { %s %s }'):format(SOURCE, steps))
  assert.equal(0, result.status, result.err)
  return box
end

local function check_frames(box, job)
  assert.equal(9, #job.frames)
  for _, frame in ipairs(job.frames) do
    local pixels = frame.image:copy():map(function(_, _, _, alpha)
      if alpha == 0 then
        return 0, 0, 0, 0
      end
    end)
    assert.is_true(pixels:equals(box:image("art/" .. frame.name .. ".png")), frame.name)
    assert.near(7, frame.pivot[1], 1e-6)
    assert.near(9, frame.pivot[2], 1e-6)
  end
end

describe("what atlasrun wrote is unpacked exactly:", function()
  for format, case in pairs {
    map = { "a.json", "atlas.dice { cell = 8 }, atlas.dedupe { flips = true },", true },
    pixi = { "a.pixi.json", "atlas.dedupe {},", true },
    phaser = { "a.phaser.json", "atlas.dedupe {},", false },
    libgdx = { "a.libgdx.atlas", "atlas.dedupe {},", "'ccw'" },
    sparrow = { "a-*.sparrow.xml", "", false },
  } do
    it(format, function()
      local export = format == "map" and ""
        or format == "sparrow" and "atlas.export { sparrow = { trim = true } }"
        or ("atlas.export %q"):format(format)
      local steps =
        "atlas.trim {}, %s atlas.pack { max_size = 48, rotate = %s }, atlas.encode { format = 'png' }, %s"
      local box = built(steps:format(case[2], case[3], export))
      assert.is_true(#box:json("out/a.json").pages > 1)
      local job = support.job(nil, { atlas.unpack(box:path("out/" .. case[1])) })
      check_frames(box, job)
      assert.equal(8, #job:clip("run").frames)
      if format ~= "sparrow" then
        local sway = job:clip "sway"
        assert.same(
          { { 10, 20, 30, 40 }, false, "run_2" },
          { sway.durations, sway.loop, sway.frames[4].name }
        )
      end
    end)
  end
end)

it("a nine-slice comes back from the PixiJS export of another resolution", function()
  local box = support.sandbox()
  box:write("panel.png", atlas.image(20, 20):fill(9, 9, 9, 255))
  local result = box:script [[atlas.pipeline "a" { resolutions = { 0.5 }, atlas.images "panel.png",
    atlas.stage { name = "slice", frame = function(frame) frame.slice = { 2, 4, 6, 8 } end } {},
    atlas.pack {}, atlas.encode {}, atlas.export "pixi" }]]
  assert.equal(0, result.status, result.err)
  local job = support.job(nil, { atlas.unpack(box:path "out/a@0.5x.pixi.json") })
  assert.same({ 1, 2, 3, 4 }, { table.unpack(job.frames[1].slice) })
end)

describe("a nine-slice", function()
  it("comes back from each export that has one", function()
    local box, patch = support.sandbox(), atlas.image(26, 14):fill(90, 140, 220, 255, 1, 1, 24, 12)
    box:write("art/bar.9.png", patch:fill(0, 0, 0, 255, 7, 0, 10, 1):fill(0, 0, 0, 255, 0, 5, 1, 3))
    box:script [[atlas.pipeline "a" { atlas.images "art", atlas.pack {}, atlas.encode { format = "png" },
      atlas.export { "pixi", "phaser", "libgdx" } }]]
    for _, name in ipairs { "a.json", "a.pixi.json", "a.phaser.json", "a.libgdx.atlas" } do
      local frame = support.job(nil, { atlas.unpack(box:path("out/" .. name)) }):frame "bar"
      assert.same({ 6, 4, 8, 5 }, frame.slice, name)
    end
  end)
end)

describe("a run with unpack", function()
  local function folder()
    local box = support.sandbox()
    box:write("old/page.png", samples.page)
    for name, text in pairs(samples.texts) do
      box:write("old/" .. name, text)
    end
    return box
  end

  it("is written by init, and reports the old atlas", function()
    local box = folder()
    for _, name in ipairs(atlas.text.keys(samples.texts)) do
      assert.equal(0, box:run("init", "old/" .. name, name .. ".lua").status, name)
      support.contains(box:run(name .. ".lua", "--report", "r.json").out, "verified", "the old atlas")
      assert.same(
        { bytes = 4 * 13 * 3, file_bytes = #box:read "old/page.png" },
        box:json("r.json").pipelines[1].old_atlas
      )
    end
  end)

  it("comes from the cache, until the page changes", function()
    local box = folder()
    local script = [[atlas.pipeline "a" { atlas.unpack "old/aseprite.json", atlas.unpack "old/map.json",
      atlas.scale { height = %d }, atlas.pack {}, atlas.encode {} }]]
    rerun.check(box, script:format(10))
    assert.equal("unpack unpack", rerun.check(box, script:format(15)))
    box:script(script:format(20), "--report", "r.json")
    assert.equal(2 * 4 * 13 * 3, box:json("r.json").pipelines[1].old_atlas.bytes)
    box:write("old/page.png", support.sprite(13, 3))
    assert.equal("", rerun.check(box, script:format(15)))
  end)

  it("leaves the old atlas as it is", function()
    local box = built "atlas.pack {}, atlas.encode {}"
    local before = box:snapshot "out"
    assert.equal(0, box:run("init", "out/a.json").status)
    assert.equal(0, box:run("a.lua").status)
    for name, bytes in pairs(before) do
      assert.is_true(name:find "^%." ~= nil or box:read("out/" .. name) == bytes, name)
    end
  end)

  it("takes the picture of the data's own name, where the data names another", function()
    local sheet = support.shared "data/stills/grid-sheet/sheet.xml" or pending "needs ../shared"
    local job = support.job(nil, { atlas.unpack(sheet) })
    assert.same({ 45, 8 }, { #job.frames, #job:clip("walk").frames })
    support.contains(support.notes(job)[1], "sheet.png is taken")
  end)
end)
