local ase = require "support.aseprite"
local atlas = require "atlasrun"
local rerun = require "support.rerun"
local support = require "support"

local function sprite(seed, ...)
  local frames = { { ase.layer "a", ... }, {}, {} }
  for number, chunks in ipairs(frames) do
    table.insert(chunks, ase.image_cel(0, support.sprite(12, 12, seed + number)))
  end
  return ase.file(16, 16, frames)
end

local TAGS = ase.tags { { "all", 0, 2, direction = 2 }, { "end", 1, 2, direction = 1, repeats = 2 } }
local BODY = ase.slice("body", { { box = { 2, 2, 8, 8 }, pivot = { 4, 8 } } })

describe("Aseprite files", function()
  it("come from the cache with their clips and slices, until one is changed or added", function()
    local box = support.sandbox()
    box:write("art/hero.aseprite", sprite(1, TAGS, BODY))
    box:write("bat.ase", sprite(5))
    local function check(factor)
      local script = [[atlas.pipeline "p" { out = "out", atlas.aseprite "art", atlas.aseprite "bat.ase",
        atlas.scale { height = 32 }, atlas.scale { factor = %s }, atlas.pack {}, atlas.encode {}, atlas.verify {} }]]
      local cached = rerun.check(box, script:format(factor))
      assert.equal(0, rerun.seen.status, rerun.seen.err)
      return cached
    end
    check(1)
    support.contains(check(0.5), "aseprite aseprite scale")
    assert.same({ 2, 1, 2, 1 }, box:json("out/p.json").clips["hero/end"].frames)
    box:write("art/hero.aseprite", sprite(9, TAGS))
    assert.equal(1, select(2, check(0.5):gsub("aseprite", "")))
    box:write("art/new.aseprite", sprite(3))
    check(0.5)
    assert.equal(9, #box:json("out/p.json").frames)
  end)

  it("get a script from init, alone or in a folder", function()
    local box = support.sandbox()
    box:write("art/hero.aseprite", sprite(1, TAGS, BODY))
    box:write("art/hero.png", atlas.image(1, 1))
    support.contains(box:run("init", "art/hero.aseprite").out, "an Aseprite file with 3 frames and 2 clips")
    assert.equal(0, box:run("hero.lua").status)
    assert.same({ 0, 1, 2, 1 }, box:json("out/hero.json").clips.all.frames)
    assert.same({ 6, 10 }, box:json("out/hero.json").frames[1].pivot)
    support.contains(box:run("init", "art").err, "not the 1 picture beside them")
    assert.equal(0, box:run("art.lua").status)
    assert.is_table(box:json("out/art.json").clips["hero/all"])
  end)

  it("are cut up by init if they are a sheet of nine-slices", function()
    local box = support.sandbox()
    local function nine(name, x)
      return ase.slice(name, { { box = { x, 0, 6, 6 }, center = { 1, 2, 3, 3 } } })
    end
    box:write("ui.ase", sprite(1, nine("a", 0), nine("b", 6)))
    assert.equal(0, box:run("init", "ui.ase").status)
    assert.equal(0, box:run("ui.lua").status)
    assert.same({ 1, 2, 2, 1 }, box:json("out/ui.json").frames[2].slice)
  end)

  it("are pointed to their stage by images", function()
    local box = support.sandbox()
    box:write("art/hero.ase", sprite(1))
    local problem = support.error_of(support.job, nil, { atlas.images { box:path "art" } })
    support.contains(problem, "hero.ase", "atlas.aseprite reads")
  end)
end)

describe("pipelines/aseprite.lua", function()
  it("packs the robot, which is what its script draws", function()
    local box = support.sandbox()
    assert.equal(0, box:run("--out", "out", support.root .. "/pipelines/aseprite.lua").status)
    local map = box:json "out/robot.json"
    assert.same({ { 0, 1, 2, 1 }, false }, { map.clips.idle.frames, map.clips.punch.loop })
    assert.same({ 22, 16, 5, 5 }, map.frames[10].boxes.hit)
    assert.equal(0, box:run("--out", "drawn", support.root .. "/examples/art/robot.lua").status)
    local kept = support.quote(support.root .. "/examples/aseprite/robot.aseprite")
    assert.equal(0, box:shell("cmp drawn/robot.aseprite " .. kept).status)
  end)
end)
