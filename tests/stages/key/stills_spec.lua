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

  it("leaves next to no backdrop between leaves, and sees through a hologram but not neon", function()
    local folder = support.shared "data/stills/prop-sheets" or pending "the prop sheets are absent"
    local frames = support.job(nil, { atlas.images(folder), atlas.key {}, atlas.despill {} }).frames
    local function magenta(frame, ...)
      local count = 0
      frame.image:crop(...):map(function(r, g, b, a)
        count = count + (a > 128 and math.min(r, b) - g > 50 and 1 or 0)
        return r, g, b, a
      end)
      return count
    end
    assert.is_true(magenta(frames[1], 190, 530, 115, 70) < 20)
    assert.is_true(magenta(frames[1], 970, 170, 50, 120) > 1500)
    assert.equal(0, magenta(frames[2], 100, 30, 300, 370))
    assert.is_true(magenta(frames[2], 860, 30, 300, 370) < 10)
  end)

  it("takes the frame off a contact sheet", function()
    local folder = support.shared "data/stills/framed-sheet" or pending "the framed sheet is absent"
    local job = support.job(nil, { atlas.images(folder), atlas.key {}, atlas.split { islands = true } })
    assert.equal(4, #job.frames)
  end)
end)
