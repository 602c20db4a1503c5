// A small game in each engine that draws whole frames: with its default settings, and with the manual's own code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GROUND } from "../engines/fixture.mjs";
import { atlasrun, useSite } from "./harness.mjs";
import { linesToPaste, snippet } from "./manual.mjs";

const site = useSite();
atlasrun("--out", site.out, "tests/engines/game.lua");

const [WIDTH, HEIGHT] = [256, 128];
const PANEL = { x: 60, y: 40, width: 100, height: 60 };
const GHOST = { x: 180, y: 64, scale: 1.7, rotation: 0.5 };
const WALKERS = { hero: { x: 30, y: 100, red: 220 }, foe: { x: 80, y: 100, red: 20 } };
const DATA = { boxes: { hurt: [4, 6, 30, 30] }, points: { hand: [30, 10] }, meta: { damage: 3 } };

/** The manual's code, for one atlas at one resolution. */
const fitted = (code, name, suffix) => code.replace(/out\/hero/g, `out/${name}${suffix}`).replaceAll("hero", name);

const place = ({ x, y }) => `const [x, y] = [${x}, ${y}];`;

/** Runs a module, and waits for its end. Its paths start at the server's root. */
async function runModule(page, code) {
  const failed = new Promise((_, reject) => page.once("pageerror", reject));
  await page.addScriptTag({ type: "module", content: `${code}\nwindow.ran = true;` });
  await Promise.race([failed, page.waitForFunction(() => window.ran && delete window.ran)]);
}

async function pixi(page, suffix) {
  await runModule(
    page,
    `import * as pixi from "pixi.js";
    const app = new pixi.Application();
    await app.init({ width: ${WIDTH}, height: ${HEIGHT}, background: "rgb(${GROUND})" });
    document.body.append(app.canvas);
    const { AnimatedSprite, NineSliceSprite, Sprite } = pixi;
    Object.assign(window, { app, AnimatedSprite, NineSliceSprite, Sprite });`,
  );
  for (const [name, walker] of Object.entries(WALKERS)) {
    await runModule(page, place(walker) + fitted(linesToPaste("PixiJS").join("\n"), name, suffix));
  }
  await runModule(
    page,
    `${place(PANEL)} ${fitted(snippet("NineSliceSprite"), "hero", suffix)}
    app.stage.addChild(new Sprite({ texture: hero.textures.ghost, ...${JSON.stringify(GHOST)} }));
    new AnimatedSprite(hero.clips.flash); // its durations are 0, which must not hang
    window.found = { boxes, points, meta, events };`,
  );
}

const phaser = (folder) => async (page, suffix) => {
  const [first, second, play] = linesToPaste("Phaser");
  const each = (code) =>
    Object.entries(WALKERS).map(([name, walker]) => `{ ${place(walker)} ${fitted(code, name, suffix)} }`);
  await runModule(
    page,
    `import * as Phaser from "/tests/node_modules/${folder}/dist/phaser.esm.js";
    await new Promise((resolve) => {
      function preload() { ${each(first + second).join("")} }
      function create() {
        ${each(play).join("")}
        ${place(PANEL)} ${snippet("nineslice")}
        const ghost = this.add.image(${GHOST.x}, ${GHOST.y}, "hero", "ghost").setRotation(${GHOST.rotation});
        for (const sprite of this.children.list) { ${snippet("customData.scale")} }
        panel.setSize(panel.width / panel.scale, panel.height / panel.scale);
        ghost.scale *= ${GHOST.scale};
        const scaled = (_, value) => (typeof value === "number" ? value * panel.scale : value);
        const full = (named) => JSON.parse(JSON.stringify(named), scaled);
        window.found = { boxes: full(boxes), points: full(points), meta, events };
        window.cornered = this.add.sprite(-99, 0, "hero").setOrigin(0, 1).play("hero/walk");
        resolve();
      }
      const scene = { preload, create };
      new Phaser.Game({ width: ${WIDTH}, height: ${HEIGHT}, backgroundColor: "rgb(${GROUND})", scene });
    });`,
  );
  assert.deepEqual(await page.evaluate(() => [window.cornered.originX, window.cornered.originY]), [0, 1]);
};

async function css(page, suffix) {
  const walkers = Object.keys(WALKERS).map((name) => fitted(linesToPaste("A web page").join(""), name, suffix));
  const ghost = '<span data-atlas="hero" data-frame="ghost"></span>';
  const html = walkers.join("") + fitted(snippet("data-slice"), "hero", suffix) + ghost;
  const middle = (selector, { x, y }, more = "") =>
    `${selector} { position: absolute; left: ${x}px; top: ${y}px; translate: -50% -50%; ${more} }`;
  const style = `<style>
    body { background: rgb(${GROUND}) }
    [data-frame="walk/1"] { visibility: hidden }
    ${Object.entries(WALKERS).map(([name, walker]) => middle(`[data-atlas=${name}][data-clip]`, walker)).join("")}
    ${middle("button", PANEL, `width: ${PANEL.width}px; height: ${PANEL.height}px; color: transparent`)}
    ${middle("[data-frame=ghost]", GHOST, `scale: ${GHOST.scale}; rotate: ${GHOST.rotation}rad`)}
  </style>`;
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), html + style);
  await page.waitForFunction(() => [...document.querySelectorAll("link")].every((link) => link.sheet));
  await page.evaluate(() => {
    const images = [...document.querySelectorAll("span")].map((span) => getComputedStyle(span).backgroundImage);
    const sources = [...images.join().matchAll(/url\("(.*?)"\)/g)].map((match) => match[1]);
    return Promise.all(sources.map((src) => Object.assign(new Image(), { src }).decode()));
  });
}

/** What the page shows, as a function that gives a pixel's red, green and blue. */
async function look(page) {
  const shot = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
  const read = async (url) => window.helpers.stripOf(await createImageBitmap(await (await fetch(url)).blob()));
  return pixelsOf(await page.evaluate(read, shot));
}

function pixelsOf(strip) {
  const bytes = Buffer.from(strip, "base64");
  return (x, y) => [...bytes.subarray(4 * (y * WIDTH + x), 4 * (y * WIDTH + x) + 3)];
}

function worstDifference(shown, wanted, [left, top, width, height]) {
  let worst = 0;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      worst = Math.max(worst, ...wanted(x, y).map((value, channel) => Math.abs(value - shown(x, y)[channel])));
    }
  }
  return worst;
}

/** Where a pixel's middle lies in the source of a nine-slice of 24 pixels. */
function unstretched(at, size, before, after) {
  if (at < before) return at + 0.5;
  if (at >= size - after) return 24 - (size - at - 0.5);
  return before + ((at + 0.5 - before) * (24 - before - after)) / (size - before - after);
}

/** The source frame, as a 2D canvas scales and turns it. */
function drawGhost([scene, { x, y, scale, rotation }]) {
  const picture = Object.assign(new Image(), { src: "/out/source/ghost.png" });
  return picture.decode().then(() => {
    const context = window.helpers.groundContext(scene);
    context.setTransform(new DOMMatrix().translate(x, y).rotate((rotation * 180) / Math.PI).scale(scale));
    context.drawImage(picture, -picture.width / 2, -picture.height / 2);
    return window.helpers.stripOf(context.canvas);
  });
}

async function assertWalking(page) {
  const seen = { hero: new Set(), foe: new Set() };
  for (let shots = 0; seen.hero.size < 3 || seen.foe.size < 3; shots++) {
    assert.ok(shots < 200, "a clip does not show all its frames");
    const shown = await look(page);
    for (const [name, { x, y, red }] of Object.entries(WALKERS)) {
      assert.match(String(shown(x, y)), new RegExp(`^${red},(60|120|180),0$`), `${name} shows no frame of its own`);
      assert.deepEqual([shown(x - 13, y - 11), shown(x + 11, y + 13)], [shown(x, y), shown(x, y)]);
      assert.deepEqual([shown(x - 20, y), shown(x + 18, y)], [GROUND, GROUND]);
      seen[name].add(shown(x, y)[1]);
    }
  }
}

const ENGINES = { PixiJS: pixi, "Phaser 3": phaser("phaser"), "Phaser 4": phaser("phaser4"), CSS: css };

// Out of 255. A slip of one source pixel is 10 in the panel, and about 20 in the ghost.
const RESOLUTIONS = [
  { suffix: "", panel: 6, ghost: 4 },
  { suffix: "@0.5x", panel: 11, ghost: 12 },
];

for (const [engine, start] of Object.entries(ENGINES)) {
  for (const { suffix, ...allowed } of RESOLUTIONS) {
    test(`${engine}${suffix} shows two atlases' clips, a stretched nine-slice and a turned ghost`, async (t) => {
      const page = await site.open(t, undefined, { viewport: { width: WIDTH, height: HEIGHT } });
      await page.evaluate(() => history.replaceState(null, "", "/"));
      await start(page, suffix);
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      await assertWalking(page);
      const shown = await look(page);
      const [left, top] = [PANEL.x - PANEL.width / 2, PANEL.y - PANEL.height / 2];
      const stretched = (x, y) => [
        10 * unstretched(x - left, PANEL.width, 4, 8),
        10 * unstretched(y - top, PANEL.height, 6, 10),
        200,
      ];
      const ghost = pixelsOf(await page.evaluate(drawGhost, [{ width: WIDTH, height: HEIGHT, ground: GROUND }, GHOST]));
      const panel = worstDifference(shown, stretched, [left, top, PANEL.width, PANEL.height]);
      const turned = worstDifference(shown, ghost, [128, 0, 128, HEIGHT]);
      t.diagnostic(`panel ${panel}, ghost ${turned}`);
      assert.ok(panel <= allowed.panel && turned <= allowed.ghost);
      if (engine !== "CSS") {
        assert.deepEqual(await page.evaluate(() => window.found), { ...DATA, events: [[1, "step"]] });
      }
    });
  }
}

test("a CSS sprite keeps its size in a narrow flex row, and obeys `hidden`", async (t) => {
  const page = await site.open(t);
  await page.addStyleTag({ url: "/out/hero.css.css" });
  const widths = await page.evaluate(() => {
    const sprite = (more) => `<span data-atlas="hero" data-frame="walk/1" ${more}></span>`;
    document.body.innerHTML = `<div style="display: flex; width: 30px">${sprite("")}${sprite("hidden")}</div>`;
    return [...document.querySelectorAll("span")].map((span) => span.offsetWidth);
  });
  assert.deepEqual(widths, [40, 0]);
});

test("a CSS clip asks for all its pages while it shows its first frame", async (t) => {
  const page = await site.open(t);
  await page.addStyleTag({ url: "/out/hero.css.css" });
  await page.evaluate(() => {
    document.body.innerHTML = '<span data-atlas="hero" data-clip="walk" style="animation-play-state: paused"></span>';
  });
  await page.waitForFunction(
    () => performance.getEntriesByType("resource").filter(({ name }) => /hero-\d\.webp\?v=/.test(name)).length === 3,
  );
});
