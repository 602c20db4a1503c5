// Builds the tests' atlas, and holds what an engine drew to its source frames.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { atlasrun } from "../browser/harness.mjs";

/** Names that must stay unchanged text. The last few are ones that some formats cannot hold. */
export const NAMES = [
  "歩く 1",
  "%s %d 100%",
  `"double" 'single'`,
  "back\\slash\\n",
  "<b>&amp;</b>",
  "</script><!--<script>",
  "</style>]]>{{map}}",
  "-dash",
  "constructor",
  "12",
  "__proto__",
  "two\nlines\r\tand a tab",
  " a: b ",
];

/** A pipeline's name is in its files' names, and so in URLs. */
export const PIPELINE = `-絵 %s %41 "q" 'a' <b>&#?{{map}}@2x`;
export const WILD_PIPELINE = `${PIPELINE} \\ a:b\n`;

/** Frame N is drawn with its cell's corner at (N * SLOT + MARGIN, MARGIN), on GROUND. */
export const SLOT = 64;
export const MARGIN = 8;
export const GROUND = [40, 90, 160];

let built = 0;

/**
 * Runs fixture.lua into a new folder below `out`. Its settings are `name`, `names` (of extra frames and clips),
 * `formats`, `format`, `gpu`, `block`, `border`, the options of `dice`, `pack` and `bleed` (false for none), `scatter` (all turns,
 * on two pages), `special` (a JPEG page and a data page) and `empty` (nothing but one clear frame).
 */
export function build(out, settings) {
  const [name, id] = [settings.name ?? PIPELINE, String(++built)];
  const folder = path.join(out, id);
  const all = { names: NAMES, format: "png", ...settings, name };
  const printed = atlasrun("--out", folder, "tests/engines/fixture.lua", "--", JSON.stringify(all));
  const read = (file) => fs.readFileSync(path.join(folder, file), "utf8");
  const { frames, clips } = JSON.parse(read("expected.json"));
  const places = frames.map((frame, index) => {
    const [left, top] = [index * SLOT + MARGIN, MARGIN];
    return { name: frame.name, left, top, x: left + frame.pivot[0], y: top + frame.pivot[1] };
  });
  return {
    name,
    folder,
    printed,
    read,
    frames,
    clips: clips.map((clip) => ({ ...clip, frames: clip.frames.map((number) => frames[number - 1].name) })),
    map: JSON.parse(read(`${name}.json`)),
    /** What a page or an engine needs to draw the strip of frames. */
    scene: {
      name,
      base: `/out/${id}/`,
      url: `/out/${id}/${encodeURIComponent(name)}`,
      places,
      width: frames.length * SLOT,
      height: SLOT,
      ground: GROUND,
    },
  };
}

/** The turns that an atlas uses, sorted. */
export const turnsOf = ({ map }) =>
  [...new Set(map.frames.flatMap((frame) => frame.draws.map((draw) => draw[3] ?? 0)))].sort();

/**
 * Asserts that a strip of RGBA shows the frames on the ground. Solid and clear pixels must be exact. A translucent
 * one may be `rounding` off, as engines round when they premultiply and again when they blend. One with an alpha below `faint`
 * may have any colour.
 */
export function assertStrip(strip, frames, { faint = 0, rounding = 2 } = {}) {
  const bytes = Buffer.from(strip, "base64");
  assert.equal(bytes.length, 4 * frames.length * SLOT * SLOT);
  frames.forEach(({ name, width, height, pixels, lossy, skip }, index) => {
    if (skip) return;
    for (let y = -MARGIN; y < SLOT - MARGIN; y++) {
      for (let x = -MARGIN; x < SLOT - MARGIN; x++) {
        const [inside, from] = [x >= 0 && y >= 0 && x < width && y < height, 4 * (y * width + x)];
        const [alpha, at] = [
          inside ? pixels[from + 3] / 255 : 0,
          4 * (((y + MARGIN) * frames.length + index) * SLOT + x + MARGIN),
        ];
        const wanted = GROUND.map((ground, channel) =>
          alpha ? pixels[from + channel] * alpha + ground * (1 - alpha) : ground,
        );
        const allowed = lossy && inside ? 10 : alpha % 1 ? rounding + (alpha * 255 < faint ? alpha * 255 : 0) : 0;
        if (wanted.some((value, channel) => Math.abs(value - bytes[at + channel]) > allowed)) {
          assert.fail(
            `${JSON.stringify(name)} at ${x}, ${y} is ${[...bytes.subarray(at, at + 3)]}, not ${wanted.map(Math.round)}`,
          );
        }
      }
    }
  });
}

/** For each step of each clip, over two passes: a time in its middle, and the frame that is due then. */
export function moments(clips) {
  return clips.flatMap(({ name, frames, durations, loop }) => {
    let time = 0;
    return [...frames, ...frames].map((frame, at) => {
      const duration = durations[at % frames.length];
      time += duration;
      return { clip: name, time: time - duration / 2, frame: loop || at < frames.length ? frame : frames.at(-1) };
    });
  });
}
