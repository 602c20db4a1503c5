// Opens any of the JavaScript players, behind one way to draw.
import { atlasrun, PHASERS, phaserPage } from "./harness.mjs";

export const PHASER_PLAYERS = PHASERS.map((release) => `phaser${release}`);
export const PLAYERS = ["canvas", "webgl", "pixi", ...PHASER_PLAYERS];

/** Runs in the page. */
async function start([player, scene, others]) {
  const { helpers } = window;
  const [engine, mode] = player.split(" ");
  const family = engine.replace(/\d$/, "");
  const file = { canvas: "canvas", webgl: "mesh", pixi: "mesh.pixi", phaser: "mesh.phaser" }[family];
  const module = await import(`${scene.url}.${file}.js`);
  const urls = [`${scene.url}.json`, ...others];
  const atlases = family === "phaser" ? [] : await Promise.all(urls.map((url) => module.load(url)));
  const sprites = [];
  const renderers = {
    canvas: () => (places) => {
      const context = helpers.groundContext(scene);
      for (const { atlas = 0, name, x, y, scale } of places) atlases[atlas].draw(context, name, x, y, scale);
      return helpers.stripOf(context.canvas);
    },
    webgl() {
      const gl = helpers.canvasOf(scene).getContext(engine, mode === "plain" ? { antialias: false } : undefined);
      const players = atlases.map((atlas) => new module.WebGLPlayer(gl, atlas));
      Object.assign(window, { gl, player: players[0] });
      return (places) => {
        helpers.clearToGround(gl, scene.ground);
        for (const place of places) players[place.atlas ?? 0].draw(place.name, place.x, place.y, place);
        return helpers.stripOf(gl.canvas);
      };
    },
    async pixi() {
      const dense = { antialias: true, resolution: 2, width: scene.width / 2, height: scene.height / 2 };
      const { app } = await helpers.pixiApplication(scene, mode === "antialias" ? dense : {});
      app.stage.scale = 1 / app.renderer.resolution;
      window.app = app;
      return (places) => {
        places.forEach(({ atlas = 0, name, x, y, scale = 1, rotation = 0, alpha = 1 }, at) => {
          sprites[at] ??= app.stage.addChild(new module.AtlasSprite(atlases[atlas]));
          Object.assign(sprites[at], { x, y, scale, rotation, alpha }).show(name);
        });
        app.render();
        return helpers.stripOf(app.canvas);
      };
    },
    async phaser() {
      const game = await helpers.phaserScene(
        { ...scene, phaser: Number(engine.at(-1)) },
        mode === "canvas" ? "CANVAS" : "WEBGL",
        (load) => urls.forEach((url, at) => module.loadAtlas(load.scene, `atlas${at}`, url)),
        { plain: { antialiasGL: false }, physics: { physics: { default: "arcade" } }, small: { batchSize: 7 } }[mode],
      );
      atlases.push(...urls.map((_, at) => module.atlasOf(game.textures.get(`atlas${at}`))));
      window.game = game;
      // The game draws only when it is asked to, which is far quicker in software.
      await helpers.phaserStrip(game);
      game.game.loop.sleep();
      window.step = (delta = 0) => game.game.step(0, delta);
      return (places) => {
        places.forEach(({ atlas = 0, name, x, y, scale = 1, rotation = 0, alpha = 1 }, at) => {
          sprites[at] ??= game.add.existing(new module.AtlasSprite(game, 0, 0, `atlas${atlas}`));
          Object.assign(sprites[at], { x, y, scale, rotation, alpha }).setFrame(name);
        });
        window.step();
        return helpers.stripOf(game.game.canvas);
      };
    },
  };
  const render = await renderers[family]();
  Object.assign(window, { module, atlas: atlases[0], sprites, render });
}

/**
 * Opens a page in which `render([{ atlas, name, x, y, scale, rotation, alpha }])` draws frames and gives the strip.
 * `player` is canvas, webgl, webgl2, pixi, phaser3 or phaser4, with the engine's default settings. A second word
 * changes one: "plain" has no multisampling, and "antialias" has it, on a dense screen. For Phaser, "canvas" is its
 * other renderer, "physics" adds that, and "small" makes its batches fill up.
 * `others` are the addresses of further maps, which are the atlases from 1.
 */
export async function openPlayer(t, site, player, scene, others = []) {
  const page = await site.open(t, phaserPage(player.match(/^phaser(\d)/)?.[1] ?? 3));
  await page.evaluate(start, [player, scene, others]);
  return page;
}

/** Runs tests/engines/hero.lua, and gives a scene for it. */
export function buildHero(site, name, clip, color) {
  atlasrun("--out", site.out, "tests/engines/hero.lua", "--", name, clip, color);
  return { url: `/out/${name}`, width: 160, height: 120, ground: [0, 0, 0] };
}

/** The left, top, right and bottom of the pixels of a strip that are mostly in one channel: 0 is red. */
export function boundsOf(strip, { width }, channel) {
  const bytes = Buffer.from(strip, "base64");
  const [xs, ys] = [[], []];
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + channel] - bytes[at + ((channel + 1) % 3)] < 100) continue;
    xs.push((at / 4) % width);
    ys.push(Math.floor(at / 4 / width));
  }
  return xs.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1] : null;
}
