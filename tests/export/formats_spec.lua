-- What the engine tests cannot see, or need no engine to see.
local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local json = require "atlasrun.util.json"
local support = require "support"

local contains = support.contains

local function export(frames, format, encoding)
  local steps = {
    atlas.trim {},
    atlas.pack {},
    atlas.encode(encoding),
    atlas.verify { tolerance = 99 },
    atlas.export(type(format) == "table" and format or { format }),
  }
  local job = support.job(frames, steps)
  return support.files(job), job
end

-- A 3x2 block at (4, 1) of a 10x8 cell.
local function block(name, fields)
  local frame = fields or {}
  frame.name, frame.image = name, atlas.image(10, 8):fill(200, 90, 30, 255, 4, 1, 3, 2)
  return frame
end

local function clip_of(durations)
  local frames = {}
  for index, duration in ipairs(durations) do
    frames[index] = block("f" .. index, { clip = "go", duration = duration })
  end
  return frames
end

describe("the formats", function()
  it("measure a trimmed frame each in its own way", function()
    local frames = { block("a", { pivot = { 2.5, 6 } }) }
    contains(
      export(frames, "libgdx")["spec.libgdx.atlas"],
      "a\n  bounds: 1, 1, 3, 2\n  offsets: 4, 5, 10, 8\n  pivot: 3, 2\n"
    )
    contains(export(frames, "godot")["spec.godot.tres"], "margin = Rect2( 4, 1, 7, 6 )", "Vector2( 2.5, 6 )")
    contains(
      export(frames, { sparrow = { trim = true } })["spec.sparrow.xml"],
      'frameX="-4" frameY="-1" frameWidth="10" frameHeight="8" pivotX="2.5"'
    )
    contains(export(frames, "sparrow")["spec.sparrow.xml"], 'width="10" height="8" pivotX="2.5"')
    contains(export(frames, "css")["spec.css.css"], "padding: 1px 3px 5px 4px")
    local entry = json.decode(export(frames, "pixi")["spec.pixi.json"]).frames.a
    assert.same(
      { { x = 4, y = 1, w = 3, h = 2 }, { x = 0.25, y = 0.75 } },
      { entry.spriteSourceSize, entry.anchor }
    )
  end)

  it("warn that they cannot mark a data page", function()
    local _, job = export({ block("a", { data = true }) }, "phaser")
    contains(support.warnings(job)[1], "spec.webp holds data")
  end)

  it("give an engine without WebP the verified pixels as a PNG", function()
    local files, job = export({ support.sprite(20, 20) }, "love", { quality = 50 })
    assert.is_true(codec.decode(files["spec.love.png"]):equals(codec.decode(job.pages[1].bytes)))
    contains(support.notes(job)[1], "love cannot read WebP")
    assert.is_nil(export({ block "a" }, "love", { format = "png" })["spec.love.png"])
  end)

  it("all take a clip of no length", function()
    for _, format in ipairs(support.exporters) do
      for name, bytes in pairs(export(clip_of { 0, 0 }, format, { format = "png" })) do
        assert.is_nil(bytes:find "[ -]nan%f[%A]" or bytes:find "[ -]inf%f[%A]", name)
      end
    end
  end)
end)

describe("godot", function()
  local function timing(durations)
    local text = export(clip_of(durations), "godot")["spec.godot.tres"]
    return (text:match('"frames": %[(.-)%]'):gsub("%D", "")), tonumber(text:match '"speed": (%S+)')
  end

  it("repeats frames only as far as their durations need", function()
    assert.same({ "123", 30 }, { timing { 33, 34, 33 } })
    assert.same({ "1122233", 20 }, { timing { 100, 150, 100 } })
    assert.same({ "13", 10 }, { timing { 100, 0, 100 } })
  end)

  it("bounds the repeats of a clip with a very long hold", function()
    local frames, speed = timing { 7, 3600000 }
    assert.is_true(#frames <= 10002)
    assert.near(3600.007, #frames / speed, 0.01)
  end)
end)

describe("libgdx", function()
  it("keeps a clip's length in whole milliseconds", function()
    local durations = {}
    for duration in
      export(clip_of { 1000 / 24, 1000 / 24, 1000 / 24 }, "libgdx")["spec.libgdx.atlas"]:gmatch "duration: (%d+)"
    do
      durations[#durations + 1] = duration
    end
    assert.same({ "42", "41", "42" }, durations)
  end)

  it("warns of a clip that a frame's name would join", function()
    local files, job = export({ block "go", block("go_1", { clip = "go" }) }, "libgdx")
    contains(support.warnings(job)[1], 'is left out: "go"')
    assert.is_nil(files["spec.libgdx.atlas"]:find "index")
  end)
end)

describe("base64", function()
  it("agrees with the system's at every length round a chunk's end", function()
    local box, random = support.sandbox(), support.random(1)
    for _, length in ipairs { 0, 1, 2, 3, 4, 5, 6, 7, 6143, 6144, 6145, 13000 } do
      local bytes = (" "):rep(length):gsub(".", function()
        return string.char(random(0, 255))
      end)
      box:write("bytes", bytes)
      assert.equal(box:shell("base64 < bytes | tr -d '\\n'").out, atlas.base64(bytes))
    end
  end)

  it("refuses what is not a string", function()
    contains(support.error_of(atlas.base64, atlas.image(1, 1)), "atlas.base64 takes a string")
  end)
end)
