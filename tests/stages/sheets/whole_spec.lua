local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local contains, knight, sheet = support.contains, figures.knight, figures.sheet

local function split(image, options)
  return support.job({ { name = "s", image = image } }, { atlas.split(options) })
end

-- Knights `pitch` apart, with swords of these lengths.
local function row(pitch, swords)
  local parts, drawn = {}, {}
  for index, length in ipairs(swords) do
    drawn[index] = knight(length)
    parts[index] = { drawn[index], 10 + (index - 1) * pitch, 10 }
  end
  return sheet(pitch * #swords, 120, parts), drawn
end

local function assert_whole(drawn, job, slack)
  assert.equal(#drawn, #job.frames)
  for index, frame in ipairs(job.frames) do
    local got, wanted = figures.cropped(frame.image), figures.cropped(drawn[index])
    if slack then
      assert.near(wanted:ink(), got:ink(), slack)
      assert.near(wanted.width, got.width, 3)
    else
      assert.is_true(got:equals(wanted), frame.name)
    end
  end
end

describe("split keeps figures whole", function()
  it("whose weapons reach into the next cell, in one larger cell with the pivot in its old place", function()
    local image, drawn = row(80, { 10, 38, 20 })
    local job = split(image, { columns = 3 })
    assert_whole(drawn, job)
    for _, frame in ipairs(job.frames) do
      assert.same({ 96, 120, 48, 60 }, figures.cell(frame))
    end
    contains(figures.notes(job), "96x120")
    assert.is_true(
      split(image, { columns = 3, overflow = "cut" }).frames[2].image:equals(image:crop(80, 0, 80, 120))
    )
  end)

  it("whose weapons reach beyond the last cell", function()
    local drawn = { knight(10), knight(38) }
    assert_whole(
      drawn,
      split(sheet(175, 120, { { drawn[1], 10, 10 }, { drawn[2], 90, 10 } }), { cell = { 80, 120 } })
    )
  end)

  for name, swords in pairs {
    ["two of which touch"] = { 10, 41, 10, 20 },
    ["that all touch"] = { 41, 41, 41, 20 },
  } do
    it(name .. ", by a grid and by islands", function()
      local image, drawn = row(80, swords)
      assert_whole(drawn, split(image, { columns = 4 }), 12)
      assert_whole(drawn, split(image, { islands = true }), 12)
    end)
  end

  it("that touch and are unlike, if the script counts them", function()
    local disc = atlas.image(60, 60):circle(30, 30, 28, "#3a3")
    local image = sheet(150, 120, { { knight(20), 0, 10 }, { disc, 57, 30 } })
    assert.equal(1, #split(image, { islands = true }).frames)
    assert_whole({ knight(20), disc }, split(image, { islands = true, count = 2 }), 16)
  end)

  it("that have a neck of their own", function()
    local dumbbell = atlas.image(90, 40):circle(20, 20, 18, "#888"):circle(70, 20, 18, "#888")
    dumbbell:fill(136, 136, 136, 255, 30, 18, 30, 4)
    local image = sheet(300, 50, { { dumbbell, 0, 0 }, { dumbbell, 100, 5 }, { dumbbell, 200, 0 } })
    assert_whole({ dumbbell, dumbbell, dumbbell }, split(image, { islands = true }))
  end)

  it("but cuts tiles on the lines", function()
    local ground =
      atlas.image(96, 64):fill(90, 60, 30, 255, 4, 40, 70, 24):fill(20, 99, 20, 255, 20, 10, 16, 3)
    local vine = atlas
      .image(96, 64)
      :fill(20, 99, 20, 255, 6, 14, 84, 4)
      :circle(16, 16, 9, "#5a1")
      :circle(48, 16, 9, "#5a1")
    for _, image in ipairs { ground, vine } do
      for index, frame in ipairs(split(image, { cell = 32 }).frames) do
        assert.is_true(frame.image:equals(image:crop((index - 1) % 3 * 32, (index - 1) // 3 * 32, 32, 32)))
      end
    end
  end)
end)

describe("split clears", function()
  local function line(image, ...)
    return image:fill(10, 10, 10, 255, ...)
  end

  it("dividers and a frame, unless they are to be kept", function()
    local image, drawn = row(100, { 10, 20, 30 })
    for _, x in ipairs { 0, 97, 202, 298 } do
      line(image, x, 0, 2, 120)
    end
    line(line(image, 0, 0, 300, 2), 0, 118, 300, 2)
    image:set(99, 2, 10, 10, 10, 30)
    assert_whole(drawn, split(image, { islands = true }))
    assert_whole(drawn, split(image, { columns = 3 }))
    contains(figures.notes(split(image, { columns = 3 })), "6 lines")
    local kept = split(image, { columns = 3, dividers = "keep", overflow = "cut" }).frames
    assert.is_true(kept[1].image:equals(image:crop(0, 0, 100, 120)))
  end)

  it("a divider that a weapon crosses, over it or under it", function()
    local image, drawn = row(80, { 38, 10 })
    local under = line(atlas.image(160, 120), 79, 0, 2, 120):composite(image, 0, 0)
    assert_whole(drawn, split(under, { islands = true }))
    assert_whole(drawn, split(line(image, 79, 0, 2, 120), { islands = true }))
  end)

  it("a box round each figure", function()
    local image, drawn = row(100, { 10, 20, 30 })
    for x = 3, 203, 100 do
      line(line(line(line(image, x, 3, 90, 2), x, 115, 90, 2), x, 3, 2, 114), x + 88, 3, 2, 114)
    end
    assert_whole(drawn, split(image:padded(40, 40, 40, 40), { islands = true }))
  end)

  it("no pole or empty window among the props", function()
    local window = figures.block(60, 60):fill(0, 0, 0, 0, 2, 2, 56, 56)
    local drawn = { knight(10), figures.block(3, 100), window }
    local image = sheet(300, 130, { { drawn[1], 5, 10 }, { drawn[2], 130, 10 }, { window, 220, 30 } })
    assert_whole(drawn, split(image, { columns = 3 }))
  end)
end)
