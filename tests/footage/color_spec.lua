local atlas = require "atlasrun"
local films = require "footage.films"
local support = require "support"

local PAINT = { 196, 53, 184, 255 }
local UNTAGGED = ",format=yuv420p,setparams=colorspace=unknown:range=unknown"

local function flat(width, height, filter, arguments)
  local image = atlas.image(width, height):fill(table.unpack(PAINT))
  return films.make(
    ".mp4",
    { image },
    ("-vf scale=flags=accurate_rnd:%s -c:v libx264 -qp 0 %s"):format(filter, arguments or "")
  )
end

local function miss(job)
  return (films.difference(atlas.image(1, 1):fill(table.unpack(PAINT)), job.frames[1].image:crop(5, 5, 1, 1)))
end

describe("a video's colour", function()
  it("follows its tags", function()
    for _, case in ipairs {
      { "out_color_matrix=bt709", "-colorspace bt709 -pix_fmt yuv420p" },
      { "out_color_matrix=bt2020", "-colorspace bt2020nc -pix_fmt yuv420p10le" },
      { "out_color_matrix=bt709:out_range=pc", "-colorspace bt709 -color_range pc -pix_fmt yuv420p" },
    } do
      local job = films.read(flat(16, 16, case[1], case[2]))
      assert.is_true(miss(job) <= 1, case[2])
      assert.same({}, support.notes(job))
    end
  end)

  it("is guessed from the size where it has none, and says so", function()
    local small = films.read(flat(16, 16, "out_color_matrix=bt601" .. UNTAGGED))
    local large = films.read(flat(1280, 16, "out_color_matrix=bt709" .. UNTAGGED))
    assert.is_true(miss(small) <= 1 and miss(large) <= 1)
    support.contains(support.notes(small)[1], "no colour tag", "bt601")
    support.contains(support.notes(large)[1], "no colour tag", "bt709")
  end)

  it("can be overridden", function()
    local file = flat(16, 16, "out_color_matrix=bt709:out_range=pc" .. UNTAGGED)
    assert.is_true(miss(films.read(file, { matrix = "bt709" })) > 5)
    assert.is_true(miss(films.read(file, { range = "full" })) > 5)
    assert.is_true(miss(films.read(file, { matrix = "bt709", range = "full" })) <= 1)
  end)

  describe("at edges", function()
    local disc = support
      .image(97, 96, function(x, y)
        local inside = math.max(0, math.min(1, 38 - math.sqrt((x - 47.3) ^ 2 + (y - 48.1) ^ 2)))
        return 255 - 15 * inside // 1, 220 * inside // 1, 255 - 215 * inside // 1, 255
      end)
      :crop(0, 0, 96, 96)

    local function film(position)
      local filter = "-vf scale=flags=bicubic+accurate_rnd+full_chroma_inp:out_v_chr_pos=128:out_h_chr_pos="
      return films.make(".mp4", { disc }, filter .. position .. ",format=yuv420p -c:v libx264 -qp 0")
    end

    for site, position in pairs { left = 0, center = 128 } do
      it("is put where the picture shows it to be: " .. site, function()
        local file = film(position)
        local function read(chroma)
          return films.read(file, { chroma = chroma }).frames[1].image
        end
        local right, wrong = read(site), read(site == "left" and "center" or "left")
        assert.is_true(select(2, films.difference(disc, right)) < select(2, films.difference(disc, wrong)))
        assert.is_true(right:equals(read "auto"))
      end)
    end

    it("is the same on any number of threads, with vector code or without", function()
      local box, results = support.sandbox(), {}
      local script =
        'require("atlasrun").pipeline "p" { require("atlasrun").video { %q }, require("atlasrun").save_frames { "f" } }'
      box:write("script.lua", script:format(film(0)))
      for index, command in ipairs { '"$ATLASRUN" --jobs 4', 'ATLASRUN_SIMD=0 "$ATLASRUN" --jobs 1' } do
        assert.equal(0, box:shell(command .. " script.lua --out " .. index).status)
        results[index] = assert(box:read(index .. "/f/film/0001.png"))
      end
      assert.is_true(results[1] == results[2])
    end)
  end)
end)
