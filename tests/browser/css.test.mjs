import assert from "node:assert/strict";
import { test } from "node:test";
import { assertStrip, build, MARGIN, moments, SLOT, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";

const site = useSite();
const built = build(site.out, {
  formats: ["css"],
  name: WILD_PIPELINE,
  pack: { max_size: 96 },
  format: "webp",
  special: true,
});

/** A screenshot of a row of elements, each a `frame`, or a `clip` stopped at a `time`; and their cells and pivots. */
async function show(t, items) {
  const page = await site.open(t, undefined, { viewport: { width: items.length * SLOT, height: SLOT } });
  await page.addStyleTag({ url: `${built.scene.url}.css.css` });
  const cells = await page.evaluate(
    async ([scene, items, slot, margin]) => {
      document.body.style.background = `rgb(${scene.ground})`;
      const styles = items.map(({ clip, time, frame }, at) => {
        const span = document.body.appendChild(document.createElement("span"));
        Object.assign(span.dataset, { atlas: scene.name }, clip ? { clip } : { frame });
        Object.assign(span.style, { position: "absolute", left: `${at * slot + margin}px`, top: `${margin}px` });
        for (const animation of span.getAnimations()) Object.assign(animation, { playbackRate: 0, currentTime: time });
        return getComputedStyle(span);
      });
      const urls = new Set(styles.flatMap((style) => style.backgroundImage.slice(5, -2).split('"), url("')));
      await Promise.all([...urls].map((src) => Object.assign(new Image(), { src }).decode()));
      return styles.map((style) =>
        `${style.width} ${style.height} ${style.transformOrigin}`.split(" ").map(parseFloat),
      );
    },
    [built.scene, items, SLOT, MARGIN],
  );
  const shot = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
  const strip = await page.evaluate(
    async (url) => window.helpers.stripOf(await createImageBitmap(await (await fetch(url)).blob())),
    shot,
  );
  const frames = items.map(({ frame }) => built.frames.find(({ name }) => name === frame));
  assertStrip(strip, frames);
  assert.deepEqual(
    cells,
    frames.map(({ width, height, pivot }) => [width, height, ...pivot]),
  );
}

test("an element is its frame's cell, under any name", (t) =>
  show(
    t,
    built.frames.map(({ name }) => ({ frame: name })),
  ));

test("a clip plays by its durations, across pages", (t) => show(t, moments(built.clips)));

test("the style sheet can stand in a <style> element", () => {
  assert.doesNotMatch(built.read(`${built.name}.css.css`), /</);
});
