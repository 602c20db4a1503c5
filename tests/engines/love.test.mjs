import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { atlasrun, findProgram, root, run, temporaryFolder } from "../browser/harness.mjs";
import { linesToPaste, snippet } from "../browser/manual.mjs";
import { assertStrip, build, moments, SLOT } from "./fixture.mjs";
import { assertGame, assertGhosts, assertWatertight, buildGame, GAME, PLAYS, TURNED } from "./native.mjs";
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

const CONF = `
function love.conf(t) t.modules.audio, t.modules.sound = false, false end
function love.errorhandler(message) io.stderr:write(debug.traceback(tostring(message)), "\\n") os.exit(1) end`;

const source = (name) => fs.readFileSync(path.join(root, "tests/engines", name), "utf8");

/** Runs `main` as a game that has the atlas in a folder below it. Returns a reader of the files that it left. */
function play(built, scene, main = source("love_game.lua")) {
  const game = temporaryFolder();
  fs.cpSync(built.folder, path.join(game, "out"), { recursive: true });
  fs.writeFileSync(path.join(game, "main.lua"), main);
  fs.writeFileSync(path.join(game, "conf.lua"), CONF);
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

test("draws the same from its meshes, when it is turned by next to nothing", () => {
  const built = build(out, { formats, dice: { cell: 11 }, scatter: true });
  const places = built.scene.places.map((place) => ({ ...place, turn: 1e-5 }));
  assertStrip(play(built, { places })("strip.rgba"), built.frames);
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

const game = { folder: path.join(out, "out"), scene: { name: "hero", ...GAME } };
buildGame(out, "love");

test("draws two atlases at two resolutions, and a translucent frame, scaled and turned, with no rim or seam", () => {
  assertGame(play(game)("strip.rgba"));
  assertGhosts(play(game, { ground: [0, 0, 0] })("strip.rgba"));
});

test("a turned frame has no speck along its cuts", () => {
  assertWatertight(play(game, TURNED)("strip.rgba"));
});

test("gives the game data at the full size, and each event once", () => {
  const lines = String(play(game, { plays: PLAYS }, source("love_data.lua"))("events.txt")).trim();
  assert.deepEqual(
    lines.split("\n").map((line) => line.trim().split(" ")),
    PLAYS.map(({ events }) => events),
  );
});

test("runs the manual's game", () => {
  const ending = `
    for _ = 1, 5 do love.load = love.load and love.load() love.update(0.04) end
    local canvas = love.graphics.newCanvas(800, 600)
    canvas:renderTo(love.draw)
    assert(select(2, canvas:newImageData():getPixel(405, 285)) > 0.7, "not the third frame")
    os.exit(0)`;
  play(game, {}, snippet("love.load", "love.md") + ending);
  const [load, draw] = linesToPaste("LÖVE");
  const pasted = `local x, y = 400, 300 ${load} function love.draw() ${draw} end
    function love.update() end function love.timer.getTime() return 0.2 end`;
  play(game, {}, pasted + ending);
});

test("loads a map with more values than one function of LuaJIT holds", () => {
  const folder = temporaryFolder();
  atlasrun("--out", folder, "tests/engines/love_large.lua");
  const main = `
    local atlas = love.filesystem.load("out/large.love.lua")().load "out"
    local rows = atlas:frame(1).meta.rows
    assert(#atlas.frames == 300 and #atlas:frame("take/300").draws == 256 and #rows == 70000 and rows[69999][1] == 69999)
    os.exit(0)`;
  play({ folder }, {}, main);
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
