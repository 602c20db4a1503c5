local films = require "footage.films"
local footage = require "atlasrun.footage"
local support = require "support"

describe("a video of more frames than the limit", function()
  local FRAMES = 100100

  local function long(ending, arguments)
    local file, second =
      films.write(ending, ""), films.make(".mov", films.numbered(100), "-s 2x2 -c:v png", 100)
    films.ffmpeg(
      nil,
      ("-stream_loop %d -i"):format(FRAMES // 100 - 1),
      { second },
      "-c copy",
      arguments or "",
      { file }
    )
    return file
  end

  -- A frame that is delivered ends the reading, with other words.
  local function verdict(file, selection)
    local video = footage.open(file)
    return support.error_of(video.read, video, selection, function()
      error "delivered"
    end)
  end

  for _, case in ipairs {
    { "MOV", ".mov" },
    { "fragmented MOV", ".mov", "-movflags empty_moov -frag_duration 9000000" },
    { "AVI", ".avi" },
    { "MKV", ".mkv" },
  } do
    it("is refused before a frame is read: " .. case[1], function()
      support.contains(verdict(long(case[2], case[3])), "100100 frames are over the limit of 100000", "`fps`")
    end)
  end

  it("is refused as a GIF", function()
    local head, frame = films.bytes(films.gif(1, 1, { { "1" } })):match "^(.-)(!\xF9.*);$"
    support.contains(verdict(films.write(".gif", head .. frame:rep(FRAMES) .. ";")), "100100 frames")
  end)

  it("is judged by the frames that are taken", function()
    local file = long ".mov"
    for _, selection in ipairs { { to = 1000 }, { from = 1 }, { fps = 99 }, { count = 1000, to = 1001 } } do
      support.contains(verdict(file, selection), "delivered")
    end
    support.contains(verdict(file, { from = 0.5 }), "100050 frames")
    support.contains(verdict(file, { to = 200, fps = 1000 }), "200000 frames")
  end)
end)
