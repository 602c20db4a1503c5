local atlas = require "atlasrun"
local figures = require "support.figures"
local people = require "stages.figure.people"
local support = require "support"

local block, clip, person = figures.block, people.clip, people.person

local function heights(frames, options)
  options.of, options.height = "ink", 40
  return people.each(support.job(frames, { atlas.scale(options) }), function(frame)
    return frame.image.height
  end)
end

describe("scale by ink", function()
  it("sizes the figure, without haze, shadow, sparks or a loose prop", function()
    local haze, shadow = atlas.image(140, 120):fill(0, 0, 0, 1), atlas.image(60, 12):fill(0, 0, 0, 110)
    for _, part in ipairs {
      { haze, 0, 0 },
      { shadow, 30, 98 },
      { block(2, 2), 60, 16 },
      { block(14, 14), 110, 0 },
    } do
      assert.same({ 60 }, heights(clip("a", { { parts = { part } } }), {}))
    end
  end)

  it("gives a clip one factor, that of its median frame", function()
    local hat = { parts = { { block(6, 20), 57, 0 } } }
    assert.same({ 60, 60, 60, 60 }, heights(clip("a", { hat, {}, atlas.image(140, 120), {} }), {}))
  end)

  it("gives takes from different distances one size", function()
    local near = person({}):resized(280, 240, "nearest")
    assert.same({ 60, 60 }, heights(clip("near", { near }, clip("far", { {} })), {}))
  end)

  it("follows the clip or frame in `like`, even a later one that `only` leaves out", function()
    local frames = clip("idle", { {} }, clip("crouch", { block(30, 40):padded(0, 80, 0, 0) }))
    assert.same({ 120, 60 }, heights(frames, {}))
    assert.same({ 60, 60 }, heights(frames, { like = "idle" }))
    assert.same({ 60, 60 }, heights(frames, { like = "idle/1" }))
    assert.same({ 60, 120 }, heights(frames, { like = "idle", only = "crouch/*" }))
    support.contains(support.error_of(heights, frames, { like = "idel" }), "did you mean 'idle'")
  end)

  it("gives all poses of a sheet one factor", function()
    local sheet = figures.sheet(
      200,
      100,
      { { block(20, 80), 0, 20 }, { block(40, 40), 60, 60 }, { block(20, 80), 150, 9 } }
    )
    local job = support.job(
      { sheet },
      { atlas.split { islands = true }, atlas.scale { height = 40, of = "ink" } }
    )
    assert.same(
      { 40, 20, 40 },
      people.each(job, function(frame)
        return frame.image.height
      end)
    )
  end)

  it("measures a long clip by its start, however it comes, and lets the rest stream", function()
    for _, like in ipairs { false, "a" } do
      for _, at_once in ipairs { 1, 300 } do
        local made, first_out = 0, nil
        local source = atlas.stage {
          name = "growing",
          source = function(_, _, stream)
            while made < 300 do
              local specs = {}
              for index = 1, at_once do
                made = made + 1
                local image = made <= 5 and atlas.image(4, 40) or block(4, made <= 125 and 20 or 40)
                specs[index] =
                  { name = "f" .. made, clip = "a", image = image:padded(0, 40 - image.height, 0, 0) }
              end
              stream:add(specs)
            end
          end,
        }
        local watch = atlas.stage {
          name = "watch",
          frame = function(frame)
            first_out = first_out or made
            assert.equal(20, frame.image.height)
          end,
        }
        support.job(nil, { source {}, atlas.scale { height = 10, of = "ink", like = like or nil }, watch {} })
        assert.equal(math.max(125, at_once), first_out)
      end
    end
  end)

  it("says when there is no figure", function()
    local empty = clip("a", { atlas.image(9, 9) })
    support.contains(
      support.warnings(support.job(empty, { atlas.scale { height = 4, of = "ink" } }))[1],
      "a is empty"
    )
    support.contains(support.error_of(heights, empty, { like = "a" }), "no figure to size")
  end)
end)
