import assert from "node:assert/strict";
import { test } from "node:test";
import { build, NAMES, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";
import { chooseClip, openAlone, rewind, text } from "./preview.mjs";

const site = useSite();
const formats = ["preview"];
const built = build(site.out, {
  formats,
  name: WILD_PIPELINE,
  dice: { cell: 11 },
  pack: { rotate: true, max_size: 96 },
  special: true,
});

const open = (...rest) => openAlone(site, ...rest);

/** The pixels of a layer that are not clear, as [x, y, r, g, b, a] from the first of them. */
function inkOn(page, selector) {
  return page
    .locator(selector)
    .evaluate((canvas) =>
      [canvas.width, ...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data].join(),
    )
    .then((joined) => joined.split(",").map(Number))
    .then((numbers) => inkOf(numbers.slice(1), numbers[0]));
}

function inkOf(pixels, width) {
  const ink = [];
  for (let at = 0; 4 * at < pixels.length; at++) {
    if (pixels[4 * at + 3]) ink.push([at % width, Math.floor(at / width), ...pixels.slice(4 * at, 4 * at + 4)]);
  }
  return ink.map(([x, y, ...color]) => [x - ink[0][0], y - ink[0][1], ...color]);
}

test("opens from disk, and shows every name as text", async (t) => {
  const page = await open(t, built);
  assert.equal(await text(page, "h1"), WILD_PIPELINE);
  assert.equal(
    await page.locator("#page-facts").getAttribute("title"),
    built.map.pages[await page.locator("#page").inputValue()].image,
  );
  const clips = await page.locator("#clip-list b").allTextContents();
  assert.deepEqual(clips, [...built.clips.map(({ name }) => name), "Single frames"]);
  for (const name of NAMES) {
    await page
      .locator("#clip-list button")
      .nth(built.clips.findIndex(({ frames }) => frames[0] === name))
      .dispatchEvent("click");
    await rewind(page);
    assert.equal(await text(page, "#frame-name"), name);
  }
  await page.locator("#search").fill("</SCRIPT");
  assert.equal(await page.locator("#clip-list button:visible").count(), 1);
  const clip = built.clips.find(({ name }) => name.includes("</script"));
  assert.deepEqual((await page.locator("#sprites .name").allTextContents()).sort(), [...clip.frames].sort());
});

test("shows the frame that is scrubbed to, exactly at actual size, and its matte", async (t) => {
  const page = await open(t, built);
  await chooseClip(page, "walk");
  await page.locator(".film").click({ position: { x: 0.6 * (await page.locator(".film").boundingBox()).width, y: 9 } });
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await text(page, "#frame-name"), await text(page, "#counter")], ["walk/5", "5 / 6"]);
  await page.locator("#frame-view .level").click();
  const { pixels, width } = built.frames.find(({ name }) => name === "walk/5");
  const [wanted, solid] = [inkOf(pixels, width), (pixel) => pixel[5] === 255];
  assert.deepEqual((await inkOn(page, "#frame-view .picture")).filter(solid), wanted.filter(solid));
  await page.locator("#matte").click();
  assert.deepEqual(
    // Firefox reads translucent white back as 254.
    (await inkOn(page, "#frame-view .picture")).map(([x, y, r, g, b, a]) => [x, y, Math.min(r, g, b) >= 254, a]),
    wanted.map(([x, y, , , , alpha]) => [x, y, true, alpha]),
  );
  await page.locator("#frame-view .in").click();
  assert.equal(await text(page, "#frame-view .level"), "200%");
  assert.equal((await inkOn(page, "#frame-view .picture")).length, 4 * wanted.length);
});

test("plays, stops at the end of a clip that does not loop, and pauses", async (t) => {
  const page = await open(t, built, { playing: true });
  await page.locator('#clip-list [title="die"]').click();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  assert.equal(await text(page, "#frame-name"), "die/4");
  await page.locator('#clip-list [title="walk"]').click();
  await page.locator("#frame-name", { hasText: "walk/5" }).waitFor();
  await page.keyboard.press("Space");
  const paused = await text(page, "#frame-name");
  await page.waitForTimeout(330);
  assert.deepEqual(
    [await text(page, "#frame-name"), await page.locator("#play").getAttribute("aria-label")],
    [paused, "Play"],
  );
});

test("changes the ground", async (t) => {
  const page = await open(t, built);
  const ground = () => page.locator("#frame-view .viewport").evaluate((view) => getComputedStyle(view).background);
  assert.match(await ground(), /conic-gradient/);
  await page.getByRole("button", { name: "Light" }).click();
  assert.match(await ground(), /^rgb\(255, 255, 255\)( none|$)/);
  await page.getByRole("button", { name: "Dark" }).click();
  assert.match(await ground(), /^rgb\(10, 10, 12\)( none|$)/);
  await page.locator("#color").fill("#123456");
  assert.match(await ground(), /^rgb\(18, 52, 86\)( none|$)/);
});

test("outlines pieces in both views, and goes from a piece on the page to its frame", async (t) => {
  const page = await open(t, built);
  const marked = async () => [
    (await inkOn(page, "#frame-view .marks")).length,
    (await inkOn(page, "#page-view .guides")).length,
  ];
  const before = await marked();
  await page.keyboard.press("p");
  (await marked()).forEach((count, view) => assert.ok(count > 1.5 * before[view]));
  await page.locator("#page").selectOption({ index: built.map.pages.findIndex(({ image }) => image.endsWith(".jpg")) });
  await page.locator("#page-view .marks").click();
  assert.equal(await text(page, "#frame-name"), "photo");
  assert.match(await text(page, "#piece"), /32 × 24 at 0, 0 · in photo/);
});

test("shows the run's figures, and fits a phone", async (t) => {
  const page = await open(t, built, { viewport: { width: 340, height: 700 } });
  const decoded = built.map.pages.reduce((sum, { width, height }) => sum + 4 * width * height, 0);
  assert.equal(await text(page, "#decoded"), `${(decoded / 1000).toFixed(1)} kB`);
  assert.equal(await text(page, "#verdict"), "Verified within tolerance");
  assert.match(await text(page, "#steps"), /trim.*dice.*pack.*verify/);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 340); // a scroll bar takes some
});

test("shows an atlas with no page", async (t) => {
  const page = await open(t, build(site.out, { formats, empty: true }));
  await page.keyboard.press("p");
  assert.deepEqual([await text(page, "#frame-name"), await text(page, "#decoded")], ["walk/1", "0 B"]);
});
