import assert from "node:assert/strict";
import { test } from "node:test";
import { atlasrun, useSite } from "./harness.mjs";

const site = useSite();
atlasrun("pipelines/bat.lua", "--out", site.out);

test("the bat glides until a tap, beats its wings once, and glides again", async (t) => {
  const prepare = (page) => page.clock.install();
  const page = await site.open(t, "/examples/flap/", {
    prepare,
    hasTouch: true,
    viewport: { width: 320, height: 240 },
  });
  await page.getByText("MB decoded").waitFor();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
  const frames = async (steps) => {
    const seen = [];
    for (let step = 0; step < steps; step++) {
      await page.clock.runFor(50);
      seen.push(await page.locator("canvas").getAttribute("data-frame"));
    }
    return seen;
  };
  const [glide, ...rest] = await frames(3);
  assert.deepEqual(rest, [glide, glide]);
  const [red, , blue] = await page.evaluate(() => [
    ...document.querySelector("canvas").getContext("2d").getImageData(160, 120, 1, 1).data,
  ]);
  assert.ok(red > blue + 20, "the bat's fur is in the middle of the blue sky");
  await page.touchscreen.tap(20, 100);
  const beat = await frames(14);
  assert.ok(new Set(beat).size >= 8, String(beat));
  assert.deepEqual(beat.slice(-2), [glide, glide]);
});
