local atlas = require "atlasrun"
local scene = require "stages.key.scene"
local support = require "support"

local box, disc, figure, alpha_at = scene.box, scene.disc, scene.figure, scene.alpha_at
local WHITE, MAGENTA, COAT, LEAF = scene.WHITE, scene.MAGENTA, { 200, 70, 40 }, { 40, 95, 30 }

-- A button at (60, 50) that one frame takes for paint, and a window at (36, 76) that it takes for a gap.
local function card(color)
  return figure(120, 110, box(20, 14, 80, 82, COAT), disc(60, 50, 6, color), box(26, 62, 22, 28, color))
end

local function clip_of(images)
  local frames = {}
  for index, image in ipairs(images) do
    frames[index] = { name = "f" .. index, clip = "c", image = image }
  end
  return frames
end

describe("key's pockets", function()
  it("follow `pockets` and `protect`", function()
    local film = scene.film(card(WHITE), WHITE)
    local function alphas(options)
      local keyed = scene.keyed(film, options)
      return { alpha_at(keyed, 60, 50), alpha_at(keyed, 36, 76), alpha_at(keyed, 10, 76) }
    end
    assert.same({ 255, 0, 0 }, alphas {})
    assert.same({ 0, 0, 0 }, alphas { pockets = "clear" })
    assert.same({ 255, 255, 0 }, alphas { pockets = "keep" })
    assert.same({ 0, 255, 0 }, alphas { pockets = "clear", protect = { 0, 60, 52, 40 } })
    film = scene.film(card(MAGENTA), MAGENTA)
    assert.same({ 0, 0, 0 }, alphas {})
    assert.same({ 255, 255, 0 }, alphas { pockets = "keep" })
    assert.same({ 255, 0, 0 }, alphas { protect = { { 0, 70, 15, 15 }, { 50, 40, 20, 20 } } })
  end)

  it("are reported with their frame and place when they are kept", function()
    local sandbox = support.sandbox()
    sandbox:write("in/a.png", scene.film(figure(120, 110, box(20, 14, 80, 82, COAT)), WHITE))
    sandbox:write(
      "in/b.png",
      scene.film(figure(120, 110, box(20, 14, 80, 82, COAT), box(55, 45, 10, 10, WHITE)), WHITE)
    )
    local script =
      'atlas.pipeline "p" { atlas.images "in", atlas.key {}, atlas.trim {}, atlas.pack {}, atlas.encode {} }'
    for _, ending in ipairs { "", " -- and again, from the cache" } do
      local result = sandbox:script(script .. ending, "--report", "report.json")
      assert.equal(0, result.status, result.err)
      support.contains(result.out, "a backdrop of white #fdfdfc", "Most are in b", "at (60, 50)")
      local step = sandbox:json("report.json").pipelines[1].steps[2]
      assert.same({ { frame = "b", box = { 55, 45, 10, 10 }, pixels = 100 } }, step.marks)
      assert.equal(100, step.counts["suspect pixels"])
    end
  end)

  it("stay clear through a clip that shows them open", function()
    local films = {}
    for index = 1, 8 do
      local art = figure(120, 110, box(20, 14, 80, 82, COAT), box(55, 45, 10, 10, WHITE))
      if index == 3 then
        art:paste(figure(40, 4), 60, 48)
      end
      films[index] = scene.film(art, WHITE)
    end
    assert.equal(255, alpha_at(scene.keyed(films[1]), 60, 50))
    for _, frame in ipairs(support.job(clip_of(films), { atlas.key {} }).frames) do
      assert.equal(0, alpha_at(frame.image, 60, 50), frame.name)
    end
  end)

  it("do not flicker where single frames would differ", function()
    local films, alone = {}, {}
    for index = 1, 10 do
      local size = index % 3 == 0 and 13 or 10
      local art = figure(120, 110, box(20, 14, 80, 82, COAT), box(44, 45, size, size, WHITE))
      films[index] = scene.film(art, WHITE)
      alone[alpha_at(scene.keyed(films[index]), 48, 50)] = true
    end
    assert.same({ [0] = true, [255] = true }, alone)
    local frames = support.job(clip_of(films), { atlas.key {} }).frames
    for _, frame in ipairs(frames) do
      assert.equal(alpha_at(frames[1].image, 48, 50), alpha_at(frame.image, 48, 50), frame.name)
    end
  end)

  it("are cleared on a screen though they are narrow, shaded or stained", function()
    for _, gap in ipairs { { 200, 6, 200 }, { 170, 34, 130 }, { 215, 60, 185 } } do
      local film = scene.film(figure(80, 80, disc(40, 40, 28, LEAF), box(38, 30, 3, 10, gap)), MAGENTA)
      assert.is_true(alpha_at(scene.keyed(film), 39, 35) < 128, table.concat(gap, " "))
    end
  end)
end)

describe("key's glass", function()
  local function sloping(x)
    return 0.9 + 0.1 * x
  end

  it("is seen through where it shows the backdrop's uneven light, unlike paint of its colour", function()
    local pane = figure(160, 100, box(20, 20, 120, 60, { 235, 235, 235 }, 0.5))
    local film = scene.film(pane, scene.GENERATED, { light = sloping })
    assert.is_true(scene.compare(scene.keyed(film), pane).mean < 3)
    local r, g, b = film:get(80, 50)
    local painted =
      scene.film(figure(160, 100, box(20, 20, 120, 60, { r, g, b })), scene.GENERATED, { light = sloping })
    assert.equal(255, alpha_at(scene.keyed(painted), 80, 50))
  end)

  it("is seen through where it thins towards the backdrop inside a solid frame", function()
    local hologram = figure(100, 100, function(x, y)
      local depth = math.min(x - 20, 79 - x, y - 20, 79 - y)
      return { 110, 200, 250 }, depth < 0 and 0 or depth < 3 and 1 or 0.2 + (y - 20) / 120
    end)
    assert.is_true(scene.compare(scene.keyed(scene.film(hologram, MAGENTA)), hologram).mean < 8)
  end)
end)
