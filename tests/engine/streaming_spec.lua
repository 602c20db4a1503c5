local atlas = require "atlasrun"
local support = require "support"

local function step(declaration)
  declaration.name = "mine"
  return atlas.stage(declaration) {}
end

local function solid(name)
  return { name = name, image = atlas.image(4, 2):fill(1, 2, 3, 255) }
end

local two_batches = step {
  source = function(_, _, stream)
    stream:add { solid "a" }
    stream:add { solid "b" }
  end,
}

local function widths(job)
  local found = {}
  for _, frame in ipairs(job.frames) do
    found[frame.name] = frame.image.width
  end
  return found
end

local double = atlas.scale { factor = 2 }

describe("frame steps that stream", function()
  local mirror = step {
    frame = function(frame, _, job)
      job:add_frame { name = frame.name .. "-left", image = frame.image:turned(1) }
    end,
  }

  it("take in the frames that an earlier one adds, once", function()
    local wanted = { a = 16, b = 16, ["a-left"] = 16, ["b-left"] = 16 }
    assert.same(wanted, widths(support.job(nil, { two_batches, double, mirror, double })))
    assert.same(wanted, widths(support.job({ solid "a", solid "b" }, { double, mirror, double })))
  end)

  it("leave out those that an earlier one removes", function()
    local drop = step {
      frame = function(frame, _, job)
        if frame.name == "a" then
          job:remove_frame(frame)
        end
      end,
    }
    local files = support.files(support.job(nil, { two_batches, drop, atlas.save_frames "f" }))
    assert.same({ false, true }, { files["f/a.png"] ~= nil, files["f/b.png"] ~= nil })
  end)

  it("take in the frames that a source adds without its stream", function()
    local source = step {
      source = function(job, _, stream)
        job:add_frame(solid "first")
        stream:add { solid "second" }
        two_batches(job)
      end,
    }
    assert.same({ first = 8, second = 8, a = 8, b = 8 }, widths(support.job(nil, { source, double })))
  end)

  it("treat a plain table in job.frames as a frame", function()
    local insert = step {
      run = function(job)
        table.insert(job.frames, solid "plain")
      end,
    }
    local pad = step {
      frame = function(frame)
        frame:pad(1)
      end,
    }
    assert.same({ plain = 6 }, widths(support.job(nil, { insert, pad })))
  end)

  it("refuse a new image that is returned and not assigned", function()
    local function returning(method, ...)
      local arguments = { ... }
      return step {
        frame = function(frame)
          return frame.image[method](frame.image, table.unpack(arguments))
        end,
      }
    end
    support.job({ solid "a" }, { returning("fill", 0, 0, 0, 0) })
    support.contains(
      support.error_of(support.job, { solid "a" }, { returning("turned", 1) }),
      "assign it to frame.image"
    )
  end)
end)
