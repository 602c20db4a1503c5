local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local block, cell, clip, offset = figures.block, figures.cell, figures.clip, figures.offset
local contains, notes = support.contains, figures.notes

local GUN, OTHER = figures.figure(40, 30, 1), figures.figure(40, 30, 2)
local PIN, STEADY = atlas.pin { overlay = "flash/*", body = "gun/*" }, atlas.onionskin { steady = true }

-- A flame with a patch of a body in its bottom-left corner, so it belongs at (x, y + height - 20).
local function flash(body, x, y, width, height)
  return block(16, 20, 255, 160, 0):paste(body, 0, 20 - height, x, y, width, height)
end

local function run(flashes, steps, guns)
  return support.job(clip("flash", flashes, clip("gun", guns or { GUN })), steps or { PIN })
end

describe("pin", function()
  it("lays an overlay where its pixels match, on one cell with the body, and loses no ink", function()
    local overlay = flash(GUN, 7, 1, 6, 6)
    local job = run { overlay }
    assert.same({ 7, -13 }, offset(job, "flash/1", "gun/1"))
    assert.same({ 40, 43, 20, 28 }, cell(job.frames[1]))
    assert.same(cell(job.frames[1]), cell(job.frames[2]))
    assert.is_true(figures.cropped(job.frames[1].image):equals(GUN))
    assert.is_true(figures.cropped(job.frames[2].image):equals(overlay))
    contains(notes(job), "pin flash/1 at (7, -13) from gun/1: 36 pixels match")
  end)

  it("takes nearly the same colour, but only from opaque pixels", function()
    local function changed(by, alpha)
      return flash(GUN, 7, 1, 6, 6):map(function(r, g, b)
        return r < 128 and r + by or r - by, g, b, alpha
      end)
    end
    contains(notes(run { changed(8, 255) }), "36 pixels match")
    contains(notes(run { changed(9, 255) }), "no match")
    contains(notes(run { changed(0, 200) }), "no match (0 pixels")
  end)

  it("chooses the body frame that matches best", function()
    local job = run({ flash(OTHER, 3, 2, 8, 5) }, nil, { GUN, OTHER:padded(10, 0, 0, 0) })
    assert.same({ 3, -13 }, offset(job, "flash/1", "gun/2"))
    assert.same({ 5, 0 }, offset(job, "gun/2", "gun/1"))
  end)

  it("has frames of one drawing follow the best match, and not their own weaker ones", function()
    local weak, none = flash(GUN, 20, 22, 5, 6), block(16, 20, 255, 160, 0):padded(3, 0, 0, 8)
    local job = run({ weak, block(40, 3), flash(GUN, 7, 1, 8, 6), none }, { PIN, STEADY })
    for _, name in ipairs { "flash/1", "flash/3", "flash/4" } do
      assert.same({ 7, -13 }, offset(job, name, "gun/1"))
    end
    contains(notes(job), "flash/1 at (7, -13) from gun/1: one drawing with flash/3")
  end)

  it("lets another drawing keep its own match", function()
    local wide = flash(GUN, 2, 4, 6, 6):padded(0, 0, 30, 0):fill(255, 0, 0, 255, 16, 0, 30, 20)
    assert.same({ 2, -10 }, offset(run { flash(GUN, 7, 1, 8, 6), wide }, "flash/2", "gun/1"))
  end)

  it("centres a frame without body pixels over the body's topmost inked row", function()
    -- That row is the figure's first 24 columns, and a few matches are chance.
    local job = run { block(10, 7, 255, 160, 0):padded(0, 0, 20, 5), flash(GUN, 20, 22, 3, 3) }
    assert.same({ 7, -3 }, offset(job, "flash/1", "gun/1"))
    assert.same({ 4, -9 }, offset(job, "flash/2", "gun/1"))
    contains(notes(job), "no match (9 pixels at best)")
  end)

  it("keeps an overlay on its body through a later align", function()
    for _, place in ipairs { "screen", "world" } do
      local steps = { PIN, atlas.align { place = place, only = "gun/*" }, STEADY }
      local job = run({ flash(OTHER, 3, 2, 8, 5) }, steps, { GUN, OTHER:padded(10, 4, 0, 0) })
      assert.same({ 0, 0 }, offset(job, "gun/2", "gun/1"))
      assert.same({ 3, -13 }, offset(job, "flash/1", "gun/2"))
      assert.same(cell(job.frames[1]), cell(job.frames[3]))
    end
  end)

  it("does not excuse an overlay that is moved afterwards", function()
    local steps = { PIN, atlas.pivot { x = 0, only = "flash/2" }, STEADY }
    local overlay = flash(GUN, 7, 1, 8, 6)
    contains(support.error_of(run, { overlay, overlay }, steps), "flash/1 -> flash/2", "off its anchor")
  end)

  it("passes over an empty overlay", function()
    contains(notes(run { atlas.image(4, 4), atlas.image(4, 4) }), "pin flash/2: it is empty")
  end)

  it("names what is missing", function()
    local function problem(options, guns)
      return support.error_of(run, { block(4, 4) }, { atlas.pin(options) }, guns)
    end
    contains(problem { overlay = "fire/*", body = "gun/*" }, '"fire/*" in `overlay`', "gun/1, flash/1")
    contains(problem { overlay = "flash/*", body = "gnu/1" }, "in `body`", "did you mean 'gun/1'?")
    contains(problem { overlay = "*", body = "gun/*" }, "narrow `overlay`")
    contains(problem({ overlay = "flash/*", body = "*" }, { atlas.image(3, 3) }), "gun/1 has no ink")
  end)
end)

describe("pipelines/blaster.lua", function()
  it("puts the flashes on the muzzle", function()
    local box = support.sandbox()
    assert.equal(0, box:run("--out", "out", support.root .. "/pipelines/blaster.lua").status)
    local frames = box:json("out/blaster.json").frames
    local first, gun = frames[1], frames[3]
    assert.same({ first.size, first.pivot }, { gun.size, gun.pivot })
    -- As it was drawn, the flash is centred on the gun and ends 86 px down a cell of 160.
    assert.equal(2 * gun.box[1] + gun.box[3], 2 * first.box[1] + first.box[3])
    assert.equal(160 - 86, gun.box[2] + gun.box[4] - first.box[2] - first.box[4])
  end)
end)
