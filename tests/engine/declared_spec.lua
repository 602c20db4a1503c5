local atlas = require "atlasrun"
local support = require "support"

local contains = support.contains

local function step(declaration)
  declaration.name, declaration.run = declaration.name or "mine", declaration.run or function() end
  return atlas.stage(declaration) {}
end

local function sprites()
  return { support.sprite(21, 17, 1), support.sprite(21, 17, 2), support.sprite(21, 17, 3) }
end

describe("a script's stage declares, as a built-in one does,", function()
  it("its place in the order", function()
    local between = step { phase = "layout", order = 15 }
    support.job(sprites(), { atlas.trim {}, between, atlas.dice {} })
    contains(
      support.error_of(support.job, sprites(), { atlas.dice {}, between }),
      "mine cannot come after dice"
    )
    contains(support.error_of(support.job, sprites(), { between, between }), "repeats")
  end)

  it("what it needs before it", function()
    local later = step { needs = "first", nests = false }
    support.job(sprites(), { step { name = "first" }, later })
    contains(support.error_of(support.job, sprites(), { later }), "it needs first {} before it")
  end)

  it("what it needs of the layout, and so does an exporter", function()
    atlas.exporter {
      name = "fussy",
      write = function() end,
      constraints = { max_size = 32, bleed_color = true },
    }
    local job = support.job(sprites(), {
      step { constraints = { block = 6, border = 2 } },
      atlas.trim {},
      atlas.pack {},
      atlas.bleed {},
      atlas.encode {},
      atlas.export "fussy",
    })
    assert.equal(3, #job.pages)
    for _, page in ipairs(job.pages) do
      assert.same({ 0, 0, 2 }, { page.image.width % 6, page.image.height % 6, page.border })
      assert.is_true(math.max(page.image.width, page.image.height) <= 32)
    end
    local red, green, blue, alpha = job.pages[1].image:get(1, 1)
    assert.is_true(alpha == 0 and red + green + blue > 0)
    contains(
      support.error_of(support.job, sprites(), { step { constraints = { blok = 4 } } }),
      "did you mean 'block'?"
    )
  end)
end)

describe("a fork", function()
  it("plans its own steps, and leaves the job as it was", function()
    local pages
    local try = step {
      run = function(job)
        local fork = job:fork { atlas.scale { factor = 2 }, atlas.trim {}, atlas.pack { max_size = 48 } }
        fork.frames[1].image:fill(0, 0, 0, 0)
        fork:set_clip("extra", { frames = { 1 } })
        pages = fork.stats.pages
      end,
    }
    local job = support.job(sprites(), { try, atlas.pack { max_size = 24 }, atlas.encode {} })
    assert.equal(3, pages)
    assert.is_true(job.frames[1].image:equals(support.job(sprites(), { atlas.pack {} }).frames[1].image))
    assert.same({}, job.clips)
    assert.equal(5, #job:report().steps)
  end)

  it("has the script's own fields", function()
    local job = support.job(sprites(), { atlas.pack {} })
    job.theme = "dusk"
    assert.equal("dusk", job:fork().theme)
  end)
end)

it("the report lists what each step has read", function()
  local box = support.sandbox()
  box:write("a.png", support.sprite(4, 4))
  box:write("b.txt", "")
  box:script(
    [[atlas.pipeline "p" { atlas.images "a.png", atlas.stage { name = "s", frame = function() io.open "b.txt" end } {} }]],
    "--report",
    "r.json"
  )
  local steps = box:json("r.json").pipelines[1].steps
  assert.same(
    { { { path = box:path "a.png" } }, { { path = box:path "b.txt" } } },
    { steps[1].inputs, steps[2].inputs }
  )
end)

it("a script catches plain text, and an error that it lets pass keeps its status", function()
  local result = support.sandbox():script [[
    for _, work in ipairs { function() atlas.image(0, 0) end, function() atlas.trim { x = 1 } end } do
      io.write(type(select(2, pcall(work))), " ", type(select(2, coroutine.resume(coroutine.create(work)))), " ")
    end
    atlas.pipeline "p" { atlas.stage { name = "s", run = function() atlas.fail_check "too pale" end } {} }]]
  assert.same({ 1, "string string string string " }, { result.status, result.out })
  contains(result.err, "script.lua:4: s: too pale")
end)
