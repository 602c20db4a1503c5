local atlas = require "atlasrun"
local packing = require "support.packing"
local support = require "support"

local function grid(frames, options, border, step)
  options.layout = "grid"
  return support.job(
    frames,
    { border = border or 0, step or false, atlas.pack(options), atlas.encode { effort = 0 } }
  )
end

-- Asserts that a reader who knows only the index finds every frame.
local function assert_cells(job, columns, rows, width, height)
  local border = job.border
  for index, frame in ipairs(job.frames) do
    local cell = (index - 1) % (columns * rows)
    local x, y = cell % columns * (width + 2 * border), cell // columns * (height + 2 * border)
    local page = job.pages[(index - 1) // (columns * rows) + 1].image
    local wanted = frame.image:crop(0, 0, width, height)
    assert.is_true(page:crop(x + border, y + border, width, height):equals(wanted), frame.name)
  end
end

describe("pack's grid", function()
  it("makes a strip of 60 frames of 60x60", function()
    local job = grid(packing.repeated(60, 60, 60), { max_size = 4096 })
    assert.equal("3600x60", packing.sizes(job))
    assert_cells(job, 60, 1, 60, 60)
  end)

  it("wraps a strip that is too long, with no spare cell if it can", function()
    local job = grid(packing.repeated(12, 10, 10), { max_size = 70 })
    assert.equal("40x30", packing.sizes(job))
    assert_cells(job, 4, 3, 10, 10)
  end)

  it("gives each cell its border, and goes on to further pages", function()
    local job = grid(packing.repeated(7, 10, 8), { columns = 2, max_size = 29 }, 1)
    assert.equal("24x20 24x20", packing.sizes(job))
    assert_cells(job, 2, 2, 10, 8)
  end)

  it("keeps a cell for empty and repeated frames, and a trimmed frame's place in its cell", function()
    local sprite, clear = support.sprite(16, 16), atlas.image(16, 16)
    local job = grid({ clear, sprite, sprite, support.sprite(16, 16, 2), clear }, {}, 1, atlas.trim {})
    assert.equal("90x18", packing.sizes(job))
    assert.is_true(job.pieces[1].width < 16)
    assert_cells(job, 5, 1, 16, 16)
  end)

  it("puts smaller frames in the top left of the largest cell", function()
    local job = grid({ packing.tile(4, 9), packing.tile(7, 3) }, {})
    assert.equal("14x9", packing.sizes(job))
    assert_cells(job, 2, 1, 7, 9)
  end)

  it("rounds the page up to powers of two", function()
    local job = grid(packing.repeated(3, 10, 10), { power_of_two = true })
    assert.equal("32x16", packing.sizes(job))
    assert_cells(job, 3, 1, 10, 10)
  end)

  it("makes a grid for each group", function()
    local frames = {}
    for index, clip in ipairs { "a", "b", "a" } do
      frames[index] =
        { name = "f" .. index, clip = clip, image = packing.tile(clip == "a" and 5 or 8, 5, index) }
    end
    assert.equal("10x5 8x5", packing.sizes(grid(frames, { group = "clip" })))
  end)

  it("undoes the cuts of a script's own stage", function()
    local cut = atlas.stage {
      name = "cut",
      run = function(job)
        atlas.dice { cell = 4 }(job)
        atlas.dedupe {}(job)
      end,
    }
    local sprite = support.sprite(16, 16)
    assert_cells(grid({ sprite, sprite }, {}, 1, cut {}), 2, 1, 16, 16)
  end)

  it("says what to change when the cells do not fit", function()
    local frames = packing.repeated(3, 10, 10)
    support.contains(
      support.error_of(grid, frames, { columns = 3, max_size = 25 }),
      "30 wide",
      "at most 2 columns"
    )
    support.contains(support.error_of(grid, frames, { max_size = 11 }, 1), '"f1"', "12x12", "max_size")
  end)

  it("refuses what cannot work before a frame is read", function()
    local function refusal(step, options)
      return support.error_of(function()
        support.job(nil, { atlas.images "no such folder", step, atlas.pack(options) })
      end)
    end
    support.contains(refusal(atlas.dice {}, { layout = "grid" }), "cannot follow dice")
    support.contains(refusal(atlas.dedupe {}, { layout = "grid" }), "cannot follow dedupe")
    support.contains(refusal(false, { layout = "grid", rotate = true }), "leave `rotate` out")
    support.contains(refusal(false, { layout = "grid", palettes = true }), "`palettes`")
    support.contains(refusal(false, { columns = 4 }), 'layout = "grid"')
  end)
end)
