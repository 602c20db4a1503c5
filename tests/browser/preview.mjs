// What the tests of the preview page share.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { atlasrun, root, temporaryFolder } from "./harness.mjs";

/** Builds one of preview.lua's atlases. */
export function buildOwn(name, ...words) {
  const folder = temporaryFolder();
  atlasrun("--out", folder, "tests/browser/preview.lua", "--", name, ...words);
  return { folder, name, map: JSON.parse(fs.readFileSync(path.join(folder, `${name}.json`), "utf8")) };
}

/** Chromium logs each look for a watcher that is not there. */
function allowNoWatcher(page) {
  page.on("console", (message) => {
    if (message.type() === "error" && /\/\.[^/]*\.html\.js\?/.test(message.location().url)) page.problems.pop();
  });
}

export async function openFile(site, t, file, options) {
  const all = { viewport: { width: 1200, height: 900 }, prepare: allowNoWatcher, ...options };
  const page = await site.open(t, pathToFileURL(file).href, all);
  await page.locator("#counter:not(:empty)").waitFor();
  return page;
}

/** Opens the page from disk, in a folder where it is alone. */
export async function openAlone(site, t, { folder, name }, { playing, ...options } = {}) {
  const file = path.join(temporaryFolder(), "alone.html");
  fs.copyFileSync(path.join(folder, `${name}.preview.html`), file);
  const page = await openFile(site, t, file, options);
  if (!playing) await rewind(page);
  return page;
}

/** Pauses at the clip's first frame. */
export function rewind(page) {
  return page.locator("#scrub").evaluate((scrub) => {
    scrub.value = 0;
    scrub.dispatchEvent(new Event("input"));
  });
}

export async function chooseClip(page, name) {
  await page.locator(`#clip-list [title="${name}"]`).click();
  await rewind(page);
}

export const text = (page, selector) => page.locator(selector).textContent();

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The box round the pixels of a layer that have about that colour, or any, as [x, y, width, height]. */
export function boxOn(page, selector, color) {
  return page.locator(selector).evaluate((canvas, color = []) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
      if (!data[at + 3] || color.some((value, channel) => Math.abs(data[at + channel] - value) > 40)) continue;
      const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
    }
    return right ? [left, top, right - left, bottom - top] : null;
  }, color);
}

export async function assertAccessible(page) {
  await page.evaluate(fs.readFileSync(path.join(root, "tests/node_modules/axe-core/axe.min.js"), "utf8") + ";0");
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target + node.failureSummary)}`);
  assert.deepEqual(found, []);
}
