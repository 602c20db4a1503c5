// Runs each JavaScript snippet of docs/players.md, and the players' rows of docs/exports.md, as they are printed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PHASERS, root, useSite } from "./harness.mjs";
import { linesToPaste } from "./manual.mjs";
import { buildHero } from "./players.mjs";

const site = useSite();
buildHero(site, "bat", "flap", "#ff0000");
buildHero(site, "hero", "walk", "#ff0000");
const manual = fs.readFileSync(path.join(root, "docs/players.md"), "utf8");
const snippets = manual.split("\n## ").flatMap((section) => {
  return [...section.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => ({ title: section.split("\n")[0], code }));
});

// The page is at /, beside out/, and is the tests' usual one with a canvas.
const blank = fs.readFileSync(path.join(root, "tests/browser/blank.html"), "utf8");
site.handlers.set("/game.html", (_, response) => {
  const page = `${blank.replace("./helpers", "/tests/browser/helpers")}<canvas width="800" height="600"></canvas>`;
  response.writeHead(200, { "content-type": "text/html" }).end(page);
});

/** Runs in the page, until the red square has been in two places and any events have been logged. */
async function watch([code, draws, logs]) {
  const [seen, logged] = [new Set(), []];
  const request = requestAnimationFrame.bind(window);
  console.log = (name, place) => place?.x !== undefined && logged.push(name);
  document.body.append(Object.assign(document.createElement("script"), { type: "module", text: code }));
  await new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`only ${[...seen]} and ${logged}`)), 60_000);
    // WebGL's pixels can be read only in the tick that drew them.
    window.requestAnimationFrame = (tick) =>
      request((now) => {
        tick(now);
        const bytes = window.helpers.bytesOf([...document.querySelectorAll("canvas")].at(-1));
        let at = 0;
        while (at < bytes.length && !(bytes[at] > 250 && bytes[at + 1] < 5)) at += 4;
        if (at < bytes.length) seen.add(at);
        if ((!draws || seen.size > 1) && (!logs || logged.length > 3))
          resolve((window.requestAnimationFrame = () => {}));
      });
  });
  return logged.slice(0, 4);
}

test("the manual has a snippet for each player", () => {
  assert.deepEqual(
    snippets.map(({ title }) => title),
    ["Canvas", "WebGL", "PixiJS", "Phaser", "Game data"],
  );
});

const eachTick = (lines, clear) => `${lines.slice(0, -1).join("\n")}
  requestAnimationFrame(function tick(now) { ${clear}; ${lines.at(-1)} requestAnimationFrame(tick); });`;

/** The least game round each row's lines. */
const GAMES = {
  "Canvas, diced": (lines) => `const context = canvas.getContext("2d"); ${eachTick(lines, "context.reset()")}`,
  "WebGL, diced": (lines) => `const gl = canvas.getContext("webgl"); ${eachTick(lines, "")}`,
  "PixiJS 8, diced": (lines) => `import { Application } from "pixi.js";
    const app = new Application(); await app.init({ canvas }); ${lines.join("\n")}`,
  "Phaser 3.90 and 4, diced": ([imports, preload, create]) => `import * as Phaser from "phaser"; ${imports}
    new Phaser.Game({ width: 99, height: 99, scene: { preload() { ${preload} }, create() { ${create} } } });`,
};
const rows = Object.entries(GAMES).map(([title, game]) => ({
  title,
  code: `const [canvas, x, y] = [document.querySelector("canvas"), 30, 70]; ${game(linesToPaste(title))}`,
}));

for (const { title, code } of [...snippets, ...rows]) {
  for (const release of title.startsWith("Phaser") ? PHASERS : [""]) {
    test(`${title} ${release}`.trim(), async (t) => {
      const page = await site.open(t, `/game.html?phaser=${release}`);
      const logs = code.includes("console.log");
      const logged = await page.evaluate(watch, [code, title !== "Game data", logs]);
      assert.deepEqual(logged, logs ? ["start", "step", "dust", "last"] : []);
    });
  }
}
