local atlas = require "atlasrun"
local support = require "support"

describe("a plain PNG pack", function()
  local function warnings_for(palettes)
    local box, random = support.sandbox(), support.random(3)
    for index = 1, 6 do
      box:write(
        ("in/%d.png"):format(index),
        support.image(64, 64, function()
          local color = random(0, 99) + 100 * (index % palettes)
          return color * 37 % 256, color * 101 % 251, color * 59 % 241, 255
        end)
      )
    end
    return support.warnings(
      support.job(nil, { atlas.images(box:path "in"), atlas.pack {}, atlas.encode { format = "png" } })
    )
  end

  it("warns unasked if mixing palettes made the download larger, and not otherwise", function()
    support.contains(warnings_for(6)[1], "packing made the download larger", "palettes = true")
    assert.same({}, warnings_for(1))
  end)
end)
