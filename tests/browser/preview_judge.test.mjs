// What the preview shows besides the atlas.
import assert from "node:assert/strict";
import { test } from "node:test";
import { programOnPath, useSite } from "./harness.mjs";
import { assertAccessible, boxOn, buildOwn, chooseClip, openAlone, press, text } from "./preview.mjs";

const site = useSite();
const take = buildOwn("take");
const [BALL, BACKDROP, SUSPECT, BOX, HELD] = [
  [0x30, 0x40, 0xe0],
  [255, 255, 255],
  [0xff, 0x45, 0x3a],
  [0xff, 0xd6, 0x0a],
  [0x3d, 0x9b, 0xff],
];

function assertNear(found, wanted, slack) {
  assert.ok(
    wanted.every((value, at) => Math.abs(found[at] - value) <= slack),
    `${found} is not ${wanted}`,
  );
}

/** Opens the third frame of a clip at 400%, and gives a function from the cell's pixels to the view's. */
async function open(t, clip = "round") {
  const page = await openAlone(site, t, take);
  await chooseClip(page, clip);
  await press(page, "ArrowRight", "ArrowRight", "b", "0", "+", "+", "+");
  const [left, top] = await boxOn(page, "#frame-view .marks");
  return [page, (x, y, width, height) => [left + 4 * x, top + 4 * y, 4 * width, 4 * height]];
}

test("lays the source where the result lies, after a scale and a crop", async (t) => {
  const [page, placed] = await open(t);
  await press(page, "3");
  await page.locator("#source-caption", { hasText: "round/3 · before any step" }).waitFor();
  assertNear(await boxOn(page, "#source-view .picture", BACKDROP), placed(-8, 0, 80, 64), 1);
  assertNear(await boxOn(page, "#source-view .picture", BALL), await boxOn(page, "#frame-view .picture", BALL), 8);
});

test("rings suspect pixels where they have come to lie", async (t) => {
  const [page, placed] = await open(t);
  await press(page, "s");
  const [x, y, width, height] = placed(21, 47, 2, 2);
  assertNear(await boxOn(page, "#frame-view .marks", SUSPECT), [x - 5, y - 5, width + 10, height + 10], 1);
  await press(page, "Shift+S");
  assert.equal(await text(page, "#frame-name"), "round/4");
});

test("tells a seamless loop from one that jumps, and plays the seam", async (t) => {
  const [page] = await open(t);
  const ratio = async () => Number((await text(page, "#seam-caption")).match(/([\d.]+)×/)[1]);
  await press(page, "4");
  assertNear([await ratio()], [1], 0.15);
  await chooseClip(page, "cut");
  assert.ok((await ratio()) > 1.5);
  await page.locator("#play-seam").click();
  await page.locator('.transport:has([aria-label="Play"]) #counter', { hasText: /^5 \/ 12/ }).waitFor();
});

test("shows held parts, boxes, events and each clip's memory", async (t) => {
  const [page, placed] = await open(t);
  await press(page, "h");
  const [, y, , height] = await boxOn(page, "#frame-view .marks", HELD);
  assertNear([y + height], [placed(0, 60, 0, 0)[1]], 4);
  assert.match(await text(page, "#frame-facts"), /\d+% held/);
  await press(page, "h", "b");
  const [left, top] = placed(8, 8, 0, 0);
  assertNear(await boxOn(page, "#frame-view .marks", BOX), [left, top - 8, 4 * 48, 4 * 52 + 8], 1);
  assert.equal(await text(page, "#events"), "<i>step");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "#events"), "");
  await chooseClip(page, "cut");
  assertNear(await boxOn(page, "#frame-view .marks", [0x45, 0xdc, 0xb7]), placed(0, 0, 64, 64), 1);
  assert.deepEqual((await page.locator("#costs .name").allTextContents()).sort(), ["cut", "round"]);
  const sizes = (await page.locator("#costs div > :nth-child(2)").allTextContents()).map(parseFloat);
  assertNear([sizes[0] + sizes[1]], [parseFloat(await text(page, "#decoded"))], 0.11);
  const share = Math.round((4 * take.map.pages[0].width * take.map.pages[0].height) / 20_000);
  assert.equal(await text(page, "#budget"), `${share}% of the budget2.00 MB`);
});

test("draws from a GPU format", { skip: !programOnPath("astcenc") && "astcenc is not installed" }, async (t) => {
  const page = await openAlone(site, t, buildOwn("take", "astc"));
  const picture = () => page.locator("#frame-view .picture").evaluate((canvas) => canvas.toDataURL());
  const [before, ball] = [await picture(), await boxOn(page, "#frame-view .picture", BALL)];
  await page.locator("#format").selectOption("astc-4x4");
  await page.locator('#page-facts[title="take.astc.ktx"]').waitFor();
  assert.notEqual(await picture(), before);
  assertNear(await boxOn(page, "#frame-view .picture", BALL), ball, 16);
  assert.match(await text(page, "#bars"), /As astc-4x4/);
});

for (const colorScheme of ["dark", "light"]) {
  test(`passes axe in each view, in the ${colorScheme} theme`, async (t) => {
    const page = await openAlone(site, t, take, { colorScheme });
    await page.locator("summary").click();
    await press(page, "ArrowRight", "ArrowRight", "p", "s");
    for (const panel of "1234") {
      await press(page, panel);
      await assertAccessible(page);
    }
  });
}
