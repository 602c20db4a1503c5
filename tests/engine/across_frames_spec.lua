local atlas = require "atlasrun"
local support = require "support"

local function step(declaration, options)
  declaration.name = "mine"
  return atlas.stage(declaration)(options or {})
end

local function shade(frame)
  return (frame.image:get(0, 0))
end

-- Each batch is a list of "CLIP:SHADE"; a frame is named so too, and a "!" after it marks its clip's last.
local function source(batches, seen, clips)
  return step {
    adds_to = clips and function()
      return clips
    end,
    source = function(_, _, stream)
      for _, batch in ipairs(batches) do
        local specs = {}
        for clip, value, last in batch:gmatch "(%a*):(%d+)(!?)" do
          local image = atlas.image(2, 2):fill(tonumber(value), 0, 0, 255)
          specs[#specs + 1] = {
            name = clip .. ":" .. value,
            image = image,
            clip = clip ~= "" and clip or nil,
            last = last == "!",
          }
        end
        stream:add(specs)
        table.insert(seen or {}, "|")
      end
    end,
  }
end

local function run_stage(work)
  return step { run = work or function() end }
end

describe("a stage with a window", function()
  local function watcher(seen, reach, options)
    return step({
      window = reach,
      frame = function(frame, _, _, near)
        local shades = {}
        for offset = -reach - 1, reach + 1 do
          shades[#shades + 1] = near[offset] and shade(near[offset])
        end
        table.insert(seen, table.concat(shades, ","))
        frame.image:fill(shade(frame) + 100, 0, 0, 255)
      end,
    }, options)
  end

  it("gets the neighbours in the same clip, as they were before the step", function()
    local seen = {}
    local job = support.job(nil, { source { "a:1 a:2 b:7 a:3 :9 b:8" }, watcher(seen, 1) })
    assert.same({ "1,2", "1,2,3", "7,8", "2,3", "9", "7,8" }, seen)
    assert.equal(102, shade(job.frames[2]))
  end)

  it("works on a frame as soon as its window has come", function()
    local seen = {}
    support.job(nil, { source({ "a:1 a:2", "a:3", "a:4!", "b:5" }, seen), watcher(seen, 1) })
    assert.equal("1,2 | 1,2,3 | 2,3,4 3,4 | | 5", table.concat(seen, " "))
  end)

  it("follows a clip's own order, and sees the neighbours that `only` leaves out", function()
    local seen = {}
    local reverse = atlas.clip { "a", from = -1, to = 1 }
    support.job(nil, { source { "a:1 a:2 a:3" }, reverse, watcher(seen, 1, { only = "a:[12]" }) })
    assert.same({ "2,1", "3,2,1" }, seen)
  end)

  it("follows that order also when a step before it hands the clip over in parts", function()
    local reverse = step({
      clip = function(_, _, job, name)
        local frames = job:clip(name).frames
        job:set_clip(name, { frames = { frames[2], frames[1] } })
      end,
    }, { only = { "a:1", "b:7" } })
    local firsts = {}
    local look = step {
      window = 1,
      frame = function(frame, _, _, near)
        firsts[#firsts + 1] = not near[-1] and frame.name or nil
      end,
    }
    support.job(nil, { source { "a:1 b:7 a:2!", "b:8" }, reverse, look })
    table.sort(firsts)
    assert.same({ "a:2", "b:8" }, firsts)
  end)

  it("sees the same, however the frames are batched and whatever holds them before it", function()
    local random = support.random(3)
    for _ = 1, 60 do
      local sources, value = {}, 0
      for index = 1, random(1, 3) do
        local batches = {}
        for at = 1, random(1, 4) do
          batches[at] = ""
          for _ = 1, random(0, 3) do
            value = value + 1
            batches[at] = ("%s %s:%d"):format(batches[at], ({ "a", "b", "" })[random(1, 3)], value)
          end
        end
        sources[index] = source(batches, nil, random(0, 1) == 1 and { "a", "b" } or nil)
      end
      local first, second, results = random(0, 3), random(0, 2), {}
      for index, stop in ipairs { {}, run_stage() } do
        local seen = { {}, {}, {} }
        local whole = step {
          clip = function(frames)
            table.insert(seen[2], frames[1].name .. #frames)
          end,
        }
        support.job(
          nil,
          { sources, stop, watcher(seen[1], first), stop, whole, stop, watcher(seen[3], second) }
        )
        results[index] = seen
      end
      assert.same(results[2], results[1])
    end
  end)
end)

describe("a clip stage", function()
  local function counter(seen)
    return step {
      clip = function(frames, _, _, name)
        table.insert(seen, ("%s%d"):format(name or "-", #frames))
      end,
    }
  end

  it("is called once for each clip, also one that two sources add to", function()
    local seen = {}
    support.job(nil, { source { "a:1 b:2", "a:3 :4" }, source { "b:5" }, counter(seen) })
    assert.equal("a2 b2 -1", table.concat(seen, " "))
  end)

  it("is called as soon as the clip has ended", function()
    local seen = {}
    support.job(nil, { source({ "a:1", "a:2! b:3" }, seen), source({ "c:4" }, seen, { "c" }), counter(seen) })
    assert.equal("| a2 | b1 | c1", table.concat(seen, " "))
  end)

  it("may change, add and remove frames, which go on to the later steps", function()
    local edit = step {
      clip = function(frames, _, job, name)
        frames[1].image = frames[3].image
        job:remove_frame(frames[2])
        job:add_frame { name = "new", from = frames[3], clip = name }
      end,
    }
    local job = support.job(nil, { source { "a:1 a:2", "a:3" }, edit, atlas.scale { factor = 2 } })
    local found = {}
    for index, frame in ipairs(job.clips.a.frames) do
      found[index] = ("%s=%d/%d"):format(frame.name, shade(frame), frame.image.width)
    end
    assert.same({ "a:1=3/4", "a:3=3/4", "new=3/4" }, found)
  end)

  it("tells a source that adds to a clip after its last frame", function()
    support.contains(
      support.error_of(support.job, nil, { source { "a:1!", "a:2" }, counter {} }),
      "a:2 joins clip 'a'"
    )
  end)
end)

describe("scale takes one factor for a clip", function()
  local function square(name, side, clip)
    return { name = name, image = atlas.image(side, side), clip = clip }
  end

  local function batches(...)
    local list = { ... }
    return step {
      source = function(_, _, stream)
        for _, spec in ipairs(list) do
          stream:add { spec }
        end
      end,
    }
  end

  local function heights(steps)
    local found = {}
    for index, frame in ipairs(support.job(nil, { steps, atlas.scale { height = 20 } }).frames) do
      found[index] = frame.image.height
    end
    return found
  end

  it("across batches and sources", function()
    assert.same(
      { 10, 20, 20 },
      heights { batches(square("a", 40, "c"), square("b", 80, "c"), square("x", 5)) }
    )
    local drawn = atlas.draw { size = 10, count = 2, clip = "c", function() end }
    assert.same({ 5, 5, 20 }, heights { drawn, batches(square("b", 40, "c")) })
  end)

  it("that `draw` paints in several sizes", function()
    local function paint(_, index)
      return atlas.image(10 * index, 10 * index)
    end
    local job = support.job(nil, { atlas.draw { paint, size = 10, count = 3 }, atlas.scale { height = 9 } })
    assert.same({ 3, 9 }, { job.frames[1].image.height, job.frames[3].image.height })
  end)

  it("that a script has made, and for clips that share a frame", function()
    local recut = run_stage(function(job)
      job.clips = { one = { frames = { 1, 2 } }, two = { frames = { 2, 3 } } }
    end)
    assert.same({ 20, 10, 5 }, heights { batches(square("a", 80), square("b", 40), square("c", 20)), recut })
  end)

  it("whose frames a stage has resized on the way", function()
    local grow = step {
      frame = function(frame)
        frame:pad(0, 0, 0, frame.name == "c/0010" and 1025 or 1)
      end,
    }
    local found = heights { atlas.draw { size = 1023, count = 10, clip = "c", function() end }, grow }
    assert.same({ 10, 20 }, { found[1], found[10] })
  end)
end)
