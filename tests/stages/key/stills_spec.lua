local atlas = require "atlasrun"
local support = require "support"

describe("key on generated stills", function()
  it("leaves no backdrop in fine hair, and keeps the near-key heart on each shirt", function()
    local folder = support.shared "data/stills/fine-hair" or pending "the fine-hair stills are absent"
    local source = support.job(nil, { atlas.images(folder) }).frames
    local keyed = support.job(nil, { atlas.images(folder), atlas.key {}, atlas.despill {} }).frames
    assert.equal(4, #keyed)
    for index, frame in ipairs(keyed) do
      local shade, left = frame.backdrop, 0
      frame.image:copy():map(function(r, g, b, a)
        local apart = math.abs(r - (shade >> 16))
          + math.abs(g - (shade >> 8 & 255))
          + math.abs(b - (shade & 255))
        left = left + (a > 16 and apart < 90 and 1 or 0)
        return r, g, b, a
      end)
      assert.equal(0, left, frame.name)
      assert.is_true(
        frame.image:crop(56, 56, 18, 16):equals(source[index].image:crop(56, 56, 18, 16)),
        frame.name
      )
    end
  end)
end)
