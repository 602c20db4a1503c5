local atlas = require "atlasrun"
local support = require "support"

local function sprites()
  return { support.sprite(40, 40, 1), support.sprite(40, 40, 2) }
end

describe("`only` in the layout", function()
  it("leaves the other frames untrimmed, on the same page", function()
    local map =
      support.map(support.job(sprites(), { atlas.trim { only = "f1" }, atlas.pack {}, atlas.encode {} }))
    assert.is_true(map.frames[1].box[3] < 40)
    assert.same({ 0, 0, 40, 40 }, map.frames[2].box)
    assert.equal(1, #map.pages)
  end)

  for name, options in pairs { search = { draws = 6 }, bands = { band = 8 }, squares = { cell = 8 } } do
    it("leaves the other frames whole when dicing by " .. name, function()
      options.only = "f2"
      local steps = { border = 0, atlas.trim {}, atlas.dice(options), atlas.pack {}, atlas.encode {} }
      local map = support.map(support.job({ support.sprite(20, 20, 1), support.sprite(120, 120, 2) }, steps))
      assert.equal(1, #map.frames[1].draws)
      assert.is_true(#map.frames[2].draws > 1)
      assert.equal(1, #map.pages)
    end)
  end

  it("warns when it matches nothing", function()
    local job =
      support.job(sprites(), { atlas.trim { only = "g*" }, atlas.dice { only = "g*" }, atlas.pack {} })
    support.contains(table.concat(support.warnings(job)), "trim: no frame's name", "dice: no frame's name")
  end)
end)

describe("a nested pack with small pages", function()
  local function layout(known)
    return atlas.stage {
      name = "layout",
      run = function(job)
        job.max_size = known
        atlas.dice { draws = 1 }(job)
        atlas.pack { max_size = 16 }(job)
      end,
    } {}
  end

  it("says how to let dice know, and that works", function()
    support.contains(
      support.error_of(support.job, sprites(), { layout() }),
      "set job.max_size = 16 before dice"
    )
    assert.is_true(#support.map(support.job(sprites(), { layout(16), atlas.encode {} })).pages > 1)
  end)
end)
