import assert from "node:assert/strict";
import { test } from "node:test";
import { assertStrip, build, moments, turnsOf, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";

const site = useSite();
const formats = ["pixi"];

/** Loads the sheet as a game would, and checks the pixels. Returns the animations that PixiJS found, and `clips`. */
async function check(t, built) {
  const page = await site.open(t);
  const { strip, ...found } = await page.evaluate(
    async ([scene, names]) => {
      const { pixi, app } = await window.helpers.pixiApplication(scene);
      const first = await pixi.Assets.load(`${scene.url}.pixi.json`);
      const sheets = [first, ...first.linkedSheets];
      const loaded = await (await import(`${scene.url}.pixi.js`)).loadSheet(`${scene.url}.pixi.json`);
      for (const { name, x, y } of scene.places) {
        app.stage.addChild(new pixi.Sprite({ texture: loaded.textures[name], x, y }));
      }
      app.render();
      const animations = names.map((name) => {
        const sheet = sheets.find(({ data }) => Object.hasOwn(data.animations, name));
        return sheet && new pixi.AnimatedSprite(sheet.animations[name], false).textures.map((texture) => texture.label);
      });
      return {
        strip: window.helpers.stripOf(app.canvas),
        animations,
        joined: names.map((name) => loaded.animations[name].map((texture) => texture.label)),
        clips: names.map((name) => ({ name, ...first.data.clips[name] })),
      };
    },
    [built.scene, built.clips.map((clip) => clip.name)],
  );
  assertStrip(strip, built.frames);
  assert.deepEqual(found.clips, built.clips);
  assert.deepEqual(
    found.joined,
    built.clips.map((clip) => clip.frames),
  );
  return found.animations;
}

test("draws trimmed, rotated and empty frames at their pivots, and finds the animations", async (t) => {
  const built = build(site.out, { formats, name: WILD_PIPELINE, pack: { rotate: "cw" }, format: "webp" });
  assert.deepEqual(turnsOf(built), [0, 6]);
  assert.deepEqual(
    await check(t, built),
    built.clips.map((clip) => clip.frames),
  );
});

test("loads every page from the first file, and has no animation with holes", async (t) => {
  const built = build(site.out, { formats, pack: { max_size: 64 }, special: true });
  const animations = await check(t, built);
  assert.ok(animations.includes(undefined));
  built.clips.forEach((clip, at) => {
    if (animations[at]) assert.deepEqual(animations[at], clip.frames);
  });
});

test("finds a clip that has a page of its own, with its empty frames", async (t) => {
  const built = build(site.out, { formats, names: [], pack: { group: "clip" } });
  assert.deepEqual(
    await check(t, built),
    built.clips.map((clip) => clip.frames),
  );
});

test("plays a clip that lies on several pages, by its durations", async (t) => {
  const built = build(site.out, { formats, names: [], pack: { max_size: 48 } });
  assert.equal(built.printed, "");
  assert.equal(JSON.parse(built.read(`${built.name}.pixi.json`)).animations.walk, undefined);
  const due = moments(built.clips);
  const page = await site.open(t);
  const shown = await page.evaluate(
    async ([scene, due]) => {
      const { AnimatedSprite } = (await window.helpers.pixiApplication(scene)).pixi;
      const sheet = await (await import(`${scene.url}.pixi.js`)).loadSheet(`${scene.url}.pixi.json`);
      return due.map(({ clip, time }) => {
        const sprite = new AnimatedSprite({ ...sheet.clips[clip], autoUpdate: false });
        for (let now = 0; now < time; now++) sprite.update({ deltaTime: 60 / 1000 });
        return { clip, time, frame: sprite.texture.label };
      });
    },
    [built.scene, due],
  );
  assert.deepEqual(shown, due);
});

test("loads an atlas of empty frames", (t) => check(t, build(site.out, { formats, empty: true })));
