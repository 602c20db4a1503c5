import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { findProgram, programOnPath, root, run, temporaryFolder } from "../browser/harness.mjs";
import { build } from "./fixture.mjs";
import { assertCompressed, FAMILIES } from "./textures.mjs";

const godot = programOnPath("godot4", "godot");
const skip = !(godot && run(godot, ["--version"]).startsWith("4.")) && "Godot 4 is not on PATH, as godot or godot4";

for (const mipmaps of [0, 1]) {
  test(`Godot 4 draws the resource of each format, with ${mipmaps} mip levels`, { skip }, () => {
    const settings = { formats: ["godot"], name: "hero", names: [], pack: { mipmaps }, gpu: FAMILIES };
    const [built, game] = [build(temporaryFolder(), settings), temporaryFolder()];
    fs.cpSync(built.folder, path.join(game, "art"), { recursive: true });
    fs.copyFileSync(path.join(root, "tests/engines/godot4_gpu.gd"), path.join(game, "game.gd"));
    fs.writeFileSync(path.join(game, "project.godot"), "config_version=5\n");
    const homes = { XDG_DATA_HOME: game, XDG_CONFIG_HOME: game, XDG_CACHE_HOME: game };
    const options = { cwd: game, env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", ...homes } };
    run(godot, ["--headless", "--import"], options);
    for (const family of FAMILIES) {
      const file = `hero.godot.${family}.tres`;
      fs.writeFileSync(path.join(game, "scene.json"), JSON.stringify({ ...built.scene, file }));
      const words = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--quit-after", "60", "--script", "game.gd"];
      const printed = run(findProgram("xvfb-run"), ["--auto-servernum", godot, ...words], options);
      assert.doesNotMatch(printed, /SCRIPT ERROR|Failed loading/);
      const { strip, page } = JSON.parse(fs.readFileSync(path.join(game, "found.json"), "utf8"));
      assert.ok(page.includes(`.straight.${family}.`), page);
      assertCompressed(strip, built.frames);
    }
  });
}
