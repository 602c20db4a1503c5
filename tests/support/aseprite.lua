-- Aseprite files: the examples' writer, and the chunks that only specs need.
local pictures = require "support.pictures"

local _, here = ...
local ase = dofile((here:gsub("aseprite%.lua$", "../../examples/art/aseprite_file.lua")))

-- A compressed cel, from pixels in the file's own colour mode.
function ase.packed_cel(layer, width, height, pixels, at)
  return ase.cel(layer, 2, ("<I2I2"):pack(width, height) .. pictures.deflated(pixels), at)
end

function ase.link(layer, frame, at)
  return ase.cel(layer, 1, ("<I2"):pack(frame), at)
end

ase.FLIP_X, ase.FLIP_Y, ase.TRANSPOSE = 1 << 31, 1 << 30, 1 << 29

function ase.tiles(layer, columns, tiles, at)
  local head = ("<I2I2I2 I4I4I4I4 c10"):pack(
    columns,
    #tiles // columns,
    32,
    (1 << 29) - 1,
    ase.FLIP_X,
    ase.FLIP_Y,
    ase.TRANSPOSE,
    ""
  )
  return ase.cel(
    layer,
    3,
    head .. pictures.deflated(("<" .. ("I4"):rep(#tiles)):pack(table.unpack(tiles))),
    at
  )
end

-- Without pixels, its tiles are in another file.
function ase.tileset(id, count, width, height, pixels)
  local layout = "I4I4I4 I2I2 c16 s2" .. (pixels and "s4" or "c8")
  return ase.chunk(
    0x2023,
    layout,
    id,
    pixels and 6 or 5,
    count,
    width,
    height,
    "",
    "tiles",
    pixels and pictures.deflated(pixels) or ""
  )
end

-- `colors` has four bytes for each entry from `first` on. Every entry gets a name.
function ase.palette(first, colors)
  local entries, last = colors:gsub("....", "\1\0%0\1\0n"), first + #colors // 4 - 1
  return ase.chunk(0x2019, "I4I4I4 c8 c" .. #entries, last + 1, first, last, "", entries)
end

function ase.profile(icc)
  return ase.chunk(0x2007, "I2 c14 s4", 2, "", icc)
end

-- A small file with every kind of chunk.
function ase.everything(depth)
  local pixels = ("\1\2\3\200\0\255\2\1"):rep(6):sub(1, 12 * depth // 8)
  return ase.file(6, 5, {
    {
      ase.profile(depth == 32 and pictures.rgb_profile("p3", 2.2) or ""),
      ase.chunk(0x0004, "I2BBc6", 1, 1, 2, "abcdef"),
      ase.palette(0, "abcdefghijklmnop"),
      ase.tileset(0, 3, 2, 2, pixels),
      ase.layer("ground", { flags = 11 }),
      ase.layer("group", { kind = 1, opacity = 200, blend = 1 }),
      ase.layer("paint", { level = 1, blend = 12 }),
      ase.layer("map", { level = 1, tileset = 0, blend = 9 }),
      ase.tags { { "all", 0, 1, direction = 3, repeats = 3 }, { "last", 1, 1 } },
      ase.slice("panel", { { box = { 1, 1, 4, 4 }, center = { 1, 1, 2, 2 }, pivot = { 2, 4 } } }),
      ase.cel(0, 0, "\4\0\3\0" .. pixels),
      ase.packed_cel(2, 3, 4, pixels, { x = -1, y = 2, z = 1 }),
      ase.tiles(3, 2, { 1, 2 | ase.FLIP_X, 0, 1 | ase.TRANSPOSE }),
    },
    { ase.palette(1, "qrst"), ase.link(2, 0, { opacity = 99 }), ase.link(3, 0, { x = 3 }) },
  }, { depth = depth, flags = depth == 16 and 1 or 3 })
end

return ase
