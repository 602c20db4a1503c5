import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root, temporaryFolder } from "../browser/harness.mjs";
import { build } from "./fixture.mjs";
import { imported, needsGodot4 } from "./godot4.mjs";
import { assertCompressed, FAMILIES } from "./textures.mjs";

for (const mipmaps of [0, 1]) {
  test(`Godot 4 draws the resource of each format, with ${mipmaps} mip levels`, needsGodot4, () => {
    const settings = { formats: ["godot", "godot4"], name: "hero", names: [], pack: { mipmaps }, gpu: FAMILIES };
    const [built, game] = [build(temporaryFolder(), settings), temporaryFolder()];
    fs.cpSync(built.folder, path.join(game, "art"), { recursive: true });
    fs.copyFileSync(path.join(root, "tests/engines/godot4_gpu.gd"), path.join(game, "game.gd"));
    const start = imported(game);
    for (const [file, family] of FAMILIES.flatMap((family) => ["hero", "hero.godot"].map((stem) => [`${stem}.${family}.tres`, family]))) {
      fs.writeFileSync(path.join(game, "scene.json"), JSON.stringify({ ...built.scene, file }));
      start("--quit-after", "60", "--script", "game.gd");
      const { strip, page } = JSON.parse(fs.readFileSync(path.join(game, "found.json"), "utf8"));
      assert.ok(page.includes(`.straight.${family}.`), page);
      assertCompressed(strip, built.frames);
    }
  });
}
