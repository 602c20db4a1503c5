local atlas = require "atlasrun"
local support = require "support"

local function each(work)
  return atlas.stage { name = "each", frame = work } {}
end

-- Runs the steps on `count` frames of 40x20 in the clip "c", and gives the map and the job.
local function map_of(count, steps, layout)
  local source = atlas.stage {
    name = "made",
    phase = "source",
    run = function(job)
      for index = 1, count do
        local image =
          atlas.image(40, 20):fill(20 * index, 90, 40, 255, 2, 2, 36, 16):fill(0, 0, 0, 0, 9, 5, 20, 9)
        job:add_frame { name = "c/" .. index, image = image, clip = "c" }
      end
    end,
  }
  local text
  local read = atlas.stage {
    name = "read",
    run = function(job)
      text = job:atlas()
    end,
  }
  layout = layout or { atlas.trim {}, atlas.pack {} }
  local job = support.isolated(
    atlas.pipeline "a",
    { write = false, source {}, steps, layout, atlas.encode { effort = 0 }, read {} }
  )
  return atlas.json.decode(text), job
end

local function refusal(steps)
  return select(2, pcall(map_of, 3, steps))
end

describe("game data", function()
  it("reaches the map, in whichever form it was written", function()
    local meta = { damage = 3, tags = { 'a"<', "é" }, off = false }
    local frame = map_of(
      1,
      each(function(frame)
        frame.boxes, frame.points = { hit = { 1, 2, 3, 4 } }, { hand = { x = 1.5, y = -2 } }
        frame.boxes.hurt = { x = -1, y = 0, width = 5, height = 0.25 }
        frame.slice, frame.meta = { left = 1, top = 2, right = 3, bottom = 4 }, meta
      end)
    ).frames[1]
    assert.same({ hit = { 1, 2, 3, 4 }, hurt = { -1, 0, 5, 0.25 } }, frame.boxes)
    assert.same({ { hand = { 1.5, -2 } }, { 1, 2, 3, 4 }, meta }, { frame.points, frame.slice, frame.meta })
  end)

  it("follows the pixels through padding, scaling and mirroring", function()
    local shared = { hit = { 4, 2, 10, 6 } }
    local map = map_of(2, {
      each(function(frame)
        frame.boxes, frame.points, frame.slice = shared, { hand = { 30, 10 } }, { 5, 4, 8, 2 }
        frame:pad(2, 0, 0, 4)
      end),
      atlas.scale { factor = 0.5 },
      each(function(frame)
        frame:transform(frame.image:turned(1), frame.image.width, 0, -1, 1)
      end),
    })
    for _, frame in ipairs(map.frames) do
      assert.same(
        { { 13, 1, 5, 3 }, { 5, 5 }, { 4, 2, 4, 3 } },
        { frame.boxes.hit, frame.points.hand, frame.slice }
      )
    end
  end)

  it("keeps a nine-slice whole and upright", function()
    local sliced = each(function(frame)
      frame.slice = frame.name ~= "c/1" and { 4, 4, 4, 4 } or nil
    end)
    local layout = {
      atlas.trim {},
      atlas.dice { cell = 4 },
      atlas.dedupe { flips = true },
      atlas.pack { rotate = true, max_size = 64 },
    }
    local map = map_of(5, sliced, layout)
    assert.is_true(#map.frames[1].draws > 1)
    for index = 2, 5 do
      local frame = map.frames[index]
      assert.same({ { 0, 0, 40, 20 }, 1, 3 }, { frame.box, #frame.draws, #frame.draws[1] })
    end
  end)

  for code, cause in pairs {
    ["f.boxes = { { 1, 2, 3, 4 } }"] = "by name",
    ["f.boxes = { hit = { 1, 2, -3, 4 } }"] = "frame.boxes.hit must be {x, y, width, height}",
    ["f.points = {}; f.points.a = { 0 / 0, 1 }"] = "frame.points.a must be {x, y}",
    ["f.slice = { 1, 2, 3.5, 4 }"] = "right",
    ["f.slice = { 30, 2, 30, 4 }"] = "do not fit its cell of 40x20",
    ["f.meta = { on = print }"] = "frame.meta.on goes into the map",
    ["f.meta = { 1, a = 2 }"] = "a list without holes",
    ["f.meta = {}; f.meta.me = f.meta"] = "holds itself",
  } do
    it("refuses " .. code, function()
      support.contains(refusal(each(assert(load("local f = ...; " .. code)))), cause)
    end)
  end
end)

describe("a clip's events", function()
  local function events_after(step)
    return map_of(8, { atlas.clip { "c", events = { [3] = "step", [8] = { "step", "dust" } } }, step }).clips.c.events
  end

  it("are counted from 0 in the map", function()
    assert.same({ { 2, "step" }, { 7, "step" }, { 7, "dust" } }, events_after(false))
    assert.is_nil(map_of(2, {}).clips.c.events)
  end)

  it("stay with their frames, or pass to the next when one goes", function()
    assert.same({ { 1, "step" }, { 3, "step" }, { 3, "dust" } }, events_after(atlas.select { step = 2 }))
    assert.same(
      { { 0, "step" }, { 0, "dust" }, { 5, "step" } },
      events_after(atlas.select { from = -1, to = 1 })
    )
    assert.same(
      { { 1, "step" }, { 6, "step" }, { 6, "dust" } },
      events_after(atlas.clip { "c", from = 2, pingpong = true })
    )
    assert.same({ { 1, "step" }, { 1, "dust" }, { 2, "step" } }, events_after(atlas.clip { "c", morph = 2 }))
    local without_third = each(function(frame, _, job)
      return frame.name == "c/3" and job:remove_frame(frame) and nil
    end)
    assert.same({ { 2, "step" }, { 6, "step" }, { 6, "dust" } }, events_after(without_third))
  end)

  it("must be names at positions in the clip", function()
    support.contains(refusal(atlas.clip { "c", events = { [4] = "x" } }), "positions from 1 to 3")
    support.contains(refusal(atlas.clip { "c", events = { step = 1 } }), '{ [1] = "step" }')
    support.contains(refusal(atlas.clip { "c", events = { 7 } }), "event")
  end)
end)
