local rerun = require "support.rerun"
local support = require "support"

local SCRIPT = [[
local calls = 0
local mark = atlas.stage { name = "mark", frame = function(frame)
  calls, frame.pivot, frame.boxes = calls + 1, { 8, 30 }, { hit = { 4, 6, 10, 12 } }
end }
atlas.pipeline "a" { %s, atlas.images "walk", atlas.key {}, mark {}, atlas.alpha_floor { max = 9 }, %s,
  atlas.trim {}, atlas.pack {}, atlas.encode { format = "png" }, atlas.export "pixi" }
print(calls)]]

local function project()
  local box = support.sandbox()
  rerun.film(box, "walk", 4, { 220, 180, 40 })
  return box
end

local function colors_and_least_alpha(image)
  local seen, count, least = {}, 0, 255
  for pixel in image:bytes():gmatch "...." do
    count, seen[pixel] = count + (seen[pixel] and 0 or 1), true
    least = pixel:byte(4) > 0 and math.min(least, pixel:byte(4)) or least
  end
  return count, least
end

describe("resolutions", function()
  it("give one verified atlas each, from one pass, and leave the first as it was", function()
    local box = project()
    box:script(SCRIPT:format("false", "false"))
    local alone = box:snapshot "out"
    local result = box:script(SCRIPT:format("resolutions = { 1, 0.5 }", "false"))
    assert.matches("^4\n.*a: 4 frames, verified.*a@0.5x: 4 frames, verified", result.out)
    for name, bytes in pairs(alone) do
      assert.equal(bytes, box:read("out/" .. name), name)
    end
    local map = box:json "out/a@0.5x.json"
    assert.same({ 0.5, "a@0.5x.png" }, { map.resolution, map.pages[1].image })
    local frame = map.frames[1]
    assert.same({ { 24, 20 }, { 4, 15 }, { 2, 3, 5, 6 } }, { frame.size, frame.pivot, frame.boxes.hit })
  end)

  it("floor and quantize after scaling, and are cached", function()
    local box, script = project(), SCRIPT:format("resolutions = { 0.75, 1 }", "atlas.quantize { colors = 8 }")
    rerun.check(box, script)
    assert.matches("scale alpha_floor quantize trim", rerun.check(box, script))
    assert.is_true(colors_and_least_alpha(box:image "out/a@0.75x.png") <= 8)
    box:script(SCRIPT:format("resolutions = { 0.75 }", "false"))
    assert.is_true(select(2, colors_and_least_alpha(box:image "out/a@0.75x.png")) > 9)
  end)

  it("keep the pixels of pixel art square, whatever --set does to the script's own scale", function()
    local box = support.sandbox()
    box:write("dot.png", require("atlasrun").image(4, 4):fill(200, 0, 0, 255, 1, 1, 2, 2))
    local steps =
      'atlas.images "dot.png", atlas.scale { factor = 2 }, atlas.pack {}, atlas.encode { format = "png" }'
    box:script(('atlas.pipeline "a" { resolutions = { 3 }, %s }'):format(steps), "--set", "scale.factor=1")
    assert.same({ "a@3x.json", "a@3x.png" }, box:list "out")
    assert.same(
      { 36, 2 },
      { box:image("out/a@3x.png"):ink(), (colors_and_least_alpha(box:image "out/a@3x.png")) }
    )
  end)

  it("are each held to the budget", function()
    local result = project():script(SCRIPT:format('resolutions = { 1, 2 }, budget = "15kB"', "false"))
    assert.matches("a@2x: the pages take.*a scale of", result.err)
  end)

  it("must be different factors", function()
    for list, cause in pairs {
      ["{ 1, 1.0 }"] = "twice",
      ["{ 0 }"] = "number from",
      ['{ "hd" }'] = "number",
      ["{}"] = "resolutions",
    } do
      local result = project():script(SCRIPT:format("resolutions = " .. list, "false"))
      assert.equal(2, result.status)
      support.contains(result.err, cause)
    end
  end)
end)
