local atlas = require "atlasrun"
local support = require "support"

local function edited(work, frames)
  return support.job(frames or { atlas.image(8, 6) }, { atlas.stage { name = "mine", run = work } {} })
end

local function pivot_after(work)
  return edited(function(job)
    work(job.frames[1])
  end).frames[1].pivot
end

describe("a pivot", function()
  it("stays on its pixel through a crop, a pad and a resize", function()
    local pivot = pivot_after(function(frame)
      frame.pivot = { 6, 4 }
      frame:crop(2, 1, 6, 4)
      frame:pad(1, 0)
      frame:resize(16, 12)
    end)
    assert.same({ 10, 9 }, pivot)
  end)

  it("is not fixed by being read, but is by being changed in place", function()
    for wanted, change in pairs { [{ 10, 10 }] = 0, [{ 5, 3 }] = 1 } do
      local pivot = pivot_after(function(frame)
        frame.pivot[1] = frame.pivot[1] + change
        frame.image = atlas.image(20, 20)
      end)
      assert.same(wanted, pivot)
    end
  end)

  it("goes through split with a script's own fields", function()
    local mark = atlas.stage {
      name = "mark",
      frame = function(frame)
        frame.pivot, frame.team = frame.name == "f1" and { 5, 6 } or nil, "red"
      end,
    }
    local frames =
      support.job({ atlas.image(8, 6), atlas.image(8, 6) }, { mark {}, atlas.split { columns = 2 } }).frames
    assert.same({ { 5, 6 }, { 1, 6 }, { 2, 3 } }, { frames[1].pivot, frames[2].pivot, frames[4].pivot })
    assert.equal("red", frames[2].team)
  end)
end)

describe("an image that a script gives to a frame", function()
  local function reds(job)
    local found = {}
    for index, frame in ipairs(job.frames) do
      found[index] = frame.image:get(0, 0)
    end
    return found
  end

  for way, add in pairs {
    stream = function(_, stream, spec)
      stream:add { spec }
    end,
    add_frame = function(job, _, spec)
      assert.equal(2, job:add_frame(spec).image.width)
    end,
    assignment = function(job, _, spec)
      job:add_frame({ name = spec.name, image = atlas.image(1, 1) }).image = spec.image
    end,
  } do
    it("may be painted again for the next, by " .. way, function()
      local canvas = atlas.image(2, 2)
      local source = atlas.stage {
        name = "paint",
        source = function(job, _, stream)
          for number = 1, 3 do
            add(job, stream, { name = "f" .. number, image = canvas:fill(10 * number, 0, 0, 255) })
          end
        end,
      }
      local job = support.job(nil, { source {} })
      canvas:fill(0, 0, 0, 0)
      assert.same({ 10, 20, 30 }, reds(job))
    end)
  end

  it("shows what is painted on it afterwards, also when another frame is made from it", function()
    local job = edited(function(job)
      local image = atlas.image(2, 2)
      job.frames[1].image = image
      image:fill(7, 0, 0, 255)
      job:add_frame { name = "second", image = job.frames[1].image }
    end)
    assert.same({ 7, 7 }, reds(job))
  end)
end)

describe("a job's clips", function()
  local function three()
    local frames = {}
    for index = 1, 3 do
      frames[index] = { name = "é" .. index, image = atlas.image(1, 1), clip = "c" }
    end
    return frames
  end

  it("lose a removed frame whatever their durations, and indices stay true", function()
    local job = edited(function(job)
      local shared = { 5, 6, 7 }
      job.clips.c.durations = nil
      job.clips.short = { frames = { 1, 3, 1, 2 }, durations = { 9 } }
      job.clips.one, job.clips.two =
        { frames = { 1, 2, 3 }, durations = shared }, { frames = { 3, 2, 1 }, durations = shared }
      job:remove_frame(1)
    end, three())
    assert.equal(2, #job:clip("c").durations)
    assert.same(
      { { 9, 9 }, { 6, 7 }, { 5, 6 } },
      { job:clip("short").durations, job:clip("one").durations, job:clip("two").durations }
    )
    assert.equal("é3", job:clip("short").frames[1].name)
  end)

  it("alone say which clip a frame is in", function()
    edited(function(job)
      job.clips.a = { frames = { 1 } }
      assert.same({ "c", "a" }, job:clip_names(job.frames[1]))
      job.clips.c = nil
      assert.same({ "a" }, { job.frames[1].clip, job.frames[2].clip })
    end, three())
  end)

  it("and frames have one name, however its accents are typed", function()
    local job = edited(function(job)
      job.clips["e\u{301}"] = { frames = { job:frame "e\u{301}2" } }
      job.frames[1].name = "a\u{300}"
    end, three())
    assert.same({ "c", "é" }, job:clip_names())
    assert.equal("à", job:find_frames("à*")[1].name)
  end)
end)
