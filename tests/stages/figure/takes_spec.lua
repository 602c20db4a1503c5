local atlas = require "atlasrun"
local support = require "support"

local folder = support.shared "data/takes/maid"
if not folder then
  return pending "the maid's takes are not in ../shared"
end

describe("three takes of one character", function()
  for name, steps in pairs {
    ["by ink and feet"] = {
      atlas.scale { height = 100, of = "ink", like = "looking" },
      atlas.pivot { "feet", like = "looking" },
    },
    ["by align"] = { atlas.align "world", atlas.scale { height = 120 } },
  } do
    it("start in one size and on one spot, " .. name, function()
      local list = {}
      for index, take in ipairs { "looking", "juggling", "typing" } do
        list[index] = atlas.video { ("%s/%s.webm"):format(folder, take), to = 4, fps = 4 }
      end
      list[4], list[5], list[6] = atlas.alpha_floor {}, table.unpack(steps)
      local job, first = support.job(nil, list), nil
      for _, clip in ipairs(job:clip_names()) do
        local frame = job:clip(clip).frames[1]
        local figure = atlas.kernels.figures({ frame.image })[1]
        local left, _, width =
          frame.image:crop(0, figure.y + figure.height - 3, frame.image.width, 3):ink_box()
        first = first or figure
        assert.near(first.height, figure.height, 1)
        assert.near(frame.pivot[1], left + width / 2, 2)
        assert.near(frame.pivot[2], figure.y + figure.height, 1)
      end
    end)
  end
end)
