-- The player that draws quads straight from the page: one file for plain WebGL, and one that imports PixiJS.
local atlas = require "atlasrun.api"
local modules = require "atlasrun.export.shared.modules"
local pages = require "atlasrun.export.shared.pages"

local WEBGL_HEADING = [[
// The atlasrun player for WebGL. It plays any atlasrun map, and may be copied and changed freely (MIT).
//
//   const atlas = await load("out/bat.json");
//   const player = new WebGLPlayer(gl, atlas);
//   player.draw(atlas.clip("flap").frameAt(performance.now()), x, y);
]]

local PIXI_HEADING = [[
// The atlasrun player for PixiJS 8. It plays any atlasrun map, and may be copied and changed freely (MIT).
//
//   const sprite = app.stage.addChild(new AtlasSprite(await load("out/bat.json")));
//   sprite.play("flap");
//   app.ticker.add(sprite.update, sprite);
]]

atlas.exporter {
  name = "mesh",
  write = function(job, map)
    pages.warn_of_seams(job, map, "mesh")
    modules.add_player(job, job.name .. ".mesh", { "atlas", "gpu", "mesh", "webgl" }, WEBGL_HEADING)
    modules.add_player(job, job.name .. ".mesh.pixi", { "atlas", "gpu", "mesh", "pixi" }, PIXI_HEADING)
  end,
}
