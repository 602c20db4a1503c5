-- What the engines that draw whole frames get beyond rectangles.
local atlas = require "atlasrun"
local json = require "atlasrun.util.json"
local support = require "support"

local contains = support.contains

local function export(frames, formats, ...)
  local steps =
    { { ... }, atlas.trim {}, atlas.pack {}, atlas.encode { format = "png" }, atlas.export(formats) }
  return support.files(support.job(frames, steps))
end

local function block(name, fields)
  local frame = fields or {}
  frame.name, frame.image = name, frame.image or atlas.image(20, 16):fill(200, 90, 30, 255, 4, 1, 3, 2)
  return frame
end

local function clip_of(names, duration)
  local frames = {}
  for index, name in ipairs(names) do
    frames[index] = block(name, { clip = "go", duration = duration })
  end
  return frames
end

local mark = atlas.stage {
  name = "mark",
  frame = function(frame)
    frame.slice, frame.meta = { 1, 2, 3, 4 }, { tags = atlas.json.object {} }
    frame.boxes, frame.points =
      { content = { 5, 6, 8, 2 }, ["a: b"] = { 0.4, 0, 2.4, 3 } }, { hand = { 7, 1 } }
  end,
}

describe("game data", function()
  local files

  setup(function()
    local events = atlas.clip { "go", events = { [2] = { "step", "dust" } } }
    files = export(clip_of { "a", "b" }, { "pixi", "phaser", "libgdx", "css" }, mark {}, events)
  end)

  it("reaches PixiJS and Phaser", function()
    local pixi, phaser = json.decode(files["spec.pixi.json"]), json.decode(files["spec.phaser.json"])
    assert.same({ left = 1, top = 2, right = 3, bottom = 4 }, pixi.frames.a.borders)
    assert.same({ x = 1, y = 2, w = 16, h = 10 }, phaser.textures[1].frames[1].scale9Borders)
    for _, entry in ipairs { pixi.frames.a, phaser.textures[1].frames[1] } do
      assert.same({ { 5, 6, 8, 2 }, { 7, 1 } }, { entry.boxes.content, entry.points.hand })
    end
    contains(files["spec.pixi.json"], '"meta": {"tags": {}}')
    assert.same({ { 1, "step" }, { 1, "dust" } }, pixi.clips.go.events)
    assert.same(pixi.clips.go.events, phaser.anims[1].events)
  end)

  it("reaches libGDX in its own order, and with y up", function()
    contains(
      files["spec.libgdx.atlas"],
      "  split: 1, 3, 2, 4\n  pad: 5, 7, 6, 8\n  box.a%3A%20b: 0, 13, 3, 3\n  box.content: 5, 8, 8, 2\n  point.hand: 7, 15\n",
      "  index: 1\n  duration: 41\n  loop: 1\n  event.step: 1\n  event.dust: 1\n"
    )
  end)

  it("gives CSS a border image, with room for the content", function()
    contains(
      files["spec.css.css"],
      "padding: 6px 7px 8px 5px; border-image:",
      "2 3 4 1 fill / 2px 3px 4px 1px;"
    )
  end)
end)

describe("a page's URL", function()
  local function urls(image, options)
    local files = export({ image }, { css = options or {}, pixi = options or {}, phaser = options or {} })
    return {
      files["spec.css.css"]:match 'url%("(.-)"',
      json.decode(files["spec.pixi.json"]).meta.image,
      json.decode(files["spec.phaser.json"]).textures[1].image,
    }
  end

  it("changes with its bytes, and only then", function()
    local first, other = urls(support.sprite(20, 16, 1)), urls(support.sprite(20, 16, 2))
    assert.matches("^spec%.png%?v=%x+$", first[1])
    assert.same({ first[1], first[1], first[1] }, urls(support.sprite(20, 16, 1)))
    assert.same({ other[1], other[1], other[1] }, other)
    assert.not_equal(first[1], other[1])
  end)

  it("is the file's name with hash = false", function()
    assert.same({ "spec.png", "spec.png", "spec.png" }, urls(support.sprite(20, 16, 1), { hash = false }))
  end)

  it("holds for PixiJS's further sheets too", function()
    local files = export({ block("a", { alone = true }), block("b", { alone = true }) }, "pixi")
    assert.same(
      { "spec-2.pixi.json?v=" .. atlas.hash(files["spec-2.pixi.json"]) },
      json.decode(files["spec.pixi.json"]).meta.related_multi_packs
    )
  end)
end)

describe("phaser", function()
  local function file_of(frames, options)
    return json.decode(export(frames, { phaser = options or {} })["spec.phaser.json"])
  end

  it("names animations after the atlas, or as its options say", function()
    for _, case in ipairs {
      { {}, "spec/go", "spec" },
      { { prefix = "" }, "go", "spec" },
      { { key = "own" }, "own/go", "own" },
    } do
      local animation = file_of(clip_of { "a" }, case[1]).anims[1]
      assert.same({ case[2], case[3] }, { animation.key, animation.frames[1].key })
    end
  end)

  it("gives anchors to all frames if one has a pivot, and else to none", function()
    assert.is_nil(file_of({ block "a" }).textures[1].frames[1].anchor)
    local frames = file_of({ block "a", block("b", { pivot = { 5, 16 } }) }).textures[1].frames
    assert.same({ { x = 0.5, y = 0.5 }, { x = 0.25, y = 1 } }, { frames[1].anchor, frames[2].anchor })
  end)
end)

it("pixi puts a prefix before every use of a frame's name", function()
  local file = json.decode(export(clip_of { "a" }, { pixi = { prefix = "p/" } })["spec.pixi.json"])
  assert.same(
    { { "p/a" }, { "p/a" }, { "p/a" } },
    { atlas.text.keys(file.frames), file.animations.go, file.clips.go.frames }
  )
end)

describe("libgdx", function()
  local function text_of(frames, options)
    return export(frames, { libgdx = options or {} })["spec.libgdx.atlas"]
  end

  it("takes the indices from the files' numbers, where those rise", function()
    for wanted, names in pairs {
      ["3 7 10 "] = { "go_03", "go_07", "go_10" },
      ["1 2 "] = { "go_1@2x", "go_2@2x" },
      ["0 1 "] = { "go_2", "go_1" },
      ["0 1 2 "] = { "v2/a", "v3/b", "v4/c" },
      ["0 "] = { "go_99999999999" },
    } do
      local indices = ""
      for index in text_of(clip_of(names)):gmatch "index: (%d+)" do
        indices = indices .. index .. " "
      end
      assert.equal(wanted, indices)
    end
  end)

  it("gives an empty frame a clear pixel, on a page of its own if it must", function()
    local ring = atlas.image(20, 16):fill(9, 9, 9, 255):fill(0, 0, 0, 0, 2, 2, 16, 12)
    for _, image in ipairs { ring, atlas.image(20, 16):fill(9, 9, 9, 255) } do
      local files =
        export({ block("a", { image = image }), block("b", { image = atlas.image(9, 7) }) }, "libgdx")
      local page, x, y = ("\n" .. files["spec.libgdx.atlas"]):match ".*\n(%S+)\nsize.-\nb\n  bounds: (%d+), (%d+), 1, 1\n  offsets: 0, 6, 9, 7\n"
      assert.equal(image == ring and "spec.png" or "spec.libgdx.clear.png", page)
      assert.equal(image == ring and "4,4" or "0,0", x .. "," .. y)
    end
  end)

  it("filters all but pixel art", function()
    local soft = block("b", { image = atlas.image(4, 4):fill(9, 9, 9, 128) })
    contains(text_of { block "a" }, "filter: Nearest, Nearest")
    contains(text_of { block "a", soft }, "filter: Linear, Linear")
    contains(text_of({ block "a" }, { filter = "linear" }), "filter: Linear, Linear")
    contains(text_of({ soft }, { filter = "nearest" }), "filter: Nearest, Nearest")
  end)
end)

it("each resolution says its scale, and keeps the pipeline's name for the game", function()
  local box = support.sandbox()
  box:write("in/go_1.png", support.sprite(20, 16, 1))
  box:write("in/go_2.png", support.sprite(20, 16, 2))
  local result =
    box:script [[atlas.pipeline "a" { resolutions = { 0.5 }, atlas.images "in", atlas.pack {}, atlas.encode {},
    atlas.export { "pixi", "phaser", "libgdx", "css" } }]]
  assert.equal(0, result.status, result.err)
  local phaser = box:json "out/a@0.5x.phaser.json"
  assert.same({ 0.5, "a/go" }, { phaser.textures[1].scale, phaser.anims[1].key })
  assert.equal("0.5", box:json("out/a@0.5x.pixi.json").meta.scale)
  contains(box:read "out/a@0.5x.libgdx.atlas", "\nscale: 0.5\n")
  contains(box:read "out/a@0.5x.css.css", '[data-atlas="a"][data-frame="go_1"]', "width: 20px; height: 16px;")
end)
