local atlas = require "atlasrun"
local figures = require "support.figures"
local films = require "footage.films"
local support = require "support"

local block, contains = figures.block, support.contains

local function frames(count, name, list)
  local images = {}
  for index = 1, count do
    images[index] = block(16, 16, 200, 100, 50)
  end
  return figures.clip(name or "a", images, list)
end

local function grey(level)
  return block(16, 16, level, level, level)
end

local function greys(count)
  local images = {}
  for index = 1, count do
    images[index] = grey(20 * index)
  end
  return images
end

local function alphas(list, options)
  local found = {}
  for index, frame in ipairs(support.job(list, { atlas.mask(options) }).frames) do
    found[index] = select(4, frame.image:get(3, 3))
  end
  return found
end

local function folder_of(images)
  local box = support.sandbox()
  for index, image in ipairs(images) do
    box:write(("matte/%d.png"):format(index), image)
  end
  return box:path "matte"
end

describe("mask by rectangles", function()
  local function masked(options)
    return support.job(frames(1), { atlas.mask(options) }).frames[1].image
  end

  it("erases inside them, also where they reach past the frame", function()
    local image = masked { erase = { { 0, 0, 16, 4 }, { 10, 0, 99, 99 } } }
    assert.is_true(image:equals(block(10, 12, 200, 100, 50):padded(0, 4, 6, 0)))
  end)

  it("keeps what is inside any, less what is erased", function()
    assert.same({ 2, 3, 14, 5 }, { masked({ keep = { 2, 3, 99, 5 } }):ink_box() })
    assert.equal(
      16 + 16 - 4 - 1,
      masked({ keep = { { 0, 0, 4, 4 }, { 2, 2, 4, 4 } }, erase = { 0, 0, 1, 1 } }):ink()
    )
  end)

  it("leaves data frames and other frames alone", function()
    local list = frames(1, "b", frames(2))
    list[2].data = true
    assert.same({ 0, 255, 255 }, alphas(list, { erase = { 0, 0, 8, 8 }, only = "a/*" }))
  end)

  it("warns of one that touches no frame, and refuses to do nothing", function()
    local job = support.job(frames(1), { atlas.mask { erase = { { 0, 0, 1, 1 }, { 16, 0, 5, 5 } } } })
    assert.equal(1, #support.warnings(job))
    contains(support.warnings(job)[1], "{ 16, 0, 5, 5 }, which lies outside every frame")
    contains(support.error_of(atlas.mask, {}), "needs `erase`, `keep` or `matte`")
  end)
end)

describe("mask by a matte", function()
  it("multiplies alpha by one picture's grey, or by its alpha, and keeps the colours", function()
    local half = atlas.image(16, 16):fill(200, 100, 50, 128)
    for _, matte in ipairs { grey(51), atlas.image(16, 16):fill(255, 0, 0, 51) } do
      local job = support.job({ half, grey(9) }, { atlas.mask { matte = films.write(".png", matte) } })
      assert.same({ 200, 100, 50, 26 }, { job.frames[1].image:get(0, 0) })
      assert.same({ 9, 9, 9, 51 }, { job.frames[2].image:get(15, 15) })
    end
    assert.equal(
      0,
      support.job(frames(1), { atlas.mask { matte = films.write(".png", grey(0)) } }).frames[1].image:ink()
    )
  end)

  it("takes a folder's pictures in natural order, across clips", function()
    assert.same(films.range(20, 220, 20), alphas(frames(6, "b", frames(5)), { matte = folder_of(greys(11)) }))
  end)

  it("takes a video's frames, or some of them", function()
    local file = films.make(".mp4", greys(10), films.H264, 10)
    for index, alpha in ipairs(alphas(frames(10), { matte = file })) do
      assert.near(20 * index, alpha, 2)
    end
    for index, alpha in ipairs(alphas(frames(3), { matte = file, from = 0.2, to = 0.8, fps = 5 })) do
      assert.near(20 + 40 * index, alpha, 2)
    end
    local cut_out = { atlas.image(16, 16):fill(255, 0, 0, 77), block(16, 16, 255, 0, 0) }
    assert.same({ 77, 255 }, alphas(frames(2), { matte = films.make(".png", cut_out, "-f apng") }))
  end)

  it("streams", function()
    local log = {}
    local source = atlas.stage {
      name = "trickle",
      source = function(_, _, stream)
        for _, spec in ipairs(frames(3)) do
          stream:add { spec }
          log[#log + 1] = "|"
        end
      end,
    }
    local watch = atlas.stage {
      name = "watch",
      frame = function(frame)
        log[#log + 1] = select(4, frame.image:get(0, 0))
      end,
    }
    local file = films.make(".mkv", greys(3), "-c:v png")
    support.job(nil, { source {}, atlas.mask { matte = file }, watch {} })
    assert.equal("20|40|60|", table.concat(log))
  end)

  it("refuses too few pictures and too many", function()
    for _, matte in ipairs { folder_of(greys(3)), films.make(".mp4", greys(3), films.H264) } do
      contains(support.error_of(alphas, frames(4), { matte = matte }), "3 pictures, so there is none for a/4")
      contains(support.error_of(alphas, frames(2), { matte = matte }), "3 pictures for 2 frames", "`only`")
    end
  end)

  it("refuses a wrong size, a picture in colour, a missing file, and times for a picture", function()
    local function refusal(options)
      return support.error_of(alphas, frames(1), options)
    end
    contains(
      refusal { matte = films.write(".png", block(8, 8)) },
      "is 8x8, and a/1 is 16x16",
      "before they are cropped"
    )
    contains(refusal { matte = films.write(".png", block(16, 16, 255, 0, 0)) }, "opaque and in colour")
    contains(refusal { matte = support.sandbox():path "lost.png" }, "lost.png")
    contains(refusal { matte = films.write(".png", grey(9)), fps = 5 }, "is no video, so `fps` does nothing")
  end)

  it("explains what goes wrong while a video is read", function()
    local box, file = support.sandbox(), films.make(".mp4", greys(3), films.H264)
    box:write("art.png", grey(200))
    local result = box:script(
      ('atlas.pipeline "t" { write = false, atlas.images "art.png", atlas.mask { matte = %q, from = 9 } }'):format(
        file
      )
    )
    assert.equal(2, result.status)
    contains(result.err, "script.lua:1: mask: ", "from = 9")
    assert.is_nil(result.err:find "traceback")
  end)

  it("is read again when it changes", function()
    local box = support.sandbox()
    box:write("art.png", grey(200))
    for _, level in ipairs { 100, 150 } do
      box:write("matte.png", grey(level))
      local steps =
        'atlas.images "art.png", atlas.mask { matte = "matte.png" }, atlas.pack {}, atlas.encode { format = "png" }'
      assert.equal(0, box:script(('atlas.pipeline "t" { %s }'):format(steps), "--out", "out").status)
      assert.equal(level, select(4, box:image("out/t.png"):get(8, 8)))
    end
  end)
end)
