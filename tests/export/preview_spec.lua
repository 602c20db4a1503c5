local atlas = require "atlasrun"
local support = require "support"
local textures = require "support.textures"

---A source of frames that differ, which says how many will come if `expected`.
local function source(count, side, expected)
  return atlas.stage {
    name = "source",
    source = function(_, _, stream)
      stream:expect(expected and count or nil)
      for at = 1, count do
        local image = atlas.image(side, side)
        image:fill(at % 256, at // 256, 90, 255)
        stream:give { { name = "f" .. at, image = image } }
      end
    end,
  } {}
end

---The frames' pictures by their numbers, and how many there are, after those steps.
local function pictures(steps, wanted)
  local found, count = {}, 0
  local look = atlas.stage {
    name = "look",
    constraints = { source_pictures = wanted ~= false },
    run = function(job)
      for index, frame in ipairs(job.frames) do
        found[index], count = frame.source_picture, count + (frame.source_picture and 1 or 0)
      end
    end,
  }
  support.job(nil, { steps, look {} })
  return found, count
end

describe("the pictures of a source", function()
  it("are taken only when they are asked for", function()
    assert.equal(0, select(2, pictures(source(3, 8), false)))
    assert.equal(3, select(2, pictures(source(3, 8))))
  end)

  it("are few, small and spread over a long source", function()
    local shrink = atlas.scale { factor = 0.02, filter = "nearest" }
    local found, count = pictures { source(192, 400, true), shrink }
    assert.same({ 64, "f190" }, { count, found[190].file.name })
    assert.near(256, atlas.codec.decode(found[190].file.bytes).width, 1)
    found, count = pictures(source(3000, 2))
    assert.same({ 512, true }, { count, found[904] ~= nil })
  end)

  it("follow the pixels, and are shared by a sheet's frames", function()
    local found =
      pictures { source(1, 40), atlas.scale { factor = 0.5 }, atlas.split { columns = 2, rows = 1 } }
    assert.same({ -10, 0, 20, 20 }, { found[2].x, found[2].y, found[2].width, found[2].height })
    assert.equal(found[1].file, found[2].file)
  end)
end)

describe("a preview", function()
  it("has the same bytes from the cache, also after a run without it", function()
    local box, image = support.sandbox(), atlas.image(120, 110)
    image:fill(255, 255, 255, 255)
    image:fill(200, 60, 40, 255, 20, 14, 80, 82)
    image:fill(255, 255, 255, 255, 55, 45, 10, 10)
    box:write("in/a.png", image:encode())
    local function run(format, factor, ...)
      local script = [[atlas.pipeline "p" { budget = "1MB", atlas.images "in", atlas.key {},
        atlas.scale { factor = %s }, atlas.pack {}, atlas.encode {}, atlas.export "%s" }]]
      local result = box:script(script:format(factor, format), ...)
      assert.equal(0, result.status, result.err)
      return format == "preview" and box:read "out/p.preview.html"
    end
    run("canvas", 1)
    run("preview", 1)
    local page = run("preview", 0.5)
    local note = atlas.json.decode(page:match 'id="extras">(.-)</script>').notes[1]
    assert.same({ { x = 27.5, y = 22.5, width = 5, height = 5 } }, note.suspects)
    assert.same({ x = 0, y = 0, width = 60, height = 55 }, note.source.area)
    assert.equal(1000000, atlas.json.decode(page:match 'id="figures">(.-)</script>').memory.budget_bytes)
    assert.equal(page, run("preview", 0.5, "--force"))
  end)
end)

describe("job:decode_gpu", function()
  it("gives the page with straight alpha", function()
    textures.need("astc-4x4", pending)
    local image = atlas.image(14, 14)
    image:fill(200, 100, 40, 128)
    local job = support.job({ image }, {
      atlas.pack {},
      atlas.bleed {},
      atlas.encode { gpu = "astc" },
      atlas.verify { tolerance = 9 },
    })
    local found = { job:decode_gpu(1, "astc-4x4"):get(8, 8) }
    for channel, wanted in ipairs { 200, 100, 40, 128 } do
      assert.near(wanted, found[channel], 3)
    end
    assert.is_nil(job:decode_gpu(1, "astc-6x6"))
  end)
end)
