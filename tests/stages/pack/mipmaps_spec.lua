local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"
local textures = require "support.textures"

-- The same noise at several offsets and mirrored, so that shared pieces are drawn in every phase.
local function wanderers()
  local body, images = packing.tile(21, 13, 5), {}
  for index = 1, 8 do
    images[index] =
      atlas.image(64, 48):paste(body:turned(index > 5 and index - 5 or 0), 8 + 3 * index, 9 + index % 3)
  end
  return images
end

-- The summed premultiplied channels of a square. What lies outside the image is clear.
local function texel(image, left, top, side)
  local sums = { 0, 0, 0, 0 }
  for y = math.max(top, 0), math.min(top + side, image.height) - 1 do
    for x = math.max(left, 0), math.min(left + side, image.width) - 1 do
      local r, g, b, a = image:get(x, y)
      sums = { sums[1] + r * a, sums[2] + g * a, sums[3] + b * a, sums[4] + a }
    end
  end
  return sums
end

-- Every texel that filtering reads for a draw must be a texel of its whole cell, reduced from the cell's corner.
local function check_texels(job, side)
  local map = support.map(job)
  for index, frame in ipairs(map.frames) do
    for _, draw in ipairs(frame.draws) do
      local page, x, y, width, height = table.unpack(map.pieces[draw[1] + 1])
      local left, top = (x - side) // side * side, (y - side) // side * side
      local right, bottom = -(-(x + width + side) // side) * side, -(-(y + height + side) // side) * side
      local room = job.pages[page + 1].image:crop(left, top, right - left, bottom - top):turned(draw[4] or 0)
      local spot =
        atlas.image(right - left, bottom - top):fill(0, 0, 0, 255, x - left, y - top, width, height)
      local inside_x, inside_y = spot:turned(draw[4] or 0):ink_box()
      local cell_x, cell_y = frame.box[1] + draw[2] - inside_x, frame.box[2] + draw[3] - inside_y
      assert.same({ 0, 0 }, { cell_x % side, cell_y % side })
      for v = 0, room.height - 1, side do
        for u = 0, room.width - 1, side do
          assert.same(texel(job.frames[index].image, cell_x + u, cell_y + v, side), texel(room, u, v, side))
        end
      end
    end
  end
end

describe("pack { mipmaps }", function()
  local function run(images, pack, ...)
    return support.job(
      images,
      { atlas.trim {}, { ... }, atlas.pack(pack), atlas.bleed {}, atlas.encode { effort = 0 } }
    )
  end

  for levels = 1, 3 do
    it(("gives each piece its own cell's texels at level %d"):format(levels), function()
      local job = run(textures.discs(5), { mipmaps = levels, rotate = true }, atlas.dice { cell = 19 })
      check_texels(job, 1 << levels)
      textures.check_apart(job, 1 << levels)
      assert.same(
        { levels, 1 << levels },
        { support.map(job).pages[1].mipmaps, support.map(job).pages[1].border }
      )
    end)
  end

  it("stores a shared piece once for each offset within a texel, and no more", function()
    local job = run(wanderers(), { mipmaps = 1, rotate = "ccw" }, atlas.dedupe { flips = true })
    check_texels(job, 2)
    assert.is_true(#job.pieces > 1 and #job.pieces < 8)
    assert.equal(1, #run(wanderers(), {}, atlas.dedupe { flips = true }).pieces)
  end)

  it("works in a grid, on powers of two, and in groups", function()
    for _, options in ipairs { { layout = "grid" }, { power_of_two = true }, { group = "folder" } } do
      options.mipmaps = 2
      check_texels(run(textures.discs(4), options), 4)
    end
  end)

  it("has dice cut pieces that still fit a page with their padding", function()
    local job = run(
      { packing.tile(90, 70):padded(3, 1, 0, 0) },
      { mipmaps = 2, max_size = 42 },
      atlas.dice { draws = 1 }
    )
    check_texels(job, 4)
    for _, page in ipairs(job.pages) do
      assert.is_true(math.max(page.image.width, page.image.height) <= 42)
    end
  end)

  it("spreads colour under alpha 0, for engines that reduce straight alpha", function()
    local job = run({ atlas.image(5, 5):fill(200, 100, 50, 255):padded(4, 4, 4, 4) }, { mipmaps = 1 })
    assert.same({ 200, 100, 50, 0 }, { job.pages[1].image:get(0, 0) })
  end)

  it("gives a data page none, and counts the levels as memory", function()
    local job = run(
      { { name = "d", image = packing.tile(5, 3), data = true }, packing.tile(4, 4) },
      { mipmaps = 1 }
    )
    local bytes = {}
    for index, page in ipairs(support.map(job).pages) do
      assert.equal(not page.data and 1 or nil, page.mipmaps)
      bytes[index] = page.data and 4 * 5 * 3 or 4 * (64 + 16 + 4 + 1)
    end
    assert.same(bytes, job:report().memory.formats[1].pages)
  end)

  it("says what to do when the steps before a nested pack could not know", function()
    local nested = atlas.stage {
      name = "nested",
      phase = "layout",
      run = function(job)
        atlas.pack { mipmaps = 2 }(job)
      end,
    }
    support.contains(
      support.error_of(support.job, textures.discs(1), { nested {} }),
      "constraints = { mipmaps = 2 }"
    )
  end)
end)
