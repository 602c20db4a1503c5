local atlas = require "atlasrun"
local support = require "support"

local function source_of(clips)
  return atlas.stage {
    name = "two",
    source = function(_, _, stream)
      local small, large = atlas.image(4, 4), atlas.image(8, 8)
      stream:give({ { name = "small", image = small }, { name = "large", image = large } }, clips)
    end,
  } {}
end

describe("clips that come with a batch", function()
  it("may share and repeat frames, and are whole for the steps that follow", function()
    local clips = { sway = { frames = { 1, 2, 1 }, durations = { 10, 20, 30 } }, rest = { frames = { 2 } } }
    local job = support.job(nil, { source_of(clips), atlas.scale { height = 4 } })
    local sway = job:clip "sway"
    assert.same({ { 10, 20, 30 }, { 1, 2, 1 } }, { sway.durations, clips.sway.frames })
    assert.same({ 2, 4 }, { sway.frames[3].image.height, job:clip("rest").frames[1].image.height })
  end)

  it("hold only frames of that batch", function()
    support.contains(
      support.error_of(support.job, nil, { source_of { a = { frames = { 3 } } } }),
      "stream:give"
    )
  end)
end)
