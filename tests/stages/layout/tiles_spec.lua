local atlas = require "atlasrun"
local support = require "support"

-- The alpha just left of the first frame's piece, halfway down.
local function alpha_beside(image, bleed)
  local job = support.job(
    { image },
    { atlas.trim {}, atlas.dedupe {}, atlas.pack {}, atlas.bleed(bleed or {}) }
  )
  local piece = job.pieces[1]
  return select(4, job.pages[1].image:get(piece.page_x - 1, piece.page_y + piece.height // 2))
end

describe("a tile", function()
  it("goes on into its border, so that filtering shows no seam beside the next", function()
    local solid = atlas.image(16, 16):fill(90, 60, 20, 255)
    assert.equal(255, alpha_beside(solid))
    assert.equal(255, alpha_beside(solid:copy():fill(0, 0, 0, 0, 0, 0, 16, 5)))
    assert.equal(255, alpha_beside(atlas.image(16, 16):fill(90, 60, 20, 255, 0, 5, 16, 6)))
    assert.equal(0, alpha_beside(solid, { edge = "clear" }))
  end)

  it("is not a sprite that only touches its cell", function()
    assert.equal(0, alpha_beside(atlas.image(64, 64):circle(32, 32, 32.3, "#c84")))
  end)
end)

describe("a last page with little on it", function()
  for name, options in pairs { tight = {}, power_of_two = { power_of_two = true }, grid = { layout = "grid" } } do
    it("is small in a layout that is " .. name, function()
      local images = {}
      for index = 1, 17 do
        images[index] = atlas.image(30, 30):fill(index, 0, 0, 255)
      end
      options.max_size = 128
      assert.is_true(support.job(images, { atlas.pack(options) }).stats.atlas_px <= 18 * 32 * 32)
    end)
  end
end)
