local atlas = require "atlasrun"
local support = require "support"

local contains = support.contains

local LIST = [[
  atlas.export "css" -- an exporter may be defined after the stage's first use
  atlas.exporter {
    name = "list",
    options = { prefix = { default = "-" }, room = { type = "integer", default = 1, min = 1 } },
    constraints = function(options) return { border = options.room } end,
    write = function(job, map, options) job:add_file("list.txt", options.prefix .. map.pages[1].border) end,
  }
  atlas.pipeline "a" { atlas.images "a.png", atlas.pack {}, atlas.encode {}, atlas.export %s }]]

local function run(given, ...)
  local box = support.sandbox()
  box:write("a.png", support.sprite(20, 16, 1))
  local result = box:script(LIST:format(given), ...)
  return result.status == 0 and box:read "out/list.txt" or result.err, box
end

describe("an exporter's options", function()
  it("have their defaults, and reach its constraints", function()
    assert.equal("-1", (run '"list"'))
    assert.equal("-3", (run "{ list = { room = 3 } }"))
  end)

  it("stand beside the list, which may name it too", function()
    local text, box = run '{ "pixi", "list", list = { prefix = "+" } }'
    assert.equal("+1", text)
    assert.is_string(box:read "out/a.pixi.json")
  end)

  it("are reached by --set", function()
    assert.equal("x2", (run("{ list = { room = 2 } }", "--set", "export.list.prefix=x")))
    assert.equal("-1", (run("{ list = { room = 2 } }", "--set", "a:export.list.room=")))
    contains(run('"list"', "--set", "export.list.rom=2"), "export.list has no option 'rom'", "'room'?")
    contains(run('"list"', "--set", "export.lisst.room=2"), "did you mean 'list'?")
  end)

  it("are checked", function()
    contains(run "{ list = { room = 0 } }", "export.list: 'room' must be a whole number of at least 1")
    contains(run "{ list = { prefx = 'a' } }", "did you mean 'prefix'?")
    contains(run "{ list = true }", "'list' must be a table")
    contains(run "{ pixy = {} }", "did you mean 'pixi'?")
    local declared = { name = "odd", write = print, options = { size = { type = "intger" } } }
    contains(support.error_of(atlas.exporter, declared), "exporter 'odd'", "unknown type")
  end)
end)

describe("a pipeline without bleed", function()
  local function page_of(steps)
    local job = support.job({ atlas.image(20, 20):fill(200, 90, 30, 255, 3, 3, 14, 14) }, steps)
    return job.pages[1], job
  end
  local png = atlas.encode { format = "png" }

  it("gets the very pages of one with it, if it is diced", function()
    local layout = { atlas.dice { cell = 4 }, atlas.dedupe {}, atlas.pack {} }
    local page, job = page_of { layout, png, atlas.export "mesh" }
    assert.is_true(page.bled)
    assert.equal(page_of({ layout, atlas.bleed {}, png }).bytes, page.bytes)
    assert.same({}, support.warnings(job))
  end)

  it("gets colour under alpha 0 for an engine that needs it, unless the script says no", function()
    local function corner(bleed, format)
      return { page_of({ atlas.trim {}, atlas.pack {}, bleed, png, atlas.export(format) }).image:get(0, 0) }
    end
    assert.same({ 200, 90, 30, 0 }, corner({}, "libgdx"))
    assert.same({ 200, 90, 30, 0 }, corner(atlas.bleed {}, "libgdx"))
    assert.same({ 0, 0, 0, 0 }, corner(atlas.bleed { color = false }, "libgdx"))
    assert.same({ 0, 0, 0, 0 }, corner(atlas.bleed {}, "pixi"))
  end)

  it("keeps its palettes, and is told what that costs", function()
    local page, job = page_of { atlas.trim {}, atlas.pack { palettes = true }, png, atlas.export "libgdx" }
    assert.same({ 0, 0, 0, 0 }, { page.image:get(0, 0) })
    contains(support.warnings(job)[1], "dark rim")
  end)
end)
