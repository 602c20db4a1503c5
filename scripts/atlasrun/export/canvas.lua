-- The player for canvas 2D. It reads the map itself, so the file is the same for every atlas.
local atlas = require "atlasrun.api"
local modules = require "atlasrun.export.shared.modules"

local HEADING = [[
// The atlasrun player for canvas 2D. It plays any atlasrun map, and may be copied and changed freely (MIT).
//
//   const atlas = await load("out/bat.json");
//   atlas.draw(context, atlas.clip("flap").frameAt(performance.now()), x, y);
]]

atlas.exporter {
  name = "canvas",
  write = function(job)
    modules.add_player(job, job.name .. ".canvas", { "atlas", "canvas", "canvas_load" }, HEADING)
  end,
}
