-- Makes the inputs that the fuzzers start from, out of the bat's video: `atlasrun seeds.lua --out FOLDER`.
package.path = "../?.lua;../?/init.lua;" .. package.path
local aseprite = require "support.aseprite"
local atlas = require "atlasrun"
local films = require "footage.films"
local footage = require "atlasrun.footage"
local fs = require "atlasrun.native.fs"
local native = require "atlasrun.native.video"
local pictures = require "support.pictures"

local H264 = films.H264 .. " -crf 30 -bsf:v filter_units=remove_types=6"
local VIDEOS = {
  { "plain.mp4", H264 },
  { "tagged.mp4", H264 .. " -movflags faststart -colorspace bt709 -color_range pc -vf setsar=4/3" },
  { "fragments.mp4", H264 .. " -g 2 -movflags frag_keyframe+empty_moov" },
  { "prores.mov", "-c:v prores_ks -pix_fmt yuva444p10le" },
  { "alpha.webm", "-c:v libvpx-vp9 -pix_fmt yuva420p" },
  { "live.webm", "-c:v libvpx-vp9 -pix_fmt yuv420p -live 1" },
  { "gray.mkv", "-c:v ffv1 -pix_fmt gray12le" },
  { "hdr.mp4", H264 .. " -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 -flags +ildct" },
  { "plain.avi", H264 },
  { "plain.gif", "" },
  { "palette.apng", "-pix_fmt pal8" },
}

local function exif(order, orientation)
  local mark = order == "<" and "II" or "MM"
  return "Exif\0\0"
    .. mark
    .. (order .. "I2I4 I2 I2I2I4I4 I2I2I4I2xx I4"):pack(42, 8, 2, 256, 4, 1, 16, 274, 3, 1, orientation, 0)
end

local function add_stills(job, image)
  local jpeg = image:copy():rectangle(0, 0, 99, 99, { color = "white", blend = "under" }):encode "jpeg"
  for name, segment in pairs { little = exif("<", 6), big = exif(">", 3) } do
    job:add_file("exif/" .. name, segment)
    job:add_file(
      ("still/%s.jpg"):format(name),
      jpeg:sub(1, 2) .. "\xff\xe1" .. (">I2"):pack(#segment + 2) .. segment .. jpeg:sub(3)
    )
  end
  local profile, chunk = pictures.rgb_profile("p3", 2.2), pictures.chunk
  for name, bytes in pairs {
    ["profile.png"] = pictures.png(1, 1, 16, 2, "colour", pictures.iccp(profile)),
    ["codes.png"] = pictures.png(
      1,
      1,
      8,
      0,
      "g",
      chunk("cICP", "\12\13\0\1") .. chunk("eXIf", pictures.exif(6, "II"))
    ),
    ["corners.png"] = pictures.png(
      1,
      1,
      8,
      0,
      "g",
      chunk("cHRM", ("\0\0\x7a\0"):rep(8)) .. chunk("gAMA", "\0\1\0\0")
    ),
    ["profile.webp"] = pictures.webp(image, { profile = profile, exif = pictures.exif(5, "MM") }),
    ["grey.jpg"] = pictures.flat_jpeg({ 9 }, pictures.icc_segments(pictures.grey_profile(1), 2)),
    ["inks.jpg"] = pictures.flat_jpeg({ 9, 8, 7, 6 }, pictures.icc_segments(pictures.ink_profile(), 1)),
  } do
    job:add_file("still/" .. name, bytes)
  end
  job:add_file("still/lossless.webp", image:encode "webp")
  job:add_file("still/lossy.webp", image:encode("webp", 60))
  for _, format in ipairs { "rgba", "pal8", "monob", "ya16be", "rgb48be -flags +ildct" } do
    local file = films.make(".png", { image }, "-pix_fmt " .. format)
    job:add_file(("still/%s.png"):format(format:match "%w+"), films.bytes(file))
  end
  for model = 0, 3 do
    job:add_file(
      "stream/" .. model,
      ("BBBBBxxxxxx"):pack(15, 11, model, model % 2 * 2, 3) .. image:bytes():rep(2)
    )
  end
end

-- The log and the packet list of each start of ffmpeg that reading a video takes, as one text.
local function conversation(file)
  local start, runs = native.decoder, {}
  native.decoder = function(arguments)
    local command = table.move(arguments, 1, #arguments, 5, { "sh", "-c", '"$@" 3>&1 >/dev/null', "sh" })
    local _, listing, log = require("support.process").run(command)
    runs[#runs + 1] = ("%s\f%s"):format(log, listing)
    return start(arguments)
  end
  films.read(file, { count = 3 })
  native.decoder = start
  return table.concat(runs, "\v")
end

local function add_videos(job, images)
  local layers = {}
  for index, image in ipairs(images) do
    local inset = index % 3 * 2
    layers[index] = {
      image = image:crop(0, 0, 16 - inset, 12 - inset),
      x = inset,
      y = inset,
      dispose = index % 3,
      blend = index % 2,
    }
  end
  local webp = films.bytes(films.webp(16, 12, layers))
  job:add_file("animation/layers.webp", webp)
  local gif = films.gif(3, 3, {
    { "012", "123", "230", interlaced = true, dispose = 2 },
    { "10", "01", x = 2, y = 2, clear = 0, dispose = 3 },
    { "3" },
    extensions = films.gif_extension("ICCRGBG1012", "a profile"),
  })
  job:add_file("animation/layers.gif", films.bytes(gif))
  job:add_file("container/layers.webp", webp)
  job:add_file("container/layers.apng", films.bytes(films.apng(images[1], layers)))
  for _, video in ipairs(VIDEOS) do
    local file = films.make(video[1], images, video[2] .. " -fflags bitexact")
    job:add_file("container/" .. video[1], films.bytes(file))
    if not (file:find "apng$" or file:find "gif$") then
      job:add_file("log/" .. video[1], conversation(file))
    end
  end
end

local seeds = atlas.stage {
  name = "seeds",
  run = function(job)
    local bat, images = footage.frame(assert(fs.real_path "../../examples/bat/wingbeat.mp4")), {}
    for index = 1, 5 do
      images[index] = bat
        :resized(20, 12)
        :crop(index - 1, 0, 16, 12)
        :circle(index, 2, 3, { color = "black", blend = "erase" })
    end
    job:add_file("bat.png", bat:resized(32, 24):encode())
    add_stills(job, images[1])
    add_videos(job, images)
    for _, depth in ipairs { 8, 16, 32 } do
      job:add_file(("aseprite/%d.aseprite"):format(depth), aseprite.everything(depth))
    end
  end,
}

atlas.pipeline "seeds" { seeds {} }
