local atlas = require "atlasrun"
local codec = require "atlasrun.native.codec"
local support = require "support"

local CIRCLES = atlas.circles { size = 72, min_radius = 3, max_radius = 20 }

local function made()
  return support.job(nil, { CIRCLES }).frames[1].image
end

-- The map's entry for the page of the frame "circles", and that page as its file decodes.
local function page_of(job)
  local map = support.map(job)
  for _, frame in ipairs(map.frames) do
    if frame.name == "circles" then
      assert.equal(1, #frame.draws)
      local index = map.pieces[frame.draws[1][1] + 1][1] + 1
      return map.pages[index], codec.decode(job.pages[index].bytes)
    end
  end
end

describe("the circles frame", function()
  for name, encoding in pairs { PNG = { format = "png" }, WebP = {}, ["lossy WebP"] = { quality = 50 } } do
    it("comes through every stage and " .. name .. " unchanged, on a page of its own size", function()
      local job = support.job({ support.sprite(40, 40) }, {
        border = 3,
        CIRCLES,
        atlas.despill {},
        atlas.scale { factor = 0.5 },
        atlas.alpha_floor { max = 100 },
        atlas.trim {},
        atlas.dice { cell = 8 },
        atlas.dedupe { flips = true },
        atlas.pack { rotate = true, power_of_two = true },
        atlas.bleed { color = true },
        atlas.encode(encoding),
        atlas.verify { tolerance = encoding.quality and 100 },
      })
      local entry, page = page_of(job)
      assert.same({ 72, 72, 0, true }, { entry.width, entry.height, entry.border, entry.data })
      assert.is_true(page:equals(made()))
      assert.equal(20, job.frames[1].image.width)
    end)
  end

  it("is passed over by a custom frame stage", function()
    local wipe = atlas.stage {
      name = "wipe",
      frame = function(frame)
        frame.image:fill(0, 0, 0, 0)
      end,
    }
    assert.is_true(support.job(nil, { CIRCLES, wipe {} }).frames[1].image:equals(made()))
  end)

  it("fails verify when a colour under alpha 0 changes on its page", function()
    local stain = atlas.stage {
      name = "stain",
      run = function(job)
        job.pages[1].image:map(function(r, g, b, a)
          return r, g, a == 0 and 1 or b, a
        end)
      end,
    }
    local problem = support.error_of(support.job, nil, { CIRCLES, atlas.pack {}, stain {}, atlas.encode {} })
    support.contains(problem, "circles", "(0, 0, 1, 0)")
  end)
end)

describe("two circles steps", function()
  it("are told which option keeps their frames apart", function()
    local circles = atlas.circles { size = 16 }
    support.contains(support.error_of(support.job, nil, { circles, circles }), "another `name`")
  end)
end)

describe("pipelines/circles.lua", function()
  it("writes the same texture and page with one thread or several", function()
    local box = support.sandbox()
    for _, jobs in ipairs { "1", "4" } do
      local result = box:run(
        "--jobs",
        jobs,
        "--out",
        jobs,
        "--set",
        "circles.size=200",
        support.root .. "/pipelines/circles.lua"
      )
      assert.equal(0, result.status, result.err)
    end
    assert.same({ "circles.html", "circles.json", "circles.png" }, box:list "1")
    for _, name in ipairs(box:list "1") do
      assert.is_true(box:read("1/" .. name) == box:read("4/" .. name), name)
    end
    box:write("page.txt", box:read("1/circles.html"):match 'data:image/png;base64,([^"]+)')
    assert.equal(0, box:shell("base64 -d page.txt | cmp - 1/circles.png").status)
  end)
end)
