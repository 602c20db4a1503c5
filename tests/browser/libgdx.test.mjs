// libGDX itself is not run. Spine's runtime has the same reader, and says where each corner of a region goes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeTexture, RegionAttachment, TextureAtlas } from "@esotericsoftware/spine-core";
import { assertStrip, build, NAMES, turnsOf } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";

const site = useSite();
const names = NAMES.filter((name) => !/[\n:]/.test(name) && name !== "__proto__");
const built = build(site.out, {
  formats: ["libgdx"],
  names,
  pack: { rotate: "ccw", max_size: 96 },
  format: "webp",
  special: true,
});
const atlas = new TextureAtlas(built.read(`${built.name}.libgdx.atlas`));

const field = (region, name) => region.values[region.names.indexOf(name)];

/** The matrix from a page's pixels to the cell's, and the region's rectangle on the page, as Spine works them out. */
function placementOf(region) {
  const { originalWidth: width, originalHeight: height, page } = region;
  const attachment = Object.assign(new RegionAttachment(region.name, region.name), { region, width, height });
  attachment.updateRegion();
  const corners = [0, 2, 4, 6].map((at) => ({
    u: Math.round(attachment.uvs[at] * page.width),
    v: Math.round(attachment.uvs[at + 1] * page.height),
    x: Math.round(width / 2 + attachment.offset[at]),
    y: Math.round(height / 2 - attachment.offset[at + 1]),
  }));
  corners.sort((a, b) => a.v - b.v || a.u - b.u);
  const [origin, right, below] = corners;
  const [across, down] = [right.u - origin.u, below.v - origin.v];
  const matrix = [
    (right.x - origin.x) / across,
    (right.y - origin.y) / across,
    (below.x - origin.x) / down,
    (below.y - origin.y) / down,
  ];
  return { image: page.name, matrix: [...matrix, origin.x, origin.y], from: [origin.u, origin.v, across, down] };
}

test("each region, placed as Spine places it, is its frame", async (t) => {
  assert.deepEqual(turnsOf(built), [0, 5]);
  for (const page of atlas.pages) {
    assert.match(page.name, /\.(libgdx\.png|jpg)$/);
    page.setTexture(new FakeTexture(page));
  }
  const placements = built.frames.map(({ name }) => placementOf(atlas.findRegion(name)));
  const page = await site.open(t);
  const strip = await page.evaluate(
    async ([scene, placements]) => {
      const context = window.helpers.groundContext(scene);
      for (const [at, { image, matrix, from }] of placements.entries()) {
        const picture = await createImageBitmap(await (await fetch(scene.base + encodeURIComponent(image))).blob());
        context.setTransform(1, 0, 0, 1, scene.places[at].left, scene.places[at].top);
        context.transform(...matrix);
        context.drawImage(picture, ...from, 0, 0, from[2], from[3]);
      }
      return window.helpers.stripOf(context.canvas);
    },
    [built.scene, placements],
  );
  assertStrip(strip, built.frames);
});

test("cells and pivots are the frames', with y up", () => {
  for (const { name, width, height, pivot } of built.frames) {
    const region = atlas.findRegion(name);
    assert.deepEqual([region.originalWidth, region.originalHeight], [width, height]);
    assert.deepEqual(field(region, "pivot"), [Math.round(pivot[0]), Math.round(height - pivot[1])]);
  }
});

test("a clip is its regions in the order of their indices", () => {
  const look = ({ page, x, y, width, height, offsetX, offsetY, degrees }) => [
    page.name,
    x,
    y,
    width,
    height,
    offsetX,
    offsetY,
    degrees,
  ];
  for (const { name, frames, durations, loop } of built.clips) {
    const regions = atlas.regions.filter((region) => region.name === name).sort((a, b) => a.index - b.index);
    assert.deepEqual(
      regions.map(look),
      frames.map((frame) => look(atlas.findRegion(frame))),
    );
    assert.deepEqual(
      regions.flatMap((region) => field(region, "duration")),
      durations,
    );
    assert.deepEqual(field(regions[0], "loop"), [Number(loop)]);
  }
});
