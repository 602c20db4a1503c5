-- `atlasrun examples/art/film_bat.lua` makes examples/bat/wingbeat.mp4.
-- The backdrop is as imperfect as a generated clip's: dull, uneven, darker in the corners, and noisy.
local atlas = require "atlasrun"
local paint_bat = require "bat"

local WIDTH, HEIGHT, FRAMES = 1280, 720, 24

local command = table.concat({
  ("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s %dx%d -r 24 -i -"):format(WIDTH, HEIGHT),
  "-vf scale=out_color_matrix=bt709:flags=bicubic+accurate_rnd+bitexact,format=yuv420p,noise=alls=3:allf=t",
  "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv",
  "-c:v libx264 -preset slow -crf 18 -threads 1 -bitexact -movflags +faststart",
  "../bat/wingbeat.mp4",
}, " ")

local ffmpeg = assert(io.popen(command, "w"))
for index = 0, FRAMES - 1 do
  local image = atlas.image(WIDTH, HEIGHT)
  paint_bat(image, index / FRAMES)
  image:rectangle(0, 0, WIDTH, HEIGHT, {
    radial = { 590, 320, 860, 600 },
    colors = { { 202, 57, 189 }, { 196, 53, 184 }, { 178, 44, 170 } },
    blend = "under",
  })
  assert(ffmpeg:write(image:bytes()))
end
assert(ffmpeg:close())
