local atlas = require "atlasrun"
local support = require "support"

local contains = support.contains

local function step(run, declaration)
  declaration = declaration or {}
  declaration.name, declaration.run = "mine", run
  return atlas.stage(declaration) {}
end

local function sprites(count)
  local list = {}
  for index = 1, count do
    list[index] =
      { name = "s/" .. index, clip = "s", image = support.sprite(20, 16, index), duration = 10 * index }
  end
  return list
end

local ghost = atlas.stage {
  name = "ghost",
  options = { opacity = { type = "number", default = 0.6, min = 0, max = 1 } },
  frame = function(frame, options)
    frame.image:map(function(r, g, b, a)
      return r, g, b, math.floor(a * options.opacity + 0.5)
    end)
  end,
}

describe("a custom stage", function()
  it("gets its options and defaults, and `only` picks its frames", function()
    local solid = atlas.image(1, 1):fill(1, 2, 3, 200)
    local job = support.job(
      { solid, solid, solid },
      { ghost { only = "f[12]" }, ghost { opacity = 0.5, only = { "f2" } } }
    )
    for index, alpha in ipairs { 120, 60, 200 } do
      assert.same({ 1, 2, 3, alpha }, { job.frames[index].image:get(0, 0) })
    end
    contains(
      support.warnings(support.job({ solid }, { ghost { only = "g*" } }))[1],
      "no frame's name matches"
    )
  end)

  it("works once on each frame when frames were given one image, and leaves that image alone", function()
    local solid = atlas.image(1, 1):fill(1, 2, 3, 200)
    local job = support.job(
      { { name = "a", image = solid }, { name = "b", image = solid } },
      { ghost { opacity = 0.5 } }
    )
    assert.same({ 100, 100, 200 }, {
      (select(4, job.frames[1].image:get(0, 0))),
      (select(4, job.frames[2].image:get(0, 0))),
      (select(4, solid:get(0, 0))),
    })
  end)

  it("acts only on the frames that are there so far, in order", function()
    local box, seen = support.sandbox(), {}
    box:write("a.png", support.sprite(4, 4))
    box:write("b.png", support.sprite(4, 4))
    local note = atlas.stage {
      name = "note",
      options = { as = {} },
      frame = function(frame, options)
        seen[options.as] = (seen[options.as] or "") .. frame.name
      end,
    }
    support.job(nil, {
      atlas.images(box:path "a.png"),
      note { as = "first" },
      atlas.images(box:path "b.png"),
      note { as = "both" },
    })
    assert.same({ first = "a", both = "ab" }, seen)
  end)

  it("and save_frames see a long source batch by batch, so that it need not fit in memory", function()
    local box = support.sandbox()
    local result = box:script(
      [[
      atlas.pipeline "a" {
        atlas.draw { count = 40, size = { 1024, 1024 }, function() end },
        atlas.save_frames { effort = 0, only = "*7" },
        atlas.stage { name = "shrink", frame = function(frame) frame.image = frame.image:crop(0, 0, 2, 2) end } {},
      }]],
      "--max-memory",
      "120M"
    )
    assert.equal(0, result.status, result.err)
    assert.equal(4, #box:list "out")
    assert.equal(1024, box:image("out/frames/a/0037.png").width)
  end)

  it("finds every pixel of a long source's frames, whose clear rows are not kept in memory", function()
    local function mark(image, index)
      image:set(index * 83 % 1000, index * 79, 0, 0, 1, 0)
      image:set(999, 999, 1, 2, 3, 4)
    end
    local job = support.job(nil, { atlas.draw { count = 12, size = { 1000, 1000 }, mark } })
    for index = 9, 12 do
      local wanted = atlas.image(1000, 1000)
      mark(wanted, index)
      assert.is_true(job.frames[index].image:equals(wanted))
    end
  end)

  it("shares its buffer with native stages", function()
    local held
    local hold = atlas.stage {
      name = "hold",
      frame = function(frame)
        held = frame.image
      end,
    }
    support.job({ atlas.image(1, 1):fill(9, 9, 9, 2) }, { hold {}, atlas.alpha_floor {} })
    assert.same({ 0, 0, 0, 0 }, { held:get(0, 0) })
  end)

  it("pads a frame, and the pivot moves along", function()
    local pad = atlas.stage {
      name = "pad",
      frame = function(frame)
        frame:pad(3, 1, 0, 5)
      end,
    }
    local job = support.job(
      { atlas.image(4, 2):fill(1, 1, 1, 255) },
      { pad {}, atlas.trim {}, atlas.pack {}, atlas.encode {} }
    )
    local frame = support.map(job).frames[1]
    assert.same({ { 7, 8 }, { 3, 1, 4, 2 }, { 5, 2 } }, { frame.size, frame.box, frame.pivot })
  end)

  it("adds and removes frames, and edits clips", function()
    local job = support.job(sprites(3), {
      step(function(job)
        job:remove_frame(2)
        job:add_frame { name = "s/4", clip = "s", image = job.frames[1].image:turned(1) }
        job.clips.back = { frames = { job.frames[2], 1, 1 }, durations = { 5 }, loop = false }
      end),
      atlas.pack {},
      atlas.encode {},
    })
    assert.same({
      s = { frames = { 0, 1, 2 }, durations = { 10, 30, 30 }, loop = true },
      back = { frames = { 1, 0, 0 }, durations = { 5, 5, 5 }, loop = false },
    }, support.map(job).clips)
  end)

  it("can be built from other steps, which take the reference", function()
    local job = support.job(sprites(2), {
      step(function(job)
        atlas.pack {}(atlas.trim {}(job))
      end),
      atlas.encode {},
    })
    assert.is_true(job.stats.piece_px < job.stats.cell_px)
    assert.equal(2, #support.map(job).frames)
    contains(
      support.error_of(support.job, sprites(1), { step(function() end), atlas.encode {} }),
      "needs atlas.pack {}"
    )
  end)

  it("can be a dicer and a packer", function()
    local halves = step(function(job)
      for index, frame in ipairs(job.frames) do
        local box = frame.box
        frame.draws = {}
        job:add_piece(index, box.x, box.y, box.width, 3)
        job:add_piece(index, box.x, box.y + 3, box.width, box.height - 3)
      end
    end, { provides = "dice" })
    local row = step(function(job)
      local page = job:add_page(22 * #job.pieces, 22)
      for index, piece in ipairs(job.pieces) do
        job:place(piece, page, 22 * index - 21, 1, index % 8)
      end
    end, { provides = "pack" })
    local map =
      support.map(support.job(sprites(4), { atlas.trim {}, halves, row, atlas.bleed {}, atlas.encode {} }))
    assert.same({ 8, 176, true }, { #map.pieces, map.pages[1].width, map.pages[1].bled })
  end)

  it("never sees a data frame, which keeps every channel", function()
    local data = support.image(5, 4, function(x, y)
      return x, y, 7, x % 3
    end)
    local job = support.job({ { name = "d", image = data:copy(), data = true }, support.sprite(9, 9) }, {
      ghost {},
      atlas.scale { factor = 2 },
      atlas.alpha_floor {},
      atlas.trim {},
      atlas.dice {},
      atlas.dedupe {},
      atlas.pack {},
      atlas.bleed { color = true },
      atlas.encode { quality = 50 },
      atlas.verify { tolerance = 255 },
    })
    local page = support.map(job).pieces[support.map(job).frames[1].draws[1][1] + 1][1] + 1
    assert.is_true(support.map(job).pages[page].data)
    assert.is_true(require("atlasrun.native.codec").decode(job.pages[page].bytes):equals(data))
  end)
end)

describe("misuse from Lua", function()
  for message, misuse in pairs {
    ["pixel (4, 0) is out of range"] = function(image)
      image:get(4, 0)
    end,
    ["pixel (0, -1) is out of range"] = function(image)
      image:set(0, -1, 0, 0, 0, 0)
    end,
    ["its green is 256"] = function(image)
      image:set(0, 0, 0, 256, 0, 0)
    end,
    ["its alpha is missing"] = function(image)
      image:map(function()
        return 1, 2, 3
      end)
    end,
    ["its red is "] = function(image)
      image:fill(0 / 0, 0, 0, 0)
    end,
    ["over the limit"] = function()
      atlas.image(1 << 40, 1 << 40)
    end,
    ["32768 pixels a side"] = function(image)
      image:padded(0, 0, 40000, 0)
    end,
    ["at least 1"] = function(image)
      image:resized(0, 1)
    end,
    ["four bytes for each pixel"] = function()
      atlas.image(2, 2, "short")
    end,
    ["cannot be set"] = function(image)
      image.width = 9000
    end,
    ["inside map"] = function(image)
      image:map(function()
        error "inside map"
      end)
    end,
    ["yield across"] = function(image)
      coroutine.wrap(image.map)(image, coroutine.yield)
    end,
    ["atlasrun.image expected"] = function(image)
      image.get(io.stdout, 0, 0)
    end,
    ["has been collected"] = function(image)
      image:map(function()
        debug.getmetatable(image).__gc(image)
      end)
    end,
    ["runs on a job"] = function()
      atlas.trim {} {}
    end,
  } do
    it("is an error: " .. message, function()
      contains(support.error_of(misuse, support.sprite(4, 4)), message)
    end)
  end

  it("cannot reach a native stage through a step's options", function()
    local floor = atlas.alpha_floor { max = 2 }
    floor.given.max = -1e300
    contains(support.error_of(support.job, sprites(1), { floor }), "a value that it cannot take")
  end)

  it("leaves an image usable after its pipeline", function()
    local image = support.job(sprites(1), { atlas.pack {} }).pages[1].image
    collectgarbage()
    image:set(0, 0, 1, 2, 3, 4)
    assert.same({ 1, 2, 3, 4 }, { image:get(0, 0) })
  end)

  it(
    "keeps a copy apart from its original, also when that is pasted on itself or copied inside map",
    function()
      local image, copy = support.image(3, 1, function(x)
        return x, 0, 0, 255
      end), nil
      image:map(function(r, _, _, _, x)
        copy = x == 1 and image:copy() or copy
        return r, 9, 0, 255
      end)
      image:paste(image, 1, 0)
      assert.equal("\0\9\0\255\1\0\0\255\2\0\0\255", copy:bytes())
      assert.equal("\0\9\0\255\0\9\0\255\1\9\0\255", image:bytes())
    end
  )

  it("never crashes on a job edited into nonsense, at any step", function()
    local values =
      { false, 0, -1, 1, 3, 0.5, 1 << 31, -(1 << 62), 0 / 0, "x", print, {}, { {} }, atlas.image(1, 1) }
    local refused, random = 0, support.random(7)
    local function spoil(job)
      local parent, key = job, ({ "frames", "frames", "pieces", "pages", "clips", "border" })[random(1, 6)]
      while type(parent[key]) == "table" and next(parent[key]) and random(1, 8) > 1 do
        parent = parent[key]
        local keys = #parent > 0 and { random(1, #parent) } or require("atlasrun.util.suggest").keys(parent)
        key = keys[random(1, #keys)]
      end
      local value = values[random(1, #values + 1)]
      parent[key] = type(value) == "table" and { value[1] and {} } or value
    end
    for _ = 1, 400 do
      local steps = {
        atlas.alpha_floor {},
        atlas.trim {},
        atlas.dice { cell = 8 },
        atlas.dedupe {},
        atlas.pack {},
        atlas.bleed { color = true },
        atlas.encode { effort = 0 },
      }
      table.insert(steps, random(1, #steps + 1), step(spoil))
      local done, problem = pcall(support.job, sprites(2), steps)
      refused = refused + (done and 0 or 1)
      assert.is_nil(not done and problem:find "^atlasrun/" or nil, problem)
    end
    assert.is_true(refused > 200)
  end)
end)
