local atlas = require "atlasrun"
local support = require "support"

local function clip(name, count)
  return atlas.draw { size = 2, count = count, clip = name, function() end }
end

describe("a batch stage", function()
  it("keeps a state from its study to its finish, which is new for each run of a step", function()
    local seen = {}
    local step = atlas.stage {
      name = "tally",
      studies = "b",
      study = function(frames, _, _, state)
        state.studied = (state.studied or 0) + #frames
      end,
      batch = function(frames, _, _, state)
        state.sum = (state.sum or 0) + #frames * state.studied
      end,
      finish = function(_, _, state)
        seen[#seen + 1] = state
      end,
    } {}
    for _ = 1, 2 do
      support.job(nil, { clip("a", 2), clip("b", 3), clip("c", 1), step })
    end
    assert.same({ { studied = 3, sum = 18 }, { studied = 3, sum = 18 } }, seen)
  end)

  -- A source of one frame at a time, of which the first is empty. `log` gains a dot for each.
  local function trickle(log)
    return atlas.stage {
      name = "trickle",
      source = function(_, _, stream)
        for index = 1, 5 do
          local image = atlas.image(2, 2):fill(9, 9, 9, index > 1 and 255 or 0)
          log[#log + 1] = "."
          stream:add { { name = "f" .. index, image = image, clip = "c" } }
        end
      end,
    } {}
  end

  local function log_of(declaration)
    local log = {}
    declaration.name = "mine"
    function declaration.batch(frames)
      log[#log + 1] = #frames
    end
    declaration.study = declaration.studies
      and function(frames)
        log[#log + 1] = ("(%s-%s)"):format(frames[1].name, frames[#frames].name)
      end
    support.job(nil, { trickle(log), atlas.stage(declaration) {} })
    return table.concat(log)
  end

  it("waits only for `enough` frames with ink", function()
    assert.equal(".....5", log_of { needs_clip = true })
    assert.equal("...3.1.1", log_of { needs_clip = true, enough = 2 })
    assert.equal(".....5", log_of { needs_clip = true, enough = 9 })
    assert.equal("...(f1-f3)3.1.1", log_of { studies = "c", enough = 2 })
  end)

  it("may study one frame", function()
    assert.equal(".....(f2-f2)5", log_of { studies = "f2" })
    support.contains(support.error_of(log_of, { studies = "d" }), "there is no clip or frame 'd'")
  end)
end)
