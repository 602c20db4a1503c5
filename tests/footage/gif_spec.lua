local films = require "footage.films"
local footage = require "atlasrun.footage"
local support = require "support"

local DIGITS = {
  ["\0\0\0\0"] = ".",
  ["\0\0\0\255"] = "0",
  ["\255\0\0\255"] = "1",
  ["\0\255\0\255"] = "2",
  ["\0\0\255\255"] = "3",
}

-- Each frame's pixels as digits, with a dot for clear.
local function shown(file)
  local frames = {}
  for index, frame in ipairs(films.read(file).frames) do
    frames[index] = frame.image:bytes():gsub("....", DIGITS)
  end
  return frames
end

describe("a GIF", function()
  it("starts clear and is disposed of to clear, whatever its background colour is", function()
    local frames = { { "11", dispose = 2 }, { "22", x = 1, dispose = 2 }, { "0", x = 3 } }
    assert.same({ "11..", ".22.", "...0" }, shown(films.gif(4, 1, frames)))
  end)

  it("keeps a frame, or goes back to the one before, and shows it through the clear colour", function()
    local frames =
      { { "111", dispose = 1 }, { "202", clear = 0, dispose = 3 }, { "3", dispose = 4 }, { "0", x = 1 } }
    assert.same({ "111", "212", "311", "101" }, shown(films.gif(3, 1, frames)))
  end)

  it("has square pixels, whatever its aspect byte says", function()
    assert.same({ "12" }, shown(films.gif(2, 1, { { "12" }, aspect = 113 })))
  end)

  it("may be interlaced", function()
    local stored = { "00", "20", "10", "02", "12", "01", "03", "11", "13", interlaced = true }
    assert.same({ "000102031011121320" }, shown(films.gif(2, 9, { stored })))
  end)

  it("grows to hold its first frame, and cuts the others to that", function()
    local frames = { { "111" }, { "22", "22", x = 2 }, { "3", x = 7 } }
    assert.same({ "111", "112", "112" }, shown(films.gif(1, 1, frames)))
  end)

  it("may have other data after it, or a frame's header in a comment", function()
    local extensions = "!\xFE\9!\xF9\4\0\0\0\0\0,\0"
    assert.same({ "1" }, shown(films.gif(1, 1, { { "1" }, extensions = extensions, after = "made by x" })))
  end)

  it("is refused if a frame has too few pixels", function()
    support.contains(films.refusal(films.gif(2, 2, { { "11", "1" } })), "film.gif", "damaged")
  end)

  it("needs no ffmpeg", function()
    local box = support.sandbox()
    box:write(
      "script.lua",
      ('print(require("atlasrun.footage").frame(%q):ink())'):format(films.gif(2, 1, { { "12" } }))
    )
    support.contains(box:shell('PATH=/nonexistent "$ATLASRUN" script.lua').out, "2\n")
  end)
end)

describe("an animation that says to play once", function()
  local image = support.sprite(4, 4, 1)

  local function loops(file, options)
    return films.read(file, options).clips.film.loop
  end

  it("does not loop, unless the script says so", function()
    local frames = { { image = image }, { image = image }, plays = 1 }
    for _, file in ipairs {
      films.gif(1, 1, { { "1" }, { "2" } }),
      films.apng(image, frames),
      films.webp(4, 4, frames),
    } do
      assert.same(
        { false, false, true },
        { footage.open(file).loop, loops(file), loops(file, { loop = true }) }
      )
    end
  end)

  it("is told from one that repeats", function()
    for _, plays in ipairs { 0, 2 } do
      local frames = { { image = image }, { image = image }, plays = plays }
      local repeats = films.gif_extension("NETSCAPE2.0", string.pack("<BI2", 1, math.max(plays - 1, 0)))
      local gif = films.gif(1, 1, { { "1" }, { "2" }, extensions = repeats })
      assert.is_true(loops(gif) and loops(films.apng(image, frames)) and loops(films.webp(4, 4, frames)))
      assert.is_false(loops(gif, { loop = false }))
    end
  end)
end)
