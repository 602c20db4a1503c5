// What the players make of real servers, caches and devices.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertStrip, build } from "../engines/fixture.mjs";
import { root, useSite } from "./harness.mjs";
import { boundsOf, buildHero, openPlayer, PHASER_PLAYERS } from "./players.mjs";

const site = useSite();
const hero = buildHero(site, "red", "walk", "#ff0000");
const built = build(site.out, { formats: ["canvas", "mesh"], name: "noise", names: [], dice: { cell: 11 } });
const { scene, frames } = built;

const draw = (page) => page.evaluate((places) => window.render(places), scene.places);
const failureOf = (page, url) => page.evaluate((url) => window.module.load(url).then(() => "no error", String), url);

test("a map that is reached by a redirect finds its pages", async (t) => {
  site.handlers.set("/latest.json", (_, response) => response.writeHead(302, { location: "/out/red.json" }).end());
  const page = await openPlayer(t, site, "canvas", hero, ["/latest.json"]);
  const strip = await page.evaluate(() => window.render([{ atlas: 1, name: 0, x: 10, y: 50 }]));
  assert.deepEqual(boundsOf(strip, hero, 0), [2, 10, 22, 30]);
});

test("a server's index page in place of a map or a page is named as that", async (t) => {
  const index = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("\n<!doctype html><p>");
  site.handlers.set("/app/none.json", index).set("/app/red.png", index);
  site.handlers.set("/app/red.json", (_, response) => response.end(fs.readFileSync(path.join(site.out, "red.json"))));
  const page = await openPlayer(t, site, "canvas", hero);
  assert.match(await failureOf(page, "/app/none.json"), /none.json: the server sent a web page.*missing file/);
  assert.match(await failureOf(page, "/app/red.json"), /red.png\?v=\w+: the server sent a web page/);
  assert.match(await failureOf(page, "/out/red.png"), /red.png is not an atlasrun map/);
});

test("a page's address changes with its content, and keeps the map's query", async (t) => {
  const asked = [];
  site.handlers.set("/out/changing.png", (request, response) => {
    asked.push(request.url.split("?")[1]);
    response.end(fs.readFileSync(path.join(site.out, "changing.png")));
  });
  const page = await openPlayer(t, site, "canvas", hero);
  for (const color of ["#ff0000", "#00ff00"]) {
    buildHero(site, "changing", "walk", color);
    assert.equal(await failureOf(page, "/out/changing.json?key=1"), "no error");
  }
  assert.match(asked.join(), /^key=1&v=(\w+),key=1&v=(?!\1)\w+$/);
});

test("a map without hashes, as the last release wrote, still loads", async (t) => {
  const folder = path.join(root, "tests/fixtures");
  const maps = fs.readdirSync(folder, { recursive: true }).filter((file) => /^[\d.]+\/.*\.json$/.test(file));
  const old = maps.filter((file) => /"format": ?"atlasrun"/.test(fs.readFileSync(path.join(folder, file), "utf8")));
  const page = await openPlayer(t, site, "canvas", hero);
  assert.ok(old.length);
  for (const file of old) assert.equal(await failureOf(page, `/tests/fixtures/${file}`), "no error");
});

test("canvas: frames are rebuilt after the browser has dropped the scratch canvases", async (t) => {
  const page = await openPlayer(t, site, "canvas", hero);
  const strips = await page.evaluate(() => {
    const [scratches, place] = [new Set(), { name: 0, x: 10, y: 50 }];
    window.atlas.draw(
      {
        __proto__: null,
        save() {},
        restore() {},
        translate() {},
        scale() {},
        drawImage: (canvas) => scratches.add(canvas),
      },
      0,
      0,
      0,
    );
    // No page can cause a real loss, so this does what the browser does.
    for (const canvas of scratches) canvas.getContext("2d").reset();
    const blank = window.render([place]);
    for (const canvas of scratches) canvas.dispatchEvent(new Event("contextlost"));
    return [blank, window.render([place])];
  });
  assert.deepEqual(
    strips.map((strip) => boundsOf(strip, hero, 0)),
    [null, [2, 10, 22, 30]],
  );
});

test("webgl: draws whatever the viewport, culling and depth test are, and leaves them so", async (t) => {
  const page = await openPlayer(t, site, "webgl", scene);
  await page.evaluate(() => {
    const { gl } = window;
    gl.viewport(3, 4, 50, 20);
    for (const test of [gl.CULL_FACE, gl.DEPTH_TEST]) gl.enable(test);
    gl.cullFace(gl.FRONT_AND_BACK);
    gl.depthFunc(gl.NEVER);
  });
  assertStrip(await draw(page), frames);
  const state = await page.evaluate(() => {
    const { gl } = window;
    return [...gl.getParameter(gl.VIEWPORT), gl.isEnabled(gl.CULL_FACE), gl.isEnabled(gl.DEPTH_TEST)];
  });
  assert.deepEqual(state, [3, 4, 50, 20, true, true]);
});

test("webgl: in a framebuffer, positions are pixels of the viewport", async (t) => {
  const page = await openPlayer(t, site, "webgl2", hero);
  const strip = await page.evaluate(() => {
    const [{ gl, player }, bytes] = [window, new Uint8Array(4 * 64 * 64)];
    const target = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, target);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 64, 64);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
    gl.viewport(0, 0, 64, 64);
    player.draw(0, 10, 50);
    gl.readPixels(0, 0, 64, 64, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return btoa(String.fromCharCode(...bytes));
  });
  assert.deepEqual(boundsOf(strip, { width: 64 }, 0), [2, 64 - 30, 22, 64 - 10]);
});

for (const player of ["webgl", "pixi", ...PHASER_PLAYERS]) {
  test(`${player}: draws again after a lost context`, async (t) => {
    const page = await openPlayer(t, site, player, scene);
    await draw(page);
    const refusal = await page.evaluate(async (places) => {
      const gl = window.gl ?? window.app?.renderer.gl ?? window.game.game.renderer.gl;
      const loser = gl.getExtension("WEBGL_lose_context");
      const next = (event) => new Promise((resolve) => gl.canvas.addEventListener(event, () => setTimeout(resolve)));
      await Promise.all([next("webglcontextlost"), loser.loseContext()]);
      if (window.gl) window.render(places);
      const refusal =
        window.gl && (await (async () => new window.module.WebGLPlayer(gl, window.atlas))().catch(String));
      await Promise.all([next("webglcontextrestored"), loser.restoreContext()]);
      return refusal;
    }, scene.places);
    if (player === "webgl") assert.match(refusal, /context is lost; make the player after `webglcontextrestored`/);
    assertStrip(await draw(page), frames);
  });

  test(`${player}: refuses a page over MAX_TEXTURE_SIZE, with the remedy`, async (t) => {
    const page = await openPlayer(t, site, player, scene);
    const refusal = await page.evaluate(async (places) => {
      const { app, atlas, game, module, render } = window;
      const gl = window.gl ?? app?.renderer.gl ?? game.game.renderer.gl;
      const real = gl.getParameter.bind(gl);
      gl.getParameter = (name) => (name === gl.MAX_TEXTURE_SIZE ? 32 : real(name));
      const use = async () =>
        app ? render(places) : game ? module.addAtlas(game, "again", atlas) : new module.WebGLPlayer(gl, atlas);
      return use().then(() => "no error", String);
    }, scene.places);
    assert.match(refusal, /noise.png is \d+x\d+, and this device's MAX_TEXTURE_SIZE is 32; .*max_size = 32/);
  });
}
