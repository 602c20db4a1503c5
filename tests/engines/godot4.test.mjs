import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { atlasrun, root, temporaryFolder } from "../browser/harness.mjs";
import { linesToPaste, snippet } from "../browser/manual.mjs";
import { assertStrip, build, moments, PIPELINE, turnsOf } from "./fixture.mjs";
import { imported, needsGodot4 } from "./godot4.mjs";
import { assertGame, assertGhosts, assertWatertight, buildGame, GAME, TURNED } from "./native.mjs";

const TICK = 10;

// Godot's import gives a pixel of an alpha below 20 the colour of a neighbour, so those are held to their alpha.
const FAINT = { faint: 20 };

describe("Godot 4", needsGodot4, () => {
  const [game, formats] = [temporaryFolder(), ["godot4"]];
  let start, scattered, whole;

  before(() => {
    scattered = build(game, { formats, name: PIPELINE.replaceAll('"', ""), dice: { cell: 11 }, scatter: true });
    whole = build(game, { formats, name: "whole", pack: { max_size: 96 }, format: "webp", special: true });
    build(game, { formats, name: "empty", empty: true });
    buildGame(game, "godot4");
    buildGame(path.join(game, "old"), "godot", "whole");
    fs.copyFileSync(path.join(root, "tests/engines/godot4_game.gd"), path.join(game, "game.gd"));
    fs.writeFileSync(path.join(game, "manual.gd"), snippet("extends AnimatedSprite2D", "godot.md"));
    const pasted = [...linesToPaste("Godot 4").slice(1), "animation_looped.connect(print.bind(\"looped\"))"];
    fs.writeFileSync(path.join(game, "pasted.gd"), `extends AnimatedSprite2D\nfunc _ready():\n\t${pasted.join("\n\t")}\n`);
    start = imported(game);
  });

  function play(scene) {
    fs.writeFileSync(path.join(game, "scene.json"), JSON.stringify(scene));
    const printed = start("--fixed-fps", String(1000 / TICK), "--quit-after", "300", "--script", "game.gd");
    return { printed, ...JSON.parse(fs.readFileSync(path.join(game, "found.json"), "utf8")) };
  }

  const fileOf = ({ folder, name }) => `res://${path.basename(folder)}/${name}.tres`;
  const stripOf = (built, more) => ({
    ...built.scene,
    places: built.scene.places.map((place) => ({ ...place, file: fileOf(built), ...more })),
  });

  test("draws all eight turns from two pages, and whole frames, on their pivots and flipped about them", () => {
    assert.equal(turnsOf(scattered).length, 8);
    const flips = [[], ["flip_h"], ["flip_v"], ["flip_h", "flip_v"]];
    const cases = [scattered, whole].flatMap((built) => flips.map((flips) => ({ built, flips })));
    const { strips } = play({ strips: cases.map(({ built, flips }) => stripOf(built, { flips })) });
    cases.forEach(({ built }, index) => assertStrip(strips[index], built.frames, FAINT));
  });

  test("draws a region of a diced frame", () => {
    const { strips } = play({ strips: [stripOf(scattered, { region: [-7, -9] })] });
    const cropped = scattered.frames.map((frame) => {
      const [left, top] = [frame.pivot[0] - 7, frame.pivot[1] - 9];
      const inside = (x, y) => x + 0.5 >= left && x + 0.5 < left + 14 && y + 0.5 >= top && y + 0.5 < top + 18;
      const pixels = frame.pixels.map((byte, at) => byte * inside((at >> 2) % frame.width, Math.floor(at / 4 / frame.width)));
      return { ...frame, pixels, skip: frame.pivot.some((value) => value % 1) };
    });
    assert.ok(cropped.filter(({ skip, pixels }) => !skip && pixels.some(Boolean)).length > 3);
    assertStrip(strips[0], cropped, FAINT);
  });

  test("plays each clip with its durations, under any name", () => {
    const clips = scattered.clips.map(({ name }) => name);
    const { shown } = play({ file: fileOf(scattered), clips });
    for (const { clip, time, frame } of moments(scattered.clips)) {
      assert.equal(shown[clips.indexOf(clip)][Math.round(time / TICK) - 1], frame, `${clip} at ${time}`);
    }
  });

  test("draws two atlases at two resolutions, and a translucent frame, scaled and turned, with no rim or seam", () => {
    const places = GAME.places.map((place) => ({ ...place, file: `res://out/${place.atlas}.tres` }));
    const { strips } = play({ strips: [GAME.ground, [0, 0, 0]].map((ground) => ({ ...GAME, ground, places })) });
    assertGame(strips[0]);
    assertGhosts(strips[1]);
  });

  test("a turned frame has no speck along its cuts", () => {
    const places = TURNED.places.map((place) => ({ ...place, file: "res://out/hero.tres" }));
    assertWatertight(play({ strips: [{ ...TURNED, places }] }).strips[0]);
  });

  test("has the game data as metadata, also from the export for Godot 3", () => {
    const [full, half, old] = play({ data: ["out/hero.tres", "out/hero@0.5x.tres", "old/out/hero.godot.tres"].map((file) => `res://${file}`) }).data;
    assert.deepEqual(full, {
      box: "[P: (-8.0, -30.0), S: (30.0, 30.0)]",
      point: "(18.0, -26.0)",
      meta: { damage: 3, "not a name": [0.5, null, '*/\ufffd"', false], none: {} },
      events: { walk: { 0: ["lift"], 2: ["step", "dust"] }, once: { 1: ["hit"], 2: ["done"] } },
      slice: [4, 6, 8, 10],
      content: [2, 4, 6, 8],
      size: "(24.0, 24.0)",
    });
    assert.deepEqual(half, { ...full, slice: [2, 3, 4, 5], content: [1, 2, 3, 4], size: "(12.0, 12.0)" });
    assert.deepEqual(old, { ...full, events: { walk: { 0: ["lift"], 3: ["step", "dust"] }, once: { 1: ["hit", "done"] } } });
  });

  test("runs the manual's script, and plays an atlas of empty frames", () => {
    const { printed } = play({ script: "res://manual.gd" });
    assert.deepEqual(printed.match(/^(lift|step|dust)$/gm), ["lift", "step", "dust", "lift", "step", "dust"]);
    assert.match(play({ script: "res://pasted.gd" }).printed, /^looped$/m);
    const empty = fs.readdirSync(game).find((folder) => fs.existsSync(path.join(game, folder, "empty.tres")));
    assert.equal(play({ file: `res://${empty}/empty.tres`, clips: ["walk"] }).shown[0][0], "walk/1");
  });

  test("runs the example, whose bat moves", () => {
    const example = temporaryFolder();
    for (const name of ["project.godot", "main.tscn"]) {
      fs.copyFileSync(path.join(root, "examples/godot4", name), path.join(example, name));
    }
    atlasrun("examples/godot4/atlas.lua", "--out", path.join(example, "out"));
    imported(example)("--write-movie", "shot.png", "--fixed-fps", "12", "--quit-after", "4");
    const shots = fs.readdirSync(example).filter((name) => /^shot\d+\.png$/.test(name));
    assert.ok(new Set(shots.map((name) => fs.readFileSync(path.join(example, name), "base64"))).size >= 3);
  });
});
