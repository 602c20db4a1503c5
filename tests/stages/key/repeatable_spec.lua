local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local function footage(index, shade)
  local art = scene.figure(
    77,
    59,
    scene.disc(44, 36, 12, { 90, 90, 90 }, 20, 0.6),
    scene.disc(24 + index, 26, 15, { 224, 96, 40 }),
    scene.disc(24 + index, 26, 5, { 160, 40, 150 })
  )
  return scene.film(
    art,
    shade or scene.GENERATED,
    { quality = 85, grain = 3, light = scene.vignette, seed = index }
  )
end

describe("key and despill", function()
  it("give the same bytes for any thread count and instruction set", function()
    local box = support.sandbox()
    for index = 1, 6 do
      box:write(("in/walk%d.png"):format(index), footage(index))
      box:write(("in/grey%d.png"):format(index), footage(index, scene.GREY))
    end
    local script =
      'atlas.pipeline "a" { atlas.images "in", atlas.key {}, atlas.despill {}, atlas.save_frames "f" }'
    assert.equal(0, box:script(script, "--jobs", "4", "--out", "many").status)
    assert.equal(0, box:shell('ATLASRUN_SIMD=0 "$ATLASRUN" script.lua --jobs 1 --out plain').status)
    assert.equal(12, #box:list "many/f")
    assert.same(box:snapshot "many/f", box:snapshot "plain/f")
  end)

  it("give the same bytes however a source divides its frames", function()
    local images = {}
    for index = 1, 9 do
      images[index] = footage(index, index > 3 and scene.WHITE or nil)
    end
    local function keyed(length)
      local source = atlas.stage {
        name = "batches",
        phase = "source",
        source = function(_, _, stream)
          for first = 1, #images, length do
            local batch = {}
            for index = first, math.min(first + length - 1, #images) do
              batch[#batch + 1] = { name = "f" .. index, clip = "c", image = images[index]:copy() }
            end
            stream:add(batch)
          end
        end,
      }
      return support.job(nil, { source {}, atlas.key {}, atlas.despill {} }).frames
    end
    local whole, single = keyed(9), keyed(1)
    for index = 1, #images do
      assert.is_true(whole[index].image:equals(single[index].image))
    end
  end)
end)
