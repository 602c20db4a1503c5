local art = require "stages.pixel_grid.art"
local atlas = require "atlasrun"
local support = require "support"

local MAGENTA = { 255, 0, 255, 255 }

local function recovered(image, options)
  return support.job({ image }, { atlas.pixel_grid(options or {}) }).frames[1].image
end

local function clip_of(images, options)
  local frames = {}
  for index, image in ipairs(images) do
    frames[index] = { name = "walk/" .. index, clip = "walk", image = image }
  end
  return support.job(frames, { atlas.pixel_grid(options or {}) }).frames
end

describe("pixel_grid", function()
  it("recovers the size, the pixels and the palette at any pitch", function()
    for seed, pitch in ipairs { 3.7, 4.5, 6.2, 8, 10.3, 21.4 } do
      local sprite = art.sprite(seed)
      local found = recovered(art.imitated(sprite, pitch, seed))
      assert.is_true(art.wrong(sprite, found) <= 0.01 * sprite:ink(), pitch)
      assert.equal(6, art.colors { { image = found } }, pitch)
    end
  end)

  it("takes cells that are not quite square, and JPEG's noise", function()
    local sprite = art.sprite(1, { 90, 90, 110, 255 })
    assert.equal(0, art.wrong(sprite, recovered(art.imitated(sprite, 7, 1, 7.7))))
    local lossy = atlas.codec.decode(art.imitated(sprite, 8.6):encode("jpeg", 90))
    assert.is_true(art.wrong(sprite, recovered(lossy)) <= 10)
  end)

  it("gives the same pixels before and after key", function()
    local large, key, grid = art.imitated(art.sprite(2, MAGENTA), 6.6), atlas.key {}, atlas.pixel_grid {}
    for _, steps in ipairs { { key, grid }, { grid, key } } do
      assert.equal(0, art.wrong(art.sprite(2), support.job({ large }, steps).frames[1].image))
    end
  end)

  it("gives back exactly what was enlarged cleanly, with its close and translucent colours", function()
    local sprite = art.sprite(3):fill(201, 60, 50, 255, 9, 9, 1, 2):fill(9, 9, 9, 90, 14, 5, 2, 1)
    for _, pitch in ipairs { 2, 2.5, 3, 4.25, 7.75, 16 } do
      local large = sprite:resized(math.floor(28 * pitch), math.floor(24 * pitch), "nearest")
      assert.is_true(sprite:equals(recovered(large)), pitch)
    end
  end)

  it("keeps the finer grid if a single clean pixel needs it", function()
    local sprite = art.sprite(3):resized(56, 48, "nearest"):fill(1, 2, 3, 255, 21, 21, 1, 1)
    assert.is_true(sprite:equals(recovered(sprite:resized(56 * 4, 48 * 4, "nearest"))))
  end)

  it("gives a clip one size and one palette, and keeps what stands still in its place", function()
    local images = {}
    for index = 1, 4 do
      images[index] = art.imitated(art.sprite(1):fill(60, 110, 200, 255, 4 * index, 0, 2, 2), 5.3)
    end
    images[5] = atlas.image(images[1].width, images[1].height)
    local frames = clip_of(images)
    for index = 1, 4 do
      assert.equal(
        0,
        art.wrong(art.sprite(1):fill(60, 110, 200, 255, 4 * index, 0, 2, 2), frames[index].image)
      )
    end
    assert.same({ 28, 24, 0 }, { frames[5].image.width, frames[5].image.height, frames[5].image:ink() })
    assert.equal(6, art.colors(frames))
  end)

  it("follows each frame of a clip whose grids are shifted, or differ in pitch", function()
    local images = {}
    for index, pitch in ipairs { 7, 7, 7, 7.4, 6.7 } do
      images[index] =
        atlas.image(230, 200):paste(art.imitated(art.sprite(index), pitch, index), 2 * index, 3 * index)
    end
    local frames = clip_of(images)
    for index, frame in ipairs(frames) do
      assert.equal(0, art.wrong(art.ink(art.sprite(index)), art.ink(frame.image)))
      assert.same(
        { frames[1].image.width, frames[1].image.height },
        { frame.image.width, frame.image.height }
      )
    end
  end)

  it("moves the pivot and the game data with their pixels", function()
    local sprite = art.sprite(4)
    local large = sprite:resized(28 * 6, 24 * 6, "nearest"):padded(14, 2, 0, 0)
    local mark = atlas.stage {
      name = "mark",
      frame = function(frame)
        frame.pivot, frame.points = { 14 + 6 * 10, 2 + 6 * 22 }, { hand = { 14 + 6 * 5, 2 + 6 * 7 } }
      end,
    }
    local frame = support.job({ large }, { mark {}, atlas.pixel_grid {} }).frames[1]
    assert.is_true(sprite:padded(2, 0, 0, 0):equals(frame.image))
    for index, wanted in ipairs { 12, 22, 7, 7 } do
      assert.near(wanted, frame.pivot[index] or frame.points.hand[index - 2], 1e-6)
    end
  end)

  it("leaves frames that had one pivot with one, on a whole pixel", function()
    local frames = {}
    for index = 1, 3 do
      local image = atlas.image(200, 170):paste(art.imitated(art.sprite(1), 6.5, index), 2 * index, index)
      frames[index] = { name = "walk/" .. index, clip = "walk", image = image, pivot = { 96, 145 } }
    end
    frames = support.job(frames, { atlas.pixel_grid {} }).frames
    for _, frame in ipairs(frames) do
      assert.same(frames[1].pivot, frame.pivot)
      local x, y, width, height = frame.image:ink_box()
      assert.same({ 0, y + height }, { frame.pivot[1] % 1, frame.pivot[2] })
      assert.near(x + width / 2, frame.pivot[1], 1)
    end
  end)

  it("undoes a smooth enlargement", function()
    local sprite = art.sprite(6, { 90, 90, 110, 255 })
    for _, filter in ipairs { "linear", "cubic" } do
      for _, pitch in ipairs { 5, 9.25, 24 } do
        local found = recovered(sprite:resized(math.floor(28 * pitch), math.floor(24 * pitch), filter))
        assert.is_true(art.wrong(sprite, found) <= 20, filter .. pitch)
      end
    end
  end)

  it("keeps to `colors`, and to `pitch`", function()
    local large = art.imitated(art.sprite(5), 6)
    assert.equal(3, art.colors { { image = recovered(large, { colors = 3 }) } })
    assert.near(56, recovered(large, { pitch = 3 }).width, 1)
    local coarse = support.job({ large }, { atlas.pixel_grid { pitch = 15 } })
    support.contains(support.warnings(coarse)[1], "do not keep to a pitch of 15")
  end)

  it("lends the pitch to a frame that has too few edges to measure", function()
    local dot = atlas.image(6, 5):fill(200, 60, 50, 255, 2, 1, 2, 3)
    local job = support.job({ art.imitated(dot, 7), art.imitated(art.sprite(1), 7) }, { atlas.pixel_grid {} })
    assert.equal(0, art.wrong(dot, job.frames[1].image))
  end)

  it("refuses art that has no grid", function()
    local painting = atlas.image(200, 160):circle(90, 80, 60, "#c84"):ellipse(120, 70, 50, 22, "#38c")
    local gradient = support.image(256, 256, function(x, y)
      return x // 5 * 5, y // 5 * 5, (x + y) % 2, 255
    end)
    for _, image in ipairs { art.sprite(1), support.sprite(90, 70), painting, gradient, atlas.image(1, 1) } do
      support.contains(support.error_of(recovered, image), "frame 'f1' shows no grid", "`only`", "`pitch`")
    end
  end)

  it("takes any size with any pitch", function()
    for _, size in ipairs { { 1, 1 }, { 1, 40 }, { 3, 2 }, { 50, 7 } } do
      for _, pitch in ipairs { 2, 2.6, 9, 128 } do
        local found = recovered(support.sprite(size[1], size[2]), { pitch = pitch })
        assert.near(math.max(size[1] / pitch, 1), found.width, 1 + size[1] / pitch / 4)
      end
    end
  end)
end)
