local films = require "footage.films"
local support = require "support"

local function noise(count)
  local images = {}
  for index = 1, count do
    images[index] = support.sprite(48, 48, index)
  end
  return images
end

local function overwritten(bytes, share)
  local at = math.floor(#bytes * share)
  return bytes:sub(1, at) .. ("\255"):rep(#bytes // 8) .. bytes:sub(at + #bytes // 8 + 1)
end

describe("a video that is cut or overwritten is refused:", function()
  local images = noise(12)

  local function check(ending, bytes)
    assert.equal(12, #films.read(films.write(ending, bytes)).frames)
    for _, length in ipairs { 14, #bytes // 10, #bytes // 2, #bytes * 9 // 10, #bytes - 1 } do
      support.contains(
        films.refusal(films.write(ending, bytes:sub(1, length)), { to = 0.04 }),
        "film" .. ending,
        "truncated"
      )
    end
    support.contains(
      films.refusal(films.write(ending, overwritten(bytes, 0.45))),
      "film" .. ending,
      "the video is"
    )
  end

  for _, case in ipairs {
    { "MP4", ".mp4", films.H264 },
    { "MP4 with its index first", ".mp4", films.H264 .. " -movflags faststart" },
    { "fragmented MP4", ".mp4", films.H264 .. " -g 3 -movflags frag_keyframe+empty_moov" },
    { "MOV", ".mov", "-c:v prores_ks" },
    { "WebM", ".webm", films.VP9 },
    { "WebM of unknown length", ".webm", films.VP9 .. " -live 1" },
    { "MKV", ".mkv", films.H264 },
    { "AVI", ".avi", films.H264 },
    { "GIF", ".gif" },
    { "APNG", ".apng" },
  } do
    it(case[1], function()
      check(case[2], films.bytes(films.make(case[2], images, case[3])))
    end)
  end

  it("one frame's header lost, which ffmpeg would pass over", function()
    for _, case in ipairs {
      { ".avi", "-c:v mjpeg", "^(.-00dc.-00dc.-00dc)(.-)00dc", "%1%2\0\0\0\0" },
      { ".mp4", films.H264 .. " -g 3 -movflags frag_keyframe+empty_moov", "^(.-moof.-)moof", "%1free" },
      { ".gif", "", "^(.-\0!\xF9\4.-\0)!\xF9\4", "%1;\xF9\4" },
    } do
      local bytes, found = films.bytes(films.make(case[1], images, case[2])):gsub(case[3], case[4], 1)
      assert.equal(1, found)
      support.contains(films.refusal(films.write(case[1], bytes)), "the video is damaged")
    end
  end)

  it("WebP", function()
    local frames = {}
    for index, image in ipairs(images) do
      frames[index] = { image = image }
    end
    check(".webp", films.bytes(films.webp(48, 48, frames)))
  end)
end)
