// What the tests of LÖVE, Godot 4 and C expect of native.lua's atlases.
import assert from "node:assert/strict";
import path from "node:path";
import { atlasrun } from "../browser/harness.mjs";

/** Builds native.lua's atlases into `folder`/out. */
export const buildGame = (folder, ...words) =>
  atlasrun("--out", path.join(folder, "out"), "tests/engines/native.lua", "--", ...words);

/** Frames on a white ground, one in each square of 100 pixels, with the pivot in its middle. */
export const GAME = {
  width: 600,
  height: 100,
  ground: [255, 255, 255],
  places: [
    { atlas: "hero", name: "walk/2" },
    { atlas: "foe", name: "walk/2" },
    { atlas: "hero@0.5x", name: "walk/2" },
    { atlas: "foe@0.5x", name: "walk/2" },
    { atlas: "hero", name: "ghost", scale: 2.3, turn: 0.4 },
    { atlas: "foe", name: "ghost", scale: 2.3, turn: 0.4 },
  ].map((place, index) => ({ scale: 1, turn: 0, x: 100 * index + 50, y: 50, ...place })),
};

/** Asserts that each atlas shows its own frame at the full size, and that the white ghosts leave no trace. */
export function assertGame(strip) {
  const bytes = Buffer.from(strip, "base64");
  const pixel = (x, y) => [...bytes.subarray(4 * (y * GAME.width + x), 4 * (y * GAME.width + x) + 3)];
  GAME.places.slice(0, 4).forEach(({ atlas, x, y }) => {
    const color = [atlas.startsWith("hero") ? 220 : 20, 120, 0];
    const inside = [pixel(x - 4, y - 26), pixel(x + 17, y - 5)];
    const near = (found) => found.every((value, channel) => Math.abs(value - color[channel]) <= 3);
    assert.ok(inside.every(near), `${atlas}: ${inside}`);
    assert.deepEqual([pixel(x - 12, y - 34), pixel(x + 25, y + 3)], [GAME.ground, GAME.ground], atlas);
  });
  let darkest = 255;
  for (let y = 0; y < GAME.height; y++) for (let x = 400; x < 600; x++) darkest = Math.min(darkest, ...pixel(x, y));
  assert.ok(darkest >= 252, `a dark rim of ${darkest}`);
}

/** Asserts that the ghosts, on black, are even inside: a seam between pieces would be darker or lighter. */
export function assertGhosts(strip) {
  const bytes = Buffer.from(strip, "base64");
  for (const { x, y, scale, turn } of GAME.places.slice(4)) {
    const [across, down] = [-4.5 * scale, 4.5 * scale];
    const left = Math.round(x + across * Math.cos(turn) - down * Math.sin(turn));
    const top = Math.round(y + across * Math.sin(turn) + down * Math.cos(turn));
    for (let row = top - 12; row <= top + 12; row++) {
      for (let column = left - 12; column <= left + 12; column++) {
        const value = bytes[4 * (row * GAME.width + column)];
        assert.ok(Math.abs(value - 150) <= 3, `${value} at ${column}, ${row}`);
      }
    }
  }
}

/** A diced frame of an alpha of 100, at many angles on black. */
export const TURNED = {
  width: 1200,
  height: 200,
  ground: [0, 0, 0],
  places: Array.from({ length: 24 }, (_, at) => {
    const [x, y] = [100 * (at % 12) + 50.3, 100 * Math.floor(at / 12) + 50.1];
    return { atlas: "hero", name: "disc", x, y, scale: 1.03, turn: 0.1 + 0.23 * at };
  }),
};

/** Asserts that no pixel is covered twice. Pinholes come from the same rounding, but a slit could hide one. */
export function assertWatertight(strip) {
  const reds = Buffer.from(strip, "base64").filter((_, at) => at % 4 === 0);
  assert.ok(reds.filter((red) => Math.abs(red - 100) <= 1).length > 50_000);
  assert.equal(reds.filter((red) => red > 103).length, 0);
}

const PASS = ["lift", "step", "dust"];

/** A clip, the times in milliseconds that a game steps through, and the events that it must be given. */
export const PLAYS = [
  { clip: "walk", times: [0, 0, 1, 149, 150, 150, 399], events: PASS },
  { clip: "walk", times: [0, 1250], events: [...PASS, ...PASS, ...PASS, "lift"] },
  { clip: "walk", times: Array.from({ length: 45 }, (_, at) => 25 * at), events: [...PASS, ...PASS, ...PASS] },
  { clip: "walk", times: [520, 410, 390, 10], events: ["lift", "dust", "step", "lift"] },
  { clip: "once", times: [0, 5000, 9000], events: ["hit", "done"] },
];
