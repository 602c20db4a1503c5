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
end)
