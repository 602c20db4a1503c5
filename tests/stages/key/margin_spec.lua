local atlas = require "atlasrun"
local support = require "support"

local function box_of(job)
  return { job.frames[1].image:ink_box() }
end

local function keyed(paint)
  local image = atlas.image(96, 80):fill(252, 3, 250, 255):fill(40, 70, 200, 255, 30, 20, 24, 30)
  paint(image)
  return support.job({ image }, { atlas.key {} })
end

describe("key, at the picture's edge,", function()
  it("clears a faint last row and faint corners, so that the box is the figure's", function()
    assert.same(
      { 30, 20, 24, 30 },
      box_of(keyed(function(image)
        image:fill(245, 25, 242, 255, 0, 79, 96, 1):fill(236, 38, 236, 255, 0, 0, 2, 1)
      end))
    )
  end)

  it("keeps the solid tip of something that is nearly out of the picture", function()
    assert.same(
      { 30, 20, 66, 30 },
      box_of(keyed(function(image)
        image:fill(224, 96, 40, 255, 93, 30, 3, 9)
      end))
    )
  end)

  it("keeps a faint shadow that runs off it", function()
    local job = keyed(function(image)
      image:fill(190, 2, 188, 255, 10, 60, 60, 20)
    end)
    assert.near(63, select(4, job.frames[1].image:get(40, 79)), 8)
  end)

  it("leaves nothing but the wizard in the generated stills", function()
    local folder = support.shared "data/stills/wizard-on-magenta" or pending "the wizard's stills are absent"
    for _, frame in ipairs(support.job(nil, { atlas.images(folder), atlas.key {} }).frames) do
      local _, _, width, height = frame.image:ink_box()
      assert.is_true(width < 400 and height < 800, frame.name)
    end
  end)
end)
