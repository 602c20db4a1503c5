-- Runs the source on a file's bytes.
local atlas = require "atlasrun"
local support = require "support"

local reading = {}

function reading.job(bytes, options, ...)
  local box = support.sandbox()
  box:write("hero.aseprite", bytes)
  options = options or {}
  options[1] = box:path "hero.aseprite"
  return support.job(nil, { atlas.aseprite(options), ... })
end

function reading.error(bytes, options)
  return support.error_of(reading.job, bytes, options)
end

-- A frame's pixels, as a string of four bytes each.
function reading.pixels(bytes, options, frame)
  return reading.job(bytes, options):frame(frame or 1).image:bytes()
end

-- An image of one row, from four bytes for each pixel.
function reading.row(bytes)
  return atlas.image(#bytes // 4, 1, bytes)
end

reading.RED, reading.GREEN, reading.BLUE, reading.CLEAR =
  "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", "\0\0\0\0"

return reading
