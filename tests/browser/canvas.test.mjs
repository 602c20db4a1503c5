import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertStrip, build, moments, turnsOf, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";

const site = useSite();
const formats = ["canvas"];
const scattered = build(site.out, { formats, name: WILD_PIPELINE, dice: { cell: 11 }, scatter: true });
const packed = build(site.out, {
  formats,
  dice: { draws: 5 },
  pack: { rotate: true, max_size: 96 },
  format: "webp",
  special: true,
});

/** Opens a page in which `player` is the exported module, and `scene` the atlas's. */
async function open(t, { scene }) {
  const page = await site.open(t);
  await page.evaluate(
    async (scene) => Object.assign(window, { scene, player: await import(`${scene.url}.canvas.js`) }) && 0,
    scene,
  );
  return page;
}

function drawAll() {
  const { helpers, player, scene } = window;
  return player.load(`${scene.url}.json`).then((atlas) => {
    const context = helpers.groundContext(scene);
    for (const { name, x, y } of scene.places) atlas.draw(context, name, x, y);
    return helpers.stripOf(context.canvas);
  });
}

test("draws all eight turns from two pages, under any name", async (t) => {
  assert.deepEqual(turnsOf(scattered), [0, 1, 2, 3, 4, 5, 6, 7]);
  assertStrip(await (await open(t, scattered)).evaluate(drawAll), scattered.frames);
});

test("draws WebP, JPEG and data pages", async (t) => {
  assertStrip(await (await open(t, packed)).evaluate(drawAll), packed.frames);
});

test("draws an atlas with no page", async (t) => {
  const empty = build(site.out, { formats, empty: true });
  assertStrip(await (await open(t, empty)).evaluate(drawAll), empty.frames);
});

test("a scaled, turned or faded frame is its source, drawn so: no seams, and nothing left over on a scratch canvas", async (t) => {
  const page = await open(t, scattered);
  const worst = await page.evaluate(async (frames) => {
    const { helpers, player, scene } = window;
    const atlas = await player.load(`${scene.url}.json`, { scratch: 1 });
    const differences = frames.flatMap((frame) =>
      [0.6, 1.37, 3.3].map((scale, at) => {
        const [ours, whole] = [0, 1].map(() => helpers.groundContext({ ...scene, width: 180, height: 180 }));
        for (const context of at === 1 ? [ours, whole] : []) {
          context.setTransform(new DOMMatrix().translate(70, 0).rotate(35));
          context.globalAlpha = 0.6;
        }
        atlas.drawCell(ours, frame.name, 7.3, 5.6, frame.width * scale, frame.height * scale);
        whole.transform(scale, 0, 0, scale, 7.3, 5.6);
        whole.drawImage(helpers.paddedSource(frame), -1, -1);
        return helpers.worstDifference(helpers.bytesOf(ours.canvas), helpers.bytesOf(whole.canvas));
      }),
    );
    return Math.max(...differences);
  }, scattered.frames);
  t.diagnostic(`the worst channel is ${worst} off`);
  // Chromium samples at sixteenths of a pixel, and may round the two differently. On noise a seam is worth over 60.
  assert.ok(worst <= 32, `${worst} off`);
});

test("keeps the scratch canvases that it is allowed, rebuilds only on a miss, and counts their memory", async (t) => {
  const page = await open(t, packed);
  const runs = await page.evaluate(async () => {
    const { helpers, player, scene } = window;
    const results = [];
    for (const options of [undefined, { scratch: 2 }]) {
      const atlas = await player.load(`${scene.url}.json`, options);
      const [used, context] = [new Set(), helpers.groundContext(scene)];
      let rebuilds = 0;
      context.drawImage = (source) => source.getContext && used.add(source);
      CanvasRenderingContext2D.prototype.clearRect = () => rebuilds++;
      for (const frame of ["walk/2", "walk/3", "walk/2", "walk/5", "walk/2", "walk/3"])
        atlas.draw(context, frame, 0, 0);
      const misses = rebuilds;
      for (const frame of atlas.frames) atlas.draw(context, frame, 0, 0);
      const [held, { memory }] = [[...used].reduce((sum, canvas) => sum + 4 * canvas.width * canvas.height, 0), atlas];
      atlas.dispose();
      results.push({ canvases: used.size, misses, held, memory, left: atlas.memory.total });
    }
    return results;
  });
  const pages = packed.map.pages.reduce((sum, { width, height }) => sum + 4 * width * height, 0);
  assert.deepEqual(
    runs.map(({ canvases, misses }) => [canvases, misses]),
    [
      [4, 3],
      [2, 4],
    ],
  );
  for (const { held, memory, left } of runs)
    assert.deepEqual([memory, left], [{ pages, scratch: held, total: pages + held }, 0]);
});

test("draws a JPEG frame straight from its page", async (t) => {
  const page = await open(t, packed);
  const held = await page.evaluate(async () => {
    const { helpers, player, scene } = window;
    const atlas = await player.load(`${scene.url}.json`);
    atlas.draw(helpers.groundContext(scene), "photo", 0, 0);
    return atlas.memory.scratch;
  });
  assert.equal(held, 0);
});

test("reports progress in the map's bytes", async (t) => {
  const page = await open(t, packed);
  const reports = await page.evaluate(async () => {
    const seen = [];
    await window.player.load(`${window.scene.url}.json`, { onProgress: (...report) => seen.push(report) });
    return seen;
  });
  const total = packed.map.pages.reduce((sum, { image }) => sum + fs.statSync(path.join(packed.folder, image)).size, 0);
  assert.deepEqual(
    [reports[0], reports.at(-1)],
    [
      [0, total],
      [total, total],
    ],
  );
  assert.ok(reports.length > packed.map.pages.length);
  assert.ok(reports.every(([loaded], at) => !at || loaded > reports[at - 1][0]));
});

test("plays clips by their durations, and holds the end of one that does not loop", async (t) => {
  const due = moments(scattered.clips);
  const page = await open(t, scattered);
  const shown = await page.evaluate(async (due) => {
    const atlas = await window.player.load(`${window.scene.url}.json`);
    return due.map(({ clip, time }) => ({ clip, time, frame: atlas.clip(clip).frameAt(time).name }));
  }, due);
  assert.deepEqual(shown, due);
});

test("says what is wrong", async (t) => {
  const stale = build(site.out, { formats, name: "stale" });
  const page = await open(t, stale);
  const failure = (code) => page.evaluate(code).then(() => "no error", String);
  const atlas = "(await player.load(scene.url + '.json'))";
  assert.match(await failure(`(async () => ${atlas}.frame("toString"))()`), /has no frame "toString"/);
  assert.match(await failure(`(async () => ${atlas}.clip("fly"))()`), /has no clip "fly"/);
  assert.match(await failure("player.load(scene.url + '.json', { scratch: 0 })"), /scratch must be at least 1/);
  assert.match(await failure("player.load(scene.base + 'expected.json')"), /not an atlasrun map/);
  fs.copyFileSync(path.join(scattered.folder, scattered.map.pages[0].image), path.join(stale.folder, "stale.png"));
  assert.match(
    await failure("player.load(scene.url + '.json?v=2')"),
    /stale.png is not the page that the map describes/,
  );
  assert.match(await failure("player.load('none.json')"), /none.json: status 404/);
  page.problems = page.problems.filter((problem) => !problem.includes("404"));
});
