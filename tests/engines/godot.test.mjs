import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { findProgram, root, run, temporaryFolder } from "../browser/harness.mjs";
import { assertStrip, build, moments, PIPELINE } from "./fixture.mjs";

const out = temporaryFolder();
const formats = ["godot"];
const paged = build(out, { formats, name: `${PIPELINE} a:b\n`, pack: { max_size: 96 }, format: "webp", special: true });

/** Runs godot_game.gd in a project that has the atlas in a folder below it, and returns what it found. */
function play(built, draws) {
  const game = temporaryFolder();
  fs.cpSync(built.folder, path.join(game, "art"), { recursive: true });
  fs.copyFileSync(path.join(root, "tests/engines/godot_game.gd"), path.join(game, "game.gd"));
  fs.writeFileSync(path.join(game, "project.godot"), "config_version=4\n");
  const images = fs.readdirSync(built.folder).filter((name) => /\.(png|webp|jpg)$/.test(name));
  fs.writeFileSync(path.join(game, "scene.json"), JSON.stringify({ ...built.scene, images, draws }));
  const env = {
    ...process.env,
    LIBGL_ALWAYS_SOFTWARE: "1",
    XDG_DATA_HOME: game,
    XDG_CONFIG_HOME: game,
    XDG_CACHE_HOME: game,
  };
  const [program, ...words] = draws
    ? [findProgram("xvfb-run"), "--auto-servernum", findProgram("godot3-runner"), "--audio-driver", "Dummy"]
    : [findProgram("godot3-server")];
  const printed = run(program, [...words, "--path", game, "--script", "game.gd"], { cwd: game, env, timeout: 90_000 });
  assert.doesNotMatch(printed, /SCRIPT ERROR|Parse Error|Failed loading/);
  return JSON.parse(fs.readFileSync(path.join(game, "found.json"), "utf8"));
}

test("loads the frames with their cells and pivots, and the clips with their timing, under any name", () => {
  const { frames, animations } = play(paged, false);
  assert.deepEqual(
    frames,
    paged.frames.map(({ name, width, height, pivot }) => ({ name, size: [width, height], pivot })),
  );
  const animation = (clip) => animations.find(({ name }) => name === clip);
  for (const { clip, time, frame } of moments(paged.clips)) {
    const { frames, speed, loop } = animation(clip);
    const tick = Math.floor((time * speed) / 1000);
    assert.equal(frames[loop ? tick % frames.length : Math.min(tick, frames.length - 1)], frame);
  }
  assert.deepEqual(animation("tile").frames, ["tile"]);
});

test("draws trimmed and empty frames from WebP and JPEG pages", () =>
  assertStrip(play(paged, true).strip, paged.frames));

test("loads an atlas of empty frames", () => {
  assert.deepEqual(play(build(out, { formats, empty: true }), false).frames[0].size, [9, 7]);
});
