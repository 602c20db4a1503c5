import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";

const site = useSite();

test("the browser has WebGL 2", async (t) => {
  const page = await site.open(t);
  assert.ok(await page.evaluate(() => Boolean(document.createElement("canvas").getContext("webgl2"))));
});

test("a page's errors are noticed", async (t) => {
  const page = await site.open(t);
  await Promise.all([page.waitForEvent("pageerror"), page.addScriptTag({ content: "missing()" })]);
  assert.match(page.problems.pop(), /missing is not defined/);
});
