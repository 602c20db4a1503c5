// Holds what an engine drew from GPU formats and mip levels to the source frames.
import assert from "node:assert/strict";
import { programOnPath } from "../browser/harness.mjs";
import { GROUND, MARGIN, SLOT } from "./fixture.mjs";

/** The GPU formats that can be encoded here. Debian 12 has no basisu. */
export const FAMILIES = programOnPath("basisu") ? ["astc", "bc7", "basis"] : ["astc"];

/** The options of a test that needs this format, or none. */
export const needs = (family) => ({ skip: family && !FAMILIES.includes(family) && "basisu is not on PATH" });

/** The mean of a square of a frame on the ground, with its mean alpha last. */
function meanOf({ width, height, pixels }, left, top, side) {
  const mean = [0, 0, 0, 0];
  for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++) {
      const at = 4 * (y * width + x);
      for (let c = 0; c < 4; c++) mean[c] += ((c < 3 ? pixels[at + c] : 1) * pixels[at + 3]) / 255 / side ** 2;
    }
  }
  return [...GROUND.map((ground, c) => mean[c] + ground * (1 - mean[3])), mean[3]];
}

/** The mean error of the visible pixels, of a strip whose frames are 1/side of their size. */
function meanError(strip, frames, side, block) {
  const bytes = Buffer.from(strip, "base64");
  const [sums, reach] = [{ soft: [0, 0], all: [0, 0] }, block * side];
  frames.forEach((frame, index) => {
    for (let y = 0; y < Math.floor(frame.height / side); y++) {
      for (let x = 0; x < Math.floor(frame.width / side); x++) {
        const wanted = meanOf(frame, x * side, y * side, side);
        const at = 4 * (((y + MARGIN) * frames.length + index) * SLOT + x + MARGIN);
        const off = [0, 1, 2].reduce((sum, c) => sum + Math.abs(wanted[c] - bytes[at + c]) / 3, 0);
        for (const sum of wanted[3] > 0.99 ? [sums.all] : wanted[3] ? [sums.all, sums.soft] : []) {
          sum[0] += off;
          sum[1]++;
        }
        const nearInk = () => meanOf(frame, x * side - reach, y * side - reach, 2 * reach + side)[3];
        assert.ok(!off || wanted[3] || nearInk(), `${frame.name} has a faint box at ${x}, ${y}`);
      }
    }
  });
  return Math.max(...Object.values(sums).map(([sum, count]) => sum / count));
}

/**
 * Asserts that a strip is near the frames, but not exact as the ordinary page would be. Translucent pixels are also
 * judged by themselves: taking premultiplied alpha for straight, or the reverse, puts them over 20 off.
 */
export function assertCompressed(strip, frames, block = 4) {
  const error = meanError(strip, frames, 1, block);
  assert.ok(error > 0.7 && error < (block > 4 ? 12 : 6), `the mean error is ${error}`);
}

/** The scene that draws each frame at a quarter of its size, with its cell's corner where it always is. */
export function reduced({ scene, frames }) {
  const scale = 0.25;
  const places = scene.places.map(({ name, left, top }, at) => {
    return { name, scale, x: left + scale * frames[at].pivot[0], y: top + scale * frames[at].pivot[1] };
  });
  return { ...scene, places, scale };
}

/** Asserts that each pixel of that scene is, within a mean error, the mean of its square of the whole frame. */
export function assertReduced(strip, frames, allowed) {
  const error = meanError(strip, frames, 4, 4);
  assert.ok(error < allowed, `the mean error is ${error}`);
}
