// Finding things in the preview, by pointer and by keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";
import { assertAccessible, boxOn, buildOwn, chooseClip, openAlone, press, text } from "./preview.mjs";

const site = useSite();
const paged = build(site.out, { formats: ["preview"], dice: { cell: 11 }, pack: { max_size: 32 } });
const many = buildOwn("many");

const pagesOf = ({ draws }) => draws.map(([piece]) => paged.map.pieces[piece][0]);
const spread = paged.map.frames.find((frame) => /^walk/.test(frame.name) && new Set(pagesOf(frame)).size > 1);

async function find(page, query) {
  await press(page, "/");
  await page.keyboard.type(query);
  await press(page, "Enter");
}

test("turns to the page of the piece that is pointed at", async (t) => {
  const page = await openAlone(site, t, paged);
  await find(page, spread.name);
  await press(page, "1", "0");
  const shown = Number(await page.locator("#page").inputValue());
  const [piece, x, y] = spread.draws[pagesOf(spread).findIndex((number) => number !== shown)];
  const [number, , , width, height] = paged.map.pieces[piece];
  const [left, top] = await boxOn(page, "#frame-view .marks");
  const position = { x: left + spread.box[0] + x + width / 2, y: top + spread.box[1] + y + height / 2 };
  await page.locator("#frame-view .marks").hover({ position });
  assert.equal(await page.locator("#page").inputValue(), String(number));
  assert.match(await text(page, "#piece"), new RegExp(`^Piece ${piece} · page ${number + 1} · `));
  const zoom = parseInt(await text(page, "#page-view .level")) / 100;
  assert.deepEqual((await boxOn(page, "#page-view .marks")).slice(2), [width * zoom, height * zoom]);
  await press(page, "ArrowRight");
  assert.doesNotMatch(await text(page, "#piece"), new RegExp(`in ${spread.name}\\b`));
});

test("picks each piece, pans and zooms by keyboard", async (t) => {
  const page = await openAlone(site, t, paged);
  await find(page, spread.name);
  await press(page, "1");
  for (const [at, [piece]] of spread.draws.entries()) {
    await press(page, "n");
    assert.match(await text(page, "#piece"), new RegExp(`^Piece ${piece} `));
    assert.equal(await page.locator("#page").inputValue(), String(pagesOf(spread)[at]));
  }
  await press(page, "Escape", "0", "+", "+", "+", "+", "+");
  assert.equal(await text(page, "#frame-view .level"), "800%");
  const [x, y, ...size] = await boxOn(page, "#frame-view .picture");
  await press(page, "Shift+ArrowRight", "Shift+ArrowUp");
  assert.deepEqual(await boxOn(page, "#frame-view .picture"), [x - 48, y + 48, ...size]);
  await page.locator("#page").selectOption("0");
  await page.locator("#page-viewport").focus();
  await press(page, "n", "Enter");
  const [, piece] = (await text(page, "#piece")).match(/^Piece (\d+) · page 1 /);
  const shown = await text(page, "#frame-name");
  const { draws } = paged.map.frames.find(({ name }) => name === shown);
  assert.ok(draws.some((draw) => draw[0] === Number(piece)));
});

test("keeps its shortcuts after a menu, and pauses after a clip is chosen", async (t) => {
  const page = await openAlone(site, t, paged);
  await chooseClip(page, "walk");
  await page.locator("#speed").focus();
  await press(page, "ArrowRight", "m");
  assert.deepEqual([await text(page, "#counter"), await page.locator("#speed").inputValue()], ["2 / 6", "1"]);
  assert.equal(await page.locator("#matte").getAttribute("aria-pressed"), "true");
  await page.locator('#clip-list [aria-pressed="true"]').focus();
  await press(page, "Enter");
  assert.equal(await page.locator("#play").getAttribute("aria-label"), "Pause");
  await press(page, "Space");
  assert.equal(await page.locator("#play").getAttribute("aria-label"), "Play");
  await press(page, "ArrowDown");
  assert.equal(await page.locator("#clip-list :focus").getAttribute("aria-pressed"), "true");
  assert.notEqual(await text(page, "#clip-list :focus b"), "walk");
});

test("finds one of 5,000 sprites, and holds only those in sight", async (t) => {
  const page = await openAlone(site, t, many);
  await press(page, "2");
  await page.locator("#sprite-0").waitFor();
  assert.equal(await text(page, "#sprites-caption"), "5,002 sprites");
  assert.ok((await page.locator("body *").count()) < 2000);
  await find(page, "SPRITE4321");
  assert.deepEqual(await page.locator("#sprites [role=option]").allTextContents(), ["sprite4321"]);
  assert.equal(await text(page, "#frame-name"), "sprite4321");
  assert.ok(await boxOn(page, "#sprites canvas", [4321 % 256, 16 * 12, 200]));
  await find(page, "clip1999");
  await press(page, "ArrowRight");
  assert.deepEqual(await page.locator("#clip-list b").allTextContents(), ["clip1999"]);
  assert.deepEqual([await text(page, "#frame-name"), await text(page, "#counter")], ["sprite4000", "2 / 2"]);
  await find(page, "sprite0");
  await press(page, "End");
  await page.locator('#sprite-998[aria-selected="true"]').waitFor();
  await assertAccessible(page);
});

test("fits a sprite of another size, and shows where long names differ", async (t) => {
  const page = await openAlone(site, t, many);
  await find(page, "very_long");
  await press(page, "+", "+", "+", "+", "ArrowRight");
  const [, , width] = await boxOn(page, "#frame-view .marks");
  assert.equal(width, (180 * parseInt(await text(page, "#frame-view .level"))) / 100);
  const endings = await page.locator("#frame-name .name, #sprites .name").evaluateAll((labels) =>
    labels.map((label) => {
      const { lastChild: end } = label;
      const fits = end.getBoundingClientRect().right <= label.parentElement.getBoundingClientRect().right + 1;
      return fits && end.scrollWidth <= end.clientWidth && end.textContent;
    }),
  );
  assert.deepEqual(endings, ["for_right", "for_left", "for_right"]);
});
