-- The player that draws quads straight from the page: a file each for plain WebGL, PixiJS and Phaser.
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

local PHASER_HEADING = [[
// The atlasrun player for Phaser 3.90 and 4. It plays any atlasrun map, and may be copied and changed freely (MIT).
//
//   loadAtlas(this, "bat", "out/bat.json"); // in preload()
//   this.add.existing(new AtlasSprite(this, x, y, "bat")).play("flap"); // in create()
]]

local PLAYERS = {
  { ending = ".mesh", heading = WEBGL_HEADING, "webgl" },
  { ending = ".mesh.pixi", heading = PIXI_HEADING, "pixi" },
  { ending = ".mesh.phaser", heading = PHASER_HEADING, "canvas", "phaser_atlas", "phaser_batch", "phaser" },
}

atlas.exporter {
  name = "mesh",
  write = function(job, map)
    pages.warn_of_seams(job, map, "mesh")
    for _, player in ipairs(PLAYERS) do
      local names = { "atlas", "gpu", "mesh", "spans", table.unpack(player) }
      modules.add_player(job, job.name .. player.ending, names, player.heading)
    end
  end,
}
