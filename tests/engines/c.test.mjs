import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { atlasrun, findProgram, root, run, temporaryFolder } from "../browser/harness.mjs";
import { linesToPaste, snippet } from "../browser/manual.mjs";
import { assertStrip, build, moments, turnsOf } from "./fixture.mjs";
import { assertGame, assertGhosts, assertWatertight, buildGame, GAME, PLAYS, TURNED } from "./native.mjs";

const WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wcast-qual -Werror".split(" ");
const C = ["cc", "-std=c99", "-Wstrict-prototypes", "-Wunused-const-variable=2"];
const CPP = ["c++", "-std=c++11", "-x", "c++", "-Wold-style-cast"];
const SDL = run("pkg-config", ["--cflags", "--libs", "SDL2_image"]).trim().replaceAll("-I", "-isystem").split(/\s+/);

const game = temporaryFolder();
buildGame(game, "c");
const wild = build(game, { formats: ["c"], dice: { cell: 11 }, scatter: true });
fs.copyFileSync(path.join(wild.folder, `${wild.name}.h`), path.join(game, "wild.h"));
const [wildSymbol] = wild.read(`${wild.name}.h`).match(/atlas_\w+/);
const NAMES = ["hero", "foe", "hero@0.5x", "foe@0.5x"];
const INCLUDES = ["wild", ...NAMES.map((name) => `out/${name}`)].map((name) => `#include "${name}.h"\n`).join("");

const quoted = (text) => `"${[...Buffer.from(text)].map((byte) => `\\${byte.toString(8)}`).join("")}"`;
const compile = ([compiler, ...flags], ...words) =>
  run(compiler, [...flags, ...WARNINGS, "-I.", "-o", "game", ...words, "-lm"], { cwd: game });

/** What these statements print, which must be the same in C and C++. */
function printed(statements, includes = INCLUDES) {
  fs.writeFileSync(path.join(game, "main.c"), `${includes}${includes}#include <stdio.h>\nint main(void) {\n${statements}\n}\n`);
  const [first, second] = [C, CPP].map((language) => {
    compile(language, "-fsanitize=undefined", "-fno-sanitize-recover=all", "main.c");
    return run("./game", [], { cwd: game });
  });
  assert.equal(first, second);
  return first;
}

/** Builds c_game.c. Returns a function that runs it with one of SDL's renderers. */
function program({ width, height, places }, built = wild) {
  const includes = INCLUDES.replace("wild.h", "drawn.h");
  fs.writeFileSync(path.join(game, "drawn.h"), built.read(`${built.name}.h`));
  const rows = places.map(({ atlas, name, x, y, turn = 0, scale = 1 }) => {
    const numbers = [x, y, turn, scale].map((number) => `${number.toFixed(3)}f`);
    return `{${quoted(atlas ? "out" : built.folder)}, ${quoted(name)}, ${NAMES.indexOf(atlas) + 1}, ${numbers}},\n`;
  });
  fs.writeFileSync(
    path.join(game, "scene.h"),
    `${snippet("SDL_RenderGeometryRaw", "c.md")}${includes}enum { WIDTH = ${width}, HEIGHT = ${height} };
    static const AtlasrunAtlas *(*atlases[])(void) = {${wildSymbol}, atlas_hero, atlas_foe, atlas_hero_0_5x, atlas_foe_0_5x};
    static const Place places[] = {${rows.join("")} {NULL, NULL, 0, 0, 0, 0, 0}};\n`,
  );
  for (const language of [CPP, C]) compile(language, path.join(root, "tests/engines/c_game.c"), ...SDL);
  return (renderer, ground, ...more) => {
    const words = ["./game", "strip.rgba", String(ground), ...more];
    const display = ["--auto-servernum", "--server-args=-screen 0 2048x256x24"];
    const [name, ...rest] = renderer === "software" ? ["env", "SDL_VIDEODRIVER=dummy", ...words] : [findProgram("xvfb-run"), ...display, ...words];
    const said = run(name, rest, { cwd: game, env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", XDG_CACHE_HOME: game } });
    assert.ok(said.startsWith(renderer), said);
    return { said, strip: fs.readFileSync(path.join(game, "strip.rgba")) };
  };
}

test("SDL2 draws all eight turns from two pages, under any name", () => {
  assert.equal(turnsOf(wild).length, 8);
  const start = program(wild.scene);
  assertStrip(start("opengl", wild.scene.ground).strip, wild.frames);
  // The software renderer stretches a transposed piece by a pixel, which only a smooth frame can bear.
  const smooth = wild.frames.map((frame) => ({ ...frame, skip: frame.name !== "tile", lossy: true }));
  assertStrip(start("software", wild.scene.ground).strip, smooth);
});

test("its software renderer draws upright pieces exactly", () => {
  const upright = build(game, { formats: ["c"], dice: { cell: 11 } });
  assertStrip(program(upright.scene, upright)("software", wild.scene.ground).strip, upright.frames, { rounding: 4 });
});

for (const renderer of ["software", "opengl"]) {
  test(`${renderer}: two atlases at two resolutions, a turned translucent frame, and the manual's clip`, () => {
    const start = program(GAME);
    assertGame(start(renderer, GAME.ground).strip);
    assertGhosts(start(renderer, [0, 0, 0]).strip);
    const { said, strip } = start(renderer, GAME.ground, "play");
    assert.deepEqual(said.match(/lift|step|dust/g), ["lift", "step", "dust", "lift", "step", "dust"]);
    assert.deepEqual([...strip.subarray(4 * (35 * GAME.width + 55)).subarray(0, 3)], [220, 180, 0]);
  });
}

test("a turned frame has no speck along its cuts", () => {
  assertWatertight(program(TURNED)("opengl", TURNED.ground).strip);
});

test("plays the clips, under any name", () => {
  const due = moments(wild.clips);
  const statements = due.map(
    ({ clip, time }) => `printf("%s|", atlasrun_frame_at(atlasrun_clip(${wildSymbol}(), ${quoted(clip)}), ${time / 1000})->name);`,
  );
  assert.equal(printed(statements.join("\n")), due.map(({ frame }) => `${frame}|`).join(""));
});

test("runs the lines to paste", () => {
  const [include, ...lines] = linesToPaste("C and");
  const around = `double seconds = 0.12; float x = 50, y = 50; int i = 0; ${lines.join(" ")}`;
  assert.equal(printed(`${around} printf("%s %d", frame->name, quad.page);`, `${include}\n`), "walk/2 0");
});

test("gives each event once", () => {
  const span = (clip, from, to) => `
    for (int index = 0; (name = atlasrun_event(atlasrun_clip(atlas_hero(), "${clip}"), ${from / 1000}, ${to / 1000}, index)); index++)
      printf("%s ", name);`;
  const plays = PLAYS.map(({ clip, times }) => times.slice(1).map((to, at) => span(clip, times[at], to)).join(""));
  assert.equal(
    printed(`const char *name; ${plays.join('\n    puts("");')}`),
    PLAYS.map(({ events }) => `${events.join(" ")} `).join("\n"),
  );
});

test("gives the game data at the full size", () => {
  for (const symbol of ["atlas_hero", "atlas_hero_0_5x"]) {
    const [numbers, meta] = printed(`
      const AtlasrunFrame *frame = atlasrun_frame(${symbol}(), "walk/1"), *panel = atlasrun_frame(${symbol}(), "panel");
      const AtlasrunBox *box = atlasrun_box(frame, "hurt"), *hand = atlasrun_point(frame, "hand");
      float all[] = {frame->width, box->x, box->y, box->width, hand->x, hand->y, panel->slice[0], panel->slice[3]};
      for (int at = 0; at < 8; at++) printf("%g ", ATLASRUN_AS(double, all[at]));
      printf("\\n%s", frame->meta);
      return frame->slice || panel->meta || atlasrun_box(frame, "hand") || !atlasrun_box(frame, ${quoted('end "??/')});
    `).split("\n");
    assert.equal(numbers, "40 -8 -30 30 18 -26 4 10 ");
    assert.deepEqual(JSON.parse(meta), { damage: 3, "not a name": [0.5, null, '*/\0"', false], none: {} });
  }
});

test("holds an atlas of empty frames, and a text that is too long for a string of C99", () => {
  const include = ({ folder, name }) => `#include "${folder}/${name}.h"\n`;
  const empty = build(game, { formats: ["c"], name: "9 empty", empty: true });
  assert.equal(printed('printf("%d", atlas_9_empty()->frames[0].draw_count);', include(empty)), "0");
  const script = `
    local atlas = require "atlasrun"
    local art = atlas.stage { name = "art", phase = "source", run = function(job)
      job:add_frame({ name = "a", image = atlas.image(2, 2) }).meta = ("é"):rep(3000)
    end }
    atlas.pipeline "long" { art {}, atlas.pack {}, atlas.encode {}, atlas.export "c" }`;
  fs.writeFileSync(path.join(game, "long.lua"), script);
  atlasrun(path.join(game, "long.lua"), "--out", game);
  assert.equal(printed("puts(atlas_long()->frames[0].meta);", '#include "long.h"\n'), `"${"é".repeat(3000)}"\n`);
});

test("the example builds, loads its pages and plays until it is closed", async () => {
  const example = temporaryFolder();
  atlasrun("examples/sdl2/atlas.lua", "--out", path.join(example, "out"));
  fs.copyFileSync(path.join(root, "examples/sdl2/main.c"), path.join(example, "main.c"));
  run("cc", ["-Wall", "-Wextra", "-Werror", "main.c", "-o", "out/bat", ...SDL, "-lm"], { cwd: example });
  const bat = spawn("out/bat", { cwd: example, env: { ...process.env, SDL_VIDEODRIVER: "dummy" } });
  const [ended, [said]] = [once(bat, "exit"), await once(bat.stderr, "data")];
  setTimeout(() => bat.kill(), 300);
  assert.match(String(said), /Playing flap/);
  assert.deepEqual(await ended, [0, null]);
});
