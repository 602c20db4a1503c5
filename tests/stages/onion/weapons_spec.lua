local atlas = require "atlasrun"
local figures = require "support.figures"
local support = require "support"

local contains, notes, offset = support.contains, figures.notes, figures.offset

local folder = support.shared "data/stills/ripped-weapons"
if not folder then
  return pending "the ripped weapons are not in ../shared"
end

local function images(pattern, clip)
  return atlas.images { ("%s/%s.png"):format(folder, pattern), clip = clip or "body" }
end

describe("the ripped weapons", function()
  it("miss each other by the known figures, from their top-left corners", function()
    for pattern, line in pairs {
      ["chaingun/chgg*"] = "chgga0 -> chggb0: shift (0, 4), miss 0.016, one drawing",
      ["chainsaw/*"] = "sawgc0 -> sawgd0: shift (1, 0), miss 0.007, one drawing",
      ["fist/*"] = "pungb0 -> pungc0: shift (86, -36), miss 0.507, two drawings",
    } do
      contains(notes(support.job(nil, { images(pattern), atlas.pivot "top-left", atlas.onionskin {} })), line)
    end
  end)

  it("are aligned by those figures", function()
    assert.same(
      { 0, 4 },
      offset(support.job(nil, { images "chaingun/chgg*", atlas.align {} }), "chggb0", "chgga0")
    )
    assert.same(
      { 1, 0 },
      offset(support.job(nil, { images "chainsaw/*", atlas.align {} }), "sawgd0", "sawgc0")
    )
  end)

  it("have their flashes pinned", function()
    local function pinned(weapon, prefix)
      return support.job(nil, {
        atlas.images(folder .. "/" .. weapon),
        atlas.pin { overlay = prefix .. "f*", body = prefix .. "g*" },
      })
    end
    local plasma = pinned("plasma", "pls")
    assert.same({ 0, -9 }, offset(plasma, "plsfa0", "plsga0"))
    assert.same({ 0, -18 }, offset(plasma, "plsfb0", "plsga0"))
    -- These two are the artists' own offsets.
    assert.same({ 11, -13 }, offset(pinned("pistol", "pis"), "pisfa0", "pisgb0"))
    assert.same({ 8, -15 }, offset(pinned("rocket", "mis"), "misfd0", "misgb0"))
    local shotgun = pinned("shotgun", "sht")
    assert.equal(2, select(2, notes(shotgun):gsub("no match", "")))
    assert.same({ 20, -23 }, offset(shotgun, "shtfa0", "shtga0"))
  end)

  it("are all steady after align, with all their ink", function()
    for name in ("bfg chaingun chainsaw fist pistol plasma rocket shotgun supershotgun zombie"):gmatch "%a+" do
      local source = support.job(nil, { images(name .. "/*") })
      for _, place in ipairs { "screen", "world" } do
        local job =
          support.job(nil, { images(name .. "/*"), atlas.align(place), atlas.onionskin { steady = true } })
        for index, frame in ipairs(job.frames) do
          assert.equal(source.frames[index].image:ink(), frame.image:ink())
        end
      end
    end
  end)
end)
