import assert from "node:assert/strict";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { atlasrun, useSite } from "./harness.mjs";

const site = useSite();

before(() => atlasrun("pipelines/dots.lua", "--out", site.out));

// For each 60 px square of the canvas, the stage of the strip that it equals, or -1.
async function stagesShown() {
  const strip = new Image();
  strip.src = JSON.parse(document.getElementById("images").textContent)[0];
  await strip.decode();
  const reference = new OffscreenCanvas(strip.width, strip.height).getContext("2d");
  reference.drawImage(strip, 0, 0);
  const square = (context, x, y) => new Uint32Array(context.getImageData(x, y, 60, 60).data.buffer);
  const cells = Array.from({ length: 60 }, (_, index) => square(reference, 60 * index, 0));
  const view = document.querySelector("canvas").getContext("2d");
  return Array.from({ length: 600 }, (_, index) => {
    const shown = square(view, 60 * (index % 30), 60 * Math.floor(index / 30));
    return cells.findIndex((cell) => cell.every((pixel, at) => pixel === shown[at]));
  });
}

test("the page animates 600 dots, each exactly a cell of the strip", async (t) => {
  // At this size the dots are drawn 1:1.
  const viewport = { width: 1800, height: 1200 };
  const page = await site.open(t, pathToFileURL(`${site.out}/dots.html`).href, { viewport });
  await page.getByText("600 dots from one 3600×60 strip").waitFor();
  const first = await page.evaluate(stagesShown);
  await page.evaluate(() => new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 100)));
  const second = await page.evaluate(stagesShown);
  assert.ok(![...first, ...second].includes(-1));
  assert.ok(new Set(first).size > 40);
  assert.notDeepEqual(first, second);
});
