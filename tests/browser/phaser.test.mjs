import assert from "node:assert/strict";
import { test } from "node:test";
import { assertStrip, build, moments, NAMES, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";

const site = useSite();
const formats = ["phaser"];
const paged = build(site.out, { formats, name: WILD_PIPELINE, pack: { max_size: 96 }, format: "webp", special: true });
// Phaser can draw a frame named __proto__, but does not list it.
const names = NAMES.filter((name) => name !== "__proto__");
const sparrow = build(site.out, { formats: ["sparrow"], name: WILD_PIPELINE, names, pack: { max_size: 96 } });

/** Opens a page whose `game` is a Phaser scene with the multiatlas and its animations. */
async function open(t, phaser, { scene }, renderer = "WEBGL") {
  const page = await site.open(t);
  await page.evaluate(
    async ([scene, renderer]) => {
      window.game = await window.helpers.phaserScene(scene, renderer, (load) => {
        load.multiatlas(scene.name, `${scene.url}.phaser.json`, scene.base);
        load.animation("clips", `${scene.url}.phaser.json`);
      });
    },
    [{ ...scene, phaser }, renderer],
  );
  return page;
}

function drawAll({ name: key, places }) {
  // Every sprite starts as the empty first frame, and is then changed the way an animation changes it.
  for (const { name, x, y } of places) {
    window.game.add
      .sprite(x, y, key, "walk/1")
      .anims.setCurrentFrame({ frame: window.game.textures.getFrame(key, name) });
  }
  return window.helpers.phaserStrip(window.game);
}

for (const phaser of [3, 4]) {
  test(`Phaser ${phaser}: draws trimmed and empty frames at their pivots, from several pages`, async (t) => {
    assertStrip(await (await open(t, phaser, paged)).evaluate(drawAll, paged.scene), paged.frames);
  });

  test(`Phaser ${phaser}: draws them with its canvas renderer too`, async (t) => {
    assertStrip(await (await open(t, phaser, paged, "CANVAS")).evaluate(drawAll, paged.scene), paged.frames);
  });

  test(`Phaser ${phaser}: takes one page as a plain atlas`, async (t) => {
    const built = build(site.out, { formats });
    const page = await site.open(t);
    await page.evaluate(async (scene) => {
      const preload = (load) => load.atlas(scene.name, `${scene.url}.png`, `${scene.url}.phaser.json`);
      window.game = await window.helpers.phaserScene(scene, "CANVAS", preload);
    }, { ...built.scene, phaser });
    assertStrip(await page.evaluate(drawAll, built.scene), built.frames);
  });

  test(`Phaser ${phaser}: an empty frame needs no clear pixel on its page, and no page`, async (t) => {
    for (const settings of [{ pack: { max_size: 46 }, border: 0, names: [] }, { empty: true }]) {
      const built = build(site.out, { formats, ...settings });
      assertStrip(await (await open(t, phaser, built)).evaluate(drawAll, built.scene), built.frames);
    }
  });

  test(`Phaser ${phaser}: plays the clips by their durations`, async (t) => {
    const due = moments(paged.clips);
    const page = await open(t, phaser, paged);
    const shown = await page.evaluate(
      ([key, due]) =>
        due.map(({ clip, time }) => {
          const sprite = window.game.add.sprite(0, 0).play(`${key}/${clip}`);
          for (let now = 0; now < time; now++) sprite.anims.update(now, 1);
          return { clip, time, frame: sprite.frame.name };
        }),
      [paged.name, due],
    );
    assert.deepEqual(shown, due);
  });

  test(`Phaser ${phaser}: draws each page of Sparrow XML, whose pivots and cells are the frames'`, async (t) => {
    const page = await site.open(t);
    const { strip, entries } = await page.evaluate(
      async ([scene, count]) => {
        const sheets = [];
        for (let number = 1; number <= count; number++) {
          const url = `${scene.url}-${number}.sparrow.xml`;
          const xml = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/xml");
          sheets.push({
            url,
            xml,
            image: scene.base + encodeURIComponent(xml.documentElement.getAttribute("imagePath")),
          });
        }
        const game = await window.helpers.phaserScene(scene, "WEBGL", (load) => {
          for (const { url, image } of sheets) load.atlasXML(url, image, url);
        });
        const entries = scene.places.map(({ name, left, top }) => {
          const find = ({ xml }) =>
            [...xml.documentElement.children].find((entry) => entry.getAttribute("name") === name);
          const sheet = sheets.find(find);
          const read = (...fields) => Number(fields.map((field) => find(sheet).getAttribute(field)).find(Boolean));
          const [width, height] = [read("frameWidth", "width"), read("frameHeight", "height")];
          game.add.image(left + width / 2, top + height / 2, sheet.url, name);
          return [width, height, read("pivotX"), read("pivotY")];
        });
        return { strip: await window.helpers.phaserStrip(game), entries };
      },
      [{ ...sparrow.scene, phaser }, sparrow.map.pages.length],
    );
    assertStrip(strip, sparrow.frames);
    assert.deepEqual(
      entries,
      sparrow.frames.map(({ width, height, pivot }) => [width, height, ...pivot]),
    );
  });
}
