local atlas = require "atlasrun"
local support = require "support"

local BUILT_IN = support.exporters
local contains = support.contains

local function exported(frames, ...)
  return support.job(frames, { atlas.trim {}, atlas.pack {}, atlas.bleed {}, atlas.encode {}, ... })
end

describe("export", function()
  local frames = { support.sprite(20, 16, 1), support.sprite(20, 16, 2) }

  it("names each file after the pipeline and the format", function()
    local names =
      require("atlasrun.util.suggest").keys(support.files(exported(frames, atlas.export(BUILT_IN))))
    assert.same({
      "spec.canvas.d.ts",
      "spec.canvas.js",
      "spec.css.css",
      "spec.godot.tres",
      "spec.h",
      "spec.libgdx.atlas",
      "spec.libgdx.png",
      "spec.love.lua",
      "spec.love.png",
      "spec.mesh.d.ts",
      "spec.mesh.js",
      "spec.mesh.phaser.d.ts",
      "spec.mesh.phaser.js",
      "spec.mesh.pixi.d.ts",
      "spec.mesh.pixi.js",
      "spec.phaser.json",
      "spec.pixi.d.ts",
      "spec.pixi.js",
      "spec.pixi.json",
      "spec.preview.html",
      "spec.sparrow.xml",
      "spec.tres",
    }, names)
  end)

  it("finds a hash in the map that changes with a page's bytes, and only then", function()
    local job = exported(frames)
    local hash = support.map(job).pages[1].hash
    assert.matches("^%x%x%x%x%x%x%x%x$", hash)
    assert.equal(atlas.hash(job.pages[1].bytes), hash)
    assert.equal(hash, support.map(exported(frames)).pages[1].hash)
    assert.not_equal(hash, support.map(exported { frames[1], frames[2]:turned(1) }).pages[1].hash)
  end)

  it("says what is wrong with its list", function()
    contains(support.error_of(atlas.export, { "canvas", "pixy" }), 'no format "pixy"', "did you mean 'pixi'?")
    contains(support.error_of(atlas.export, { "unreal" }), "the formats are", "godot4, libgdx, love")
    contains(support.error_of(atlas.export, { "css", "css" }), '"css" is named twice')
    contains(support.error_of(atlas.export, {}), "it needs a format", "preview")
    contains(support.error_of(atlas.export, { formats = {} }), "it needs a format")
    contains(support.error_of(atlas.export, { "css", nil, "pixi" }), "no format nil")
  end)

  it("gives each of a script's exporters a map of its own", function()
    atlas.exporter {
      name = "greedy",
      write = function(job, map)
        job:add_file(job.name .. ".greedy.txt", table.remove(map.frames).name)
      end,
    }
    local files = support.files(exported(frames, atlas.export { "greedy", "sparrow" }))
    assert.equal("f2", files["spec.greedy.txt"])
    contains(files["spec.sparrow.xml"], 'name="f2"')
  end)

  it("checks an exporter's declaration", function()
    contains(support.error_of(atlas.exporter, { name = "a" }), "atlas.exporter needs 'write'")
    contains(support.error_of(atlas.exporter, { name = "a", wirte = print }), "did you mean 'write'?")
    contains(support.error_of(atlas.exporter, "a"), "atlas.exporter takes { name =")
  end)

  it("exports nothing from an atlas that fails its proof", function()
    local called = false
    atlas.exporter {
      name = "witness",
      write = function()
        called = true
      end,
    }
    local spoil = atlas.stage {
      name = "spoil",
      run = function(job)
        job.pages[1].bytes = job.pages[1].image:copy():fill(1, 2, 3, 255):encode "webp"
      end,
    }
    contains(support.error_of(exported, frames, spoil {}, atlas.export { "witness" }), "f1")
    assert.is_false(called)
  end)

  it("refuses a change to the atlas after it", function()
    local late = atlas.stage {
      name = "late",
      run = function(job)
        job.frames[1].pivot = { 1, 1 }
      end,
    }
    contains(support.error_of(exported, frames, atlas.export { "pixi" }, late {}), "changed after export")
  end)

  it(
    "writes the same bytes from any folder, on any number of threads, with no time or path in them",
    function()
      local function run(...)
        local box = support.sandbox()
        for index = 1, 9 do
          box:write(
            ("in/%s_%d.png"):format(index % 3 == 0 and "run" or "walk", index),
            support.sprite(20, 16, index)
          )
        end
        local result = box:script(
          ([[atlas.pipeline "a" {
        atlas.images "in", atlas.trim {}, atlas.pack { max_size = 40 }, atlas.bleed {}, atlas.encode {},
        atlas.export { "%s" } }]]):format(table.concat(BUILT_IN, '", "')),
          ...
        )
        assert.equal(0, result.status, result.err)
        local files = {}
        for _, name in ipairs(box:list "out") do
          files[name] = box:read("out/" .. name)
        end
        return files
      end
      assert.same(run("--jobs", "1"), run("--jobs", "3"))
    end
  )

  it("takes its formats from --set, and lets a script replace a built-in one", function()
    local box = support.sandbox()
    box:write("a.png", frames[1])
    local result = box:script(
      [[
      atlas.exporter { name = "css", write = function(job) job:add_file("own.css", "") end }
      atlas.pipeline "a" { atlas.images "a.png", atlas.pack {}, atlas.encode {}, atlas.export "preview" }]],
      "--set",
      "export.formats=css,phaser"
    )
    assert.equal(0, result.status, result.err)
    assert.same({ "a.json", "a.phaser.json", "a.webp", "own.css" }, box:list "out")
  end)

  it("shows where a script's exporter failed, and writes nothing", function()
    local box = support.sandbox()
    box:write("a.png", frames[1])
    local result = box:script [[
      atlas.exporter { name = "own", write = function(job, map) return map.sprites[1] end }
      atlas.pipeline "a" { atlas.images "a.png", atlas.pack {}, atlas.encode {}, atlas.export { "pixi", "own" } }]]
    assert.equal(2, result.status)
    contains(result.err, "script.lua:1:", "field 'sprites'", "stack traceback")
    assert.same({}, box:list "out")
  end)
end)
