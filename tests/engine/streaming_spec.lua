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

describe("a source that would not fit in memory streams through", function()
  local CLIP = "atlas.draw { clip = %q, count = 40, size = 1024, function() end }"
  local WINDOW =
    'atlas.stage { name = "near", window = 2, frame = function(frame) frame.image:set(0, 0, 1, 2, 3, 4) end } {}'

  local function run(steps, box)
    return (box or support.sandbox()):script(
      ('atlas.pipeline "a" { %s }'):format(steps),
      "--max-memory",
      "120M"
    )
  end

  for what, steps in pairs {
    ["scale by a factor"] = CLIP:format "a" .. ", atlas.scale { factor = 0.01 }",
    ["scale to a height"] = CLIP:format "a" .. ", atlas.alpha_floor {}, atlas.scale { height = 8 }",
    ["scale to a width, with a second source"] = CLIP:format "a"
      .. ","
      .. CLIP:format "b"
      .. ", atlas.scale { width = 8 }",
    ["a window"] = CLIP:format "a" .. "," .. WINDOW .. ", atlas.scale { height = 8 }",
  } do
    it(what, function()
      local result = run(steps)
      assert.equal(0, result.status, result.err)
    end)
  end

  it("a clip stage, one clip of a folder at a time", function()
    local box, picture = support.sandbox(), atlas.image(1024, 1024):encode("png", nil, 0)
    for index = 1, 40 do
      box:write(("in/c%d/%d.png"):format(index // 4, index), picture)
    end
    local result = run(
      'atlas.images "in", atlas.stage { name = "c", clip = function() end } {}, atlas.scale { height = 8 }',
      box
    )
    assert.equal(0, result.status, result.err)
  end)

  it("nothing that needs the whole of it", function()
    local result = run(
      CLIP:format "a" .. ', atlas.stage { name = "c", clip = function() end } {}, atlas.scale { height = 8 }'
    )
    assert.equal(2, result.status)
    support.contains(result.err, "--max-memory")
  end)
end)
