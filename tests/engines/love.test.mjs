import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { findProgram, root, run, temporaryFolder } from "../browser/harness.mjs";
import { assertStrip, build, moments, SLOT } from "./fixture.mjs";
import { assertCompressed, assertReduced, FAMILIES, needs, reduced } from "./textures.mjs";

const out = temporaryFolder();
const formats = ["love"];

const luaString = (text) => `"${[...Buffer.from(text)].map((byte) => `\\${byte}`).join("")}"`;

function lua(value) {
  if (typeof value !== "object") return typeof value === "string" ? luaString(value) : String(value);
  const entries = Array.isArray(value)
    ? value.map(lua)
    : Object.entries(value).map(([key, entry]) => `${key} = ${lua(entry)}`);
  return `{ ${entries.join(", ")} }`;
}

/** Runs love_game.lua as a game that has the atlas in a folder below it. Returns a reader of the files that it left. */
function play(built, scene) {
  const game = temporaryFolder();
  fs.cpSync(built.folder, path.join(game, "art"), { recursive: true });
  fs.copyFileSync(path.join(root, "tests/engines/love_game.lua"), path.join(game, "main.lua"));
  fs.writeFileSync(
    path.join(game, "conf.lua"),
    "function love.conf(t) t.modules.audio, t.modules.sound = false, false end",
  );
  fs.writeFileSync(path.join(game, "scene.lua"), `return ${lua({ ...built.scene, moments: [], ...scene })}`);
  const env = { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", XDG_DATA_HOME: game, XDG_CACHE_HOME: game };
  run(findProgram("xvfb-run"), ["--auto-servernum", findProgram("love"), "."], { cwd: game, env });
  return (name) => fs.readFileSync(path.join(game, name));
}

test("draws all eight turns from two pages, and plays the clips, under any name", () => {
  const built = build(out, { formats, dice: { cell: 11 }, scatter: true });
  const due = moments(built.clips);
  const read = play(built, { moments: due });
  assertStrip(read("strip.rgba"), built.frames);
  assert.deepEqual(
    String(read("shown.txt")).split("\0"),
    due.map(({ frame }) => frame),
  );
});

test("draws PNG copies of WebP pages, and JPEG and data pages", () => {
  const built = build(out, {
    formats,
    dice: { draws: 5 },
    pack: { rotate: true, max_size: 96 },
    format: "webp",
    special: true,
  });
  assertStrip(play(built)("strip.rgba"), built.frames);
});

test("a solid frame in six pieces scales without a seam", () => {
  const scene = { scale: 1.7, places: [{ name: "tile", x: 3.3, y: 9.6 }], width: SLOT, height: SLOT };
  const [diced, whole] = [{ dice: { cell: 11 }, scatter: true }, {}].map((layout) =>
    play(build(out, { formats, names: [], ...layout }), scene)("strip.rgba"),
  );
  assert.ok(new Set(whole).size > 50);
  assert.ok(diced.every((byte, at) => Math.abs(byte - whole[at]) <= 8));
});

test("draws the best GPU format that the device has and the game ships, or else the ordinary page", () => {
  const built = build(out, { formats, dice: { draws: 5 }, pack: { rotate: true }, gpu: FAMILIES, special: true });
  const best = FAMILIES.includes("bc7") ? "BC7" : "ASTC4x4";
  for (const [lacks, format] of [
    [[], best],
    [["BC7"], "ASTC4x4"],
  ]) {
    const read = play(built, { lacks });
    assert.equal(String(read("format.txt")), format);
    assertCompressed(read("strip.rgba"), built.frames);
  }
  assertStrip(play(built, { lacks: ["BC7", "ASTC4x4"] })("strip.rgba"), built.frames);
  for (const name of fs.readdirSync(built.folder))
    if (name.includes(".straight.")) fs.rmSync(path.join(built.folder, name));
  assertStrip(play(built)("strip.rgba"), built.frames);
});

test("draws ASTC of larger blocks", () => {
  const built = build(out, { formats, names: [], gpu: "astc", block: "6x6" });
  const read = play(built);
  assert.equal(String(read("format.txt")), "ASTC6x6");
  assertCompressed(read("strip.rgba"), built.frames, 6);
});

for (const gpu of [false, "astc", "bc7"]) {
  test(`at a quarter of their size, frames come from the mip levels of ${gpu || "PNG"}`, needs(gpu), () => {
    const built = build(out, { formats, names: [], dice: { cell: 19 }, pack: { mipmaps: 2, rotate: true }, gpu });
    // LÖVE reduces a PNG's straight colours without regard to their alpha.
    assertReduced(play(built, reduced(built))("strip.rgba"), built.frames, gpu ? 9 : 6);
  });
}
