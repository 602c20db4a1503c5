local atlas = require "atlasrun"
local glob = require "atlasrun.util.glob"
local support = require "support"
local text = require "atlasrun.native.text"

local COMPOSED, APART = "fl\u{e8}che", "fle\u{300}che"

local function names_in(files, pattern)
  local box, names = support.sandbox(), {}
  for index, name in ipairs(files) do
    box:write(name, support.sprite(6, 6, index):encode "png")
  end
  for index, frame in ipairs(support.job(nil, { atlas.images(box:path(pattern)) }).frames) do
    names[index] = frame.name
  end
  return names
end

describe("an accent", function()
  it("is composed, and nothing else is changed", function()
    assert.equal(COMPOSED .. "\0\u{d55c}", text.composed(APART .. "\0\u{1112}\u{1161}\u{11ab}"))
    for _, same in ipairs { "", "plain", "caf\xe9", "\u{fb01}\u{b2}" } do
      assert.equal(same, text.composed(same))
    end
  end)

  it("gives one name and one order in both forms", function()
    local files = { "a/" .. COMPOSED .. "1.png", "a/" .. APART .. "2.png", "a/" .. COMPOSED .. "3.png" }
    assert.same({ COMPOSED .. "1", COMPOSED .. "2", COMPOSED .. "3" }, names_in(files, "a"))
  end)

  for typed, stored in pairs { [COMPOSED] = APART, [APART] = COMPOSED } do
    it(("is found in a path or a pattern when it is typed as %d bytes"):format(#typed), function()
      local files = { ("%s/%s.png"):format(stored, stored) }
      assert.same({ COMPOSED }, names_in(files, ("%s/%s.png"):format(typed, typed)))
      assert.same({ COMPOSED }, names_in(files, ("%s/%s.*"):format(typed, typed)))
      assert.is_true(glob.matcher(typed .. "/*")(stored .. "/1"))
      assert.is_true(glob.matcher "fl?che"(stored))
    end)
  end

  it("cannot be all that tells two files apart", function()
    local problem = support.error_of(names_in, { "a/" .. COMPOSED .. ".png", "a/" .. APART .. ".png" }, "a")
    support.contains(problem, "differ only in how an accent is encoded")
  end)
end)

describe("a backup", function()
  local files = {
    "a/1.png",
    "a/1.png~",
    "a/1.png.bak",
    "a/1.png.BAK2",
    "a/1.png.orig",
    "a/2.tmp",
    "a/#1.png#",
    "a/__MACOSX/3.png",
    "a/old.png",
    "a/hero.old/4.png",
  }

  it("is no frame", function()
    assert.same({ "1", "hero.old/4", "old" }, names_in(files, "a"))
    assert.same({ "1" }, names_in(files, "a/1*"))
  end)

  it("is read if it is asked for", function()
    assert.same({ "1.png" }, names_in(files, "a/1.png.bak"))
    assert.same({ "1.png" }, names_in(files, "a/*.orig"))
  end)
end)

describe("braces in a pattern", function()
  it("give choices, and still match themselves", function()
    local matches = glob.matcher "{walk,run}/{1,2{a,b}}*"
    for name, wanted in pairs { ["run/1x"] = true, ["walk/2b"] = true, ["walk/2"] = false, ["fly/1"] = false } do
      assert.equal(wanted, matches(name), name)
    end
    assert.is_true(glob.matcher "{a,b}*" "{a,b} 1")
    support.contains(support.error_of(glob.matcher, ("{a,b}"):rep(40)), "too many choices")
  end)
end)
