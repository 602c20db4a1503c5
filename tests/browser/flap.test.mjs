import assert from "node:assert/strict";
import { test } from "node:test";
import { atlasrun, browserName, useSite } from "./harness.mjs";

const site = useSite();
atlasrun("pipelines/bat.lua", "--out", site.out);

test("the bat glides until a tap, beats its wings once, and glides again", async (t) => {
  const page = await site.open(t, "/examples/flap/", { hasTouch: true, viewport: { width: 320, height: 240 } });
  await page.getByText("MB decoded").waitFor();
  // The page names the frame on each tick, and a slow tick moves it on no further than a twentieth of a second.
  await page.locator("canvas").evaluate((canvas) => {
    window.seen = [];
    new MutationObserver(() => window.seen.push(canvas.dataset.frame)).observe(canvas, { attributes: true });
  });
  await page.waitForFunction(() => window.seen.length > 10);
  const [glide, ...others] = await page.evaluate(() => [...new Set(window.seen)]);
  assert.deepEqual(others, []);
  const [red, , blue] = await page.evaluate(() => [
    ...document.querySelector("canvas").getContext("2d").getImageData(160, 120, 1, 1).data,
  ]);
  assert.ok(red > blue + 20, "the bat's fur is in the middle of the blue sky");
  await page.locator("canvas")[browserName === "firefox" ? "click" : "tap"](); // Playwright cannot tap in Firefox
  await page.waitForFunction(
    (glide) => new Set(window.seen).size >= 8 && window.seen.slice(-20).every((frame) => frame === glide),
    glide,
  );
});
