// GPU formats and mipmaps, in the mesh players and in the browser engines' own loaders.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertStrip, build, WILD_PIPELINE } from "../engines/fixture.mjs";
import { assertCompressed, assertReduced, FAMILIES, needs, reduced } from "../engines/textures.mjs";
import { useSite } from "./harness.mjs";
import { snippet } from "./manual.mjs";
import { openPlayer, PHASER_PLAYERS } from "./players.mjs";

const site = useSite();
const KTX = "/tests/node_modules/pixi.js/transcoders/ktx/libktx";
const [BC7, ASTC] = ["EXT_texture_compression_bptc", "WEBGL_compressed_texture_astc"];
const DICED = { formats: ["mesh"], names: [], dice: { cell: 19 } };
const diced = build(site.out, {
  ...DICED,
  formats: ["mesh", "canvas"],
  name: WILD_PIPELINE,
  pack: { rotate: true },
  gpu: FAMILIES,
});

/** Opens a page on a device that lacks some extensions. `page.endings` collects those of the pages that it fetches. */
async function open(t, lacks = []) {
  const page = await site.open(t, undefined, {
    prepare: (page) =>
      page.addInitScript((lacks) => {
        for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
          const { getExtension } = prototype;
          prototype.getExtension = function (name) {
            return lacks.includes(name) ? null : getExtension.call(this, name);
          };
        }
      }, lacks),
  });
  page.endings = new Set();
  page.on("request", (request) => {
    const [ending] = request.url().split("?")[0].match(/(?<=\.)(png|ktx2?|dds)$/) ?? [];
    if (ending) page.endings.add(ending);
  });
  page.on("console", (message) => message.text().includes("GL_INVALID") && page.problems.push(message.text()));
  await page.addScriptTag({ url: `${KTX}.js` });
  return page;
}

/** Draws a scene with a mesh player. `options` are load's, with `transcoder: true` for a real one. */
async function play(t, scene, renderer, { lacks, ...options } = {}) {
  const page = await open(t, lacks);
  const found = await page.evaluate(
    async ([scene, renderer, options]) => {
      const { helpers } = window;
      const module = await import(`${scene.url}.mesh${renderer === "pixi" ? ".pixi" : ""}.js`);
      const transcoder = options.transcoder && (await window.LIBKTX());
      let progress;
      const onProgress = (...figures) => (progress = figures);
      const atlas = await module.load(`${scene.url}.json`, { ...options, transcoder, onProgress });
      if (renderer === "pixi") {
        const { app } = await helpers.pixiApplication(scene);
        for (const { name, x, y, scale = 1 } of scene.places) {
          Object.assign(app.stage.addChild(new module.AtlasSprite(atlas, name)), { x, y, scale });
        }
        app.render();
        return { strip: helpers.stripOf(app.canvas), progress };
      }
      const gl = helpers.canvasOf(scene).getContext(renderer);
      const player = new module.WebGLPlayer(gl, atlas);
      helpers.clearToGround(gl, scene.ground);
      for (const place of scene.places) player.draw(place.name, place.x, place.y, place);
      atlas.dispose();
      return { strip: helpers.stripOf(gl.canvas), progress };
    },
    [scene, renderer, options],
  );
  assert.equal(found.progress[0], found.progress[1]);
  return { ...found, endings: [...page.endings].sort() };
}

for (const renderer of ["webgl", "webgl2", "pixi"]) {
  for (const [family, ending, options] of [
    ["bc7", "dds", {}],
    ["astc", "ktx", { lacks: [BC7] }],
    ["basis", "ktx2", { gpu: ["basis"], transcoder: true }],
    ["basis", "ktx2", { gpu: ["basis"], transcoder: true, lacks: [BC7] }],
  ]) {
    test(`${renderer}: loads only ${family} with ${JSON.stringify(options)}`, needs(family), async (t) => {
      const { strip, endings } = await play(t, diced.scene, renderer, options);
      assert.deepEqual(endings, [ending]);
      assertCompressed(strip, diced.frames);
    });
  }
}

test("falls back to the ordinary page: on a plain device, on request, and for Basis without a transcoder", async (t) => {
  for (const options of [{ lacks: [BC7, ASTC], transcoder: true }, { gpu: [] }, { gpu: ["basis"] }]) {
    const { strip, endings } = await play(t, diced.scene, "webgl2", options);
    assert.deepEqual(endings, ["png"]);
    assertStrip(strip, diced.frames);
  }
});

test("falls back for a file that is cut short, or is a server's page for missing files", async (t) => {
  const built = build(site.out, { ...DICED, gpu: "astc" });
  const file = path.join(built.folder, built.map.pages[0].gpu[0].image);
  for (const bytes of [fs.readFileSync(file).subarray(0, -16), "<!doctype html>".repeat(9)]) {
    fs.writeFileSync(file, bytes);
    const { strip, endings } = await play(t, built.scene, "pixi");
    assert.deepEqual(endings, ["ktx", "png"]);
    assertStrip(strip, built.frames);
  }
});

test("draws ASTC of larger blocks beside a data page", async (t) => {
  const built = build(site.out, { ...DICED, gpu: "astc", block: "6x6", special: true });
  for (const renderer of ["webgl2", "pixi"]) {
    const { strip, endings } = await play(t, built.scene, renderer);
    assert.deepEqual(endings, ["ktx", "png"]);
    assertCompressed(strip, built.frames, 6);
  }
});

for (const player of PHASER_PLAYERS) {
  test(`${player}: the player draws the best GPU format, and the ordinary page on its canvas renderer`, async (t) => {
    for (const [mode, check] of [
      [player, assertCompressed],
      [`${player} canvas`, assertStrip],
    ]) {
      const page = await openPlayer(t, site, mode, diced.scene);
      check(await page.evaluate((places) => window.render(places), diced.scene.places), diced.frames);
    }
  });
}

test("the canvas player keeps the ordinary page", async (t) => {
  const page = await open(t);
  await page.evaluate(
    async ({ url }) => void (await (await import(`${url}.canvas.js`)).load(`${url}.json`)),
    diced.scene,
  );
  assert.deepEqual([...page.endings], ["png"]);
});

for (const gpu of [false, "astc", "bc7", "basis"]) {
  test(`at a quarter of their size, frames come from the mip levels of ${gpu || "PNG"}`, needs(gpu), async (t) => {
    for (const [renderers, power_of_two] of [
      [["webgl2", "pixi"], false],
      [["webgl"], true],
    ]) {
      const built = build(site.out, { ...DICED, pack: { mipmaps: 2, rotate: true, power_of_two }, gpu });
      for (const renderer of renderers) {
        const { strip, endings } = await play(t, reduced(built), renderer, { transcoder: true });
        assert.equal(endings.includes("png"), !gpu);
        assertReduced(strip, built.frames, gpu ? 9 : 1.5);
      }
    }
  });
}

test("the same measure fails a page without mipmaps", async (t) => {
  const built = build(site.out, DICED);
  const { strip } = await play(t, reduced(built), "webgl2");
  assert.throws(() => assertReduced(strip, built.frames, 9), /the mean error/);
});

test("WebGL 1 draws from the first level alone where the sides are not powers of two", async (t) => {
  const built = build(site.out, { ...DICED, pack: { mipmaps: 1 }, gpu: "astc" });
  assertCompressed((await play(t, built.scene, "webgl")).strip, built.frames);
  assertStrip((await play(t, built.scene, "webgl", { gpu: [] })).strip, built.frames);
});

const sheet = build(site.out, {
  formats: ["pixi", "phaser"],
  name: "hero",
  names: [],
  pack: { max_size: 96 },
  gpu: FAMILIES,
});

for (const [family, ending, lacks] of [
  ["bc7", "dds", []],
  ["astc", "ktx", [BC7]],
  ["basis", "ktx2", []],
  [false, "png", [BC7, ASTC]],
]) {
  test(`PixiJS picks the sheets of ${family || "PNG"}, the way that the docs show`, needs(family), async (t) => {
    const page = await open(t, lacks);
    const offered = FAMILIES.filter((name) => (name === "basis") === (family === "basis"));
    const strip = await page.evaluate(
      async ([scene, offered, ktx]) => {
        const { pixi, app } = await window.helpers.pixiApplication(scene);
        pixi.extensions.add(pixi.loadKTX, pixi.loadKTX2, pixi.loadDDS, pixi.detectCompressed);
        pixi.setKTXTranscoderPath({ jsUrl: `${location.origin}${ktx}.js`, wasmUrl: `${location.origin}${ktx}.wasm` });
        const ordinary = { src: `${scene.url}.pixi.json`, resolution: 1 };
        const src = [ordinary, ...offered.map((name) => `${scene.url}.pixi.${name}.json`)];
        const { textures } = await (await import(`${scene.url}.pixi.js`)).loadSheet({ alias: "hero", src });
        for (const { name, x, y } of scene.places)
          app.stage.addChild(new pixi.Sprite({ texture: textures[name], x, y }));
        app.render();
        return window.helpers.stripOf(app.canvas);
      },
      [sheet.scene, offered, KTX],
    );
    assert.deepEqual([...page.endings], [ending]);
    (family ? assertCompressed : assertStrip)(strip, sheet.frames);
  });
}

for (const [phaser, ending, lacks] of [
  [3, "ktx", []],
  [4, "ktx", []],
  [3, "png", [ASTC]],
]) {
  test(`Phaser ${phaser} picks the ${ending} pages, the way that the docs show`, async (t) => {
    const page = await open(t, lacks);
    const printed = snippet("load.texture").replaceAll("out/", sheet.scene.base);
    const preload = phaser === 3 ? printed : printed.replace("phaser.astc", "phaser4.astc");
    const strip = await page.evaluate(
      async ([scene, preload]) => {
        const game = await window.helpers.phaserScene(scene, "WEBGL", (load) => new Function(preload).call({ load }));
        for (const { name, x, y } of scene.places) game.add.sprite(x, y, "hero", name);
        return window.helpers.phaserStrip(game);
      },
      [{ ...sheet.scene, phaser }, preload],
    );
    assert.deepEqual([...page.endings], [ending]);
    (lacks.length ? assertStrip : assertCompressed)(strip, sheet.frames);
  });
}
