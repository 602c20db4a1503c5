-- Changed Aseprite files through the whole source: layers, tags and slices. Bytes change in place, so that most
-- files still parse.
local atlas = require "atlasrun"
local pipelines = require "pipelines"

local HEADER, SMALL = 128, { 0, 1, 2, 3, 4, 0x7f, 0x80, 0xff }

return function(case)
  local chance, bytes = case.chance, case:any_seed "aseprite"
  for _ = 1, chance:int(1, 4) do
    local at = chance:int(chance:one_in(8) and 1 or math.max(HEADER, #bytes - 600), #bytes)
    bytes = bytes:sub(1, at - 1) .. string.char(chance:pick(SMALL)) .. bytes:sub(at + 1)
  end
  local source = atlas.aseprite {
    case:write("changed.aseprite", bytes),
    layers = chance:one_in(4) and chance:pick { "group", "*a*", "group/paint" } or nil,
    slices = chance:pick { "data", "frames" },
  }
  pipelines.run(case, { source, atlas.pack {}, atlas.encode { effort = 0 }, atlas.verify {} })
end
