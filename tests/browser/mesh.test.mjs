import assert from "node:assert/strict";
import { test } from "node:test";
import { MeshAtlas } from "../../scripts/players/mesh.js";
import { assertStrip, build, GROUND, moments, WILD_PIPELINE } from "../engines/fixture.mjs";
import { useSite } from "./harness.mjs";
import { openPlayer, PHASER_PLAYERS } from "./players.mjs";

const site = useSite();
const formats = ["mesh"];
const scattered = build(site.out, { formats, name: WILD_PIPELINE, dice: { cell: 11 }, scatter: true });
const searched = { formats, dice: { draws: 6 }, pack: { rotate: true, max_size: 96 } };
const packed = build(site.out, searched);
const special = build(site.out, { ...searched, format: "webp", special: true });

const SIDE = 240;
const POSES = [
  { scale: 0.25, rotation: 0 },
  { scale: 0.5, rotation: 0 },
  { scale: 0.5, rotation: Math.PI / 2 },
  { scale: 0.43, rotation: 0.9, alpha: 0.6 },
  { scale: 1, rotation: 0 },
  { scale: 1.37, rotation: 0 },
  { scale: 4.3, rotation: 0.2 },
  { scale: 2.9, rotation: 0.4 },
  { scale: 1.1, rotation: 2.3 },
];

const open = (t, { scene }, renderer) => openPlayer(t, site, renderer, scene);

/** What bilinear filtering makes of the whole source frame at a point of its cell, on the ground. */
function filtered({ width, height, pixels }, x, y, alpha) {
  const sum = [0, 0, 0, 0];
  for (const row of [Math.floor(y - 0.5), Math.floor(y + 0.5)]) {
    for (const column of [Math.floor(x - 0.5), Math.floor(x + 0.5)]) {
      if (column < 0 || row < 0 || column >= width || row >= height) continue;
      const at = 4 * (row * width + column);
      const cover = ((1 - Math.abs(column + 0.5 - x)) * (1 - Math.abs(row + 0.5 - y)) * pixels[at + 3] * alpha) / 255;
      for (let channel = 0; channel < 4; channel++) sum[channel] += cover * (channel < 3 ? pixels[at + channel] : 1);
    }
  }
  return GROUND.map((ground, channel) => sum[channel] + ground * (1 - sum[3]));
}

/** How far a drawn frame is from that, at its worst pixel inside the cell. */
function worstError(bytes, frame, { x, y, scale, rotation, alpha = 1 }) {
  const [cos, sin] = [Math.cos(rotation) / scale, Math.sin(rotation) / scale];
  let worst = 0;
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [right, down] = [(at % SIDE) + 0.5 - x, Math.floor(at / SIDE) + 0.5 - y];
    const [u, v] = [frame.pivot[0] + right * cos + down * sin, frame.pivot[1] - right * sin + down * cos];
    if (Math.min(u, v, frame.width - u, frame.height - v) * scale < 0.5) continue;
    filtered(frame, u, v, alpha).forEach(
      (value, channel) => (worst = Math.max(worst, Math.abs(value - bytes[4 * at + channel]))),
    );
  }
  return worst;
}

async function worstSeam(t, built, renderer) {
  const page = await open(t, { scene: { ...built.scene, width: SIDE, height: SIDE } }, renderer);
  let worst = 0;
  for (const frame of [1, 2, 6, 9, 10].map((at) => built.frames[at])) {
    for (const pose of POSES) {
      const place = { name: frame.name, x: 110.3, y: 140.6, ...pose };
      const strip = await page.evaluate((place) => window.render([place]), place);
      worst = Math.max(worst, worstError(Buffer.from(strip, "base64"), frame, place));
    }
  }
  t.diagnostic(`the worst channel is ${worst.toFixed(1)} off`);
  return worst;
}

for (const renderer of [
  "webgl",
  "webgl2",
  "pixi",
  "pixi antialias",
  ...PHASER_PLAYERS,
  "phaser3 canvas",
  "phaser4 canvas",
]) {
  test(`${renderer}: draws all eight turns, and WebP, JPEG and data pages`, async (t) => {
    for (const built of [scattered, special]) {
      const page = await open(t, built, renderer);
      assertStrip(await page.evaluate((places) => window.render(places), built.scene.places), built.frames);
    }
  });
}

// On noise, the rasteriser's own rounding of a vertex is worth up to 32 at a quarter of the size. A seam or a pinhole
// is worth over 50. Spans have their vertices on whole pixels, and so are not rounded.
const ROUNDING = 32;
const SPAN_ROUNDING = 8;
const MULTISAMPLED = ["webgl", "pixi antialias", ...PHASER_PLAYERS];

for (const renderer of [...MULTISAMPLED, "webgl plain", "pixi", "phaser3 plain", "phaser4 plain"]) {
  test(`${renderer}: a scaled or rotated frame is the whole frame filtered, with no seam`, async (t) => {
    const allowed = MULTISAMPLED.includes(renderer) ? SPAN_ROUNDING : ROUNDING;
    for (const built of [scattered, packed]) assert.ok((await worstSeam(t, built, renderer)) < allowed);
  });
}

test("the same measure finds the seams of an atlas without bleed, of which export warns", async (t) => {
  const unbled = build(site.out, { ...searched, bleed: false });
  assert.match(unbled.printed, /is not bled, so a scaled frame shows seams/);
  assert.ok((await worstSeam(t, unbled, "webgl")) > 2 * ROUNDING);
});

test("a frame's triangles meet edge to edge, so no rasteriser can leave a pinhole between them", () => {
  for (const { map } of [scattered, packed]) {
    const atlas = new MeshAtlas(map, []);
    for (const frame of atlas.frames) {
      const edges = atlas.meshes(frame).flatMap(({ positions, indices }) => {
        const point = (at) => [positions[2 * indices[at]], positions[2 * indices[at] + 1]];
        return [...indices.keys()].map((at) => [...point(at), ...point(at % 3 === 2 ? at - 2 : at + 1)]);
      });
      const inside = (x, y) => {
        const [u, v] = [x + frame.pivot.x, y + frame.pivot.y];
        const near = ({ to }) =>
          u > to.x - 0.5 && u < to.x + to.width + 0.5 && v > to.y - 0.5 && v < to.y + to.height + 0.5;
        return u > 0 && v > 0 && u < frame.width && v < frame.height && frame.draws.some(near);
      };
      const all = new Set(edges.map(String));
      assert.equal(all.size, edges.length);
      for (const [ax, ay, bx, by] of edges) {
        const beyond = inside((ax + bx) / 2 + (by - ay) / 1e4, (ay + by) / 2 - (bx - ax) / 1e4);
        assert.equal(all.has(String([bx, by, ax, ay])), beyond, `${frame.name}: ${[ax, ay, bx, by]}`);
      }
    }
  }
});

test("a data page reaches the texture byte for byte", async (t) => {
  const { width, height, pixels } = special.frames.at(-1);
  const page = await open(t, special, "webgl2");
  const read = await page.evaluate(
    ([width, height]) => {
      const { gl, player, atlas } = window;
      const [bytes, texture] = [new Uint8Array(4 * width * height), player.textures[atlas.frame("data").draws[0].page]];
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return [...bytes];
    },
    [width, height],
  );
  assert.deepEqual(read, pixels);
});

test("the PixiJS object plays clips, and says once that one has ended", async (t) => {
  const due = moments(packed.clips);
  const page = await open(t, packed, "pixi");
  const { shown, ended } = await page.evaluate((due) => {
    const sprite = new window.module.AtlasSprite(window.atlas);
    const ended = [];
    const shown = due.map(({ clip, time }, at) => {
      const before = due[at - 1]?.clip === clip ? due[at - 1].time : 0;
      if (!before) sprite.play(clip);
      sprite.onComplete = () => ended.push(clip);
      sprite.update({ deltaMS: time - before });
      return { clip, time, frame: sprite.frame.name };
    });
    return { shown, ended };
  }, due);
  assert.deepEqual(shown, due);
  assert.deepEqual(ended, ["die"]);
});
