import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { build } from "../engines/fixture.mjs";
import { root, run, temporaryFolder } from "./harness.mjs";

const GAME = `
  import * as canvas from "./bat.canvas.js";
  import * as mesh from "./bat.mesh.js";
  import * as phaser from "./bat.mesh.phaser.js";
  import * as pixi from "./bat.mesh.pixi.js";

  declare const [context, gl]: [CanvasRenderingContext2D, WebGL2RenderingContext];
  const atlas: canvas.CanvasAtlas = await canvas.load("bat.json", { scratch: 2, onProgress: (loaded) => loaded.toFixed() });
  const frame: canvas.Frame = atlas.clip("flap").frameAt(atlas.memory.total);
  atlas.draw(context, frame, 0, 0);
  // @ts-expect-error
  atlas.draw(gl, frame, 0, 0);
  new mesh.WebGLPlayer(gl, await mesh.load("bat.json")).draw("flap/0001", 0, 0, { rotation: 1 });
  const sprite = new pixi.AtlasSprite(await pixi.load("bat.json"));
  sprite.position.set(1, 2);
  // @ts-expect-error
  sprite.play(1);
  sprite.onEvent = (name) => sprite.toGlobal(sprite.frame.points[name]);
  declare const scene: Phaser.Scene;
  phaser.loadAtlas(scene, "bat", "bat.json");
  scene.add.existing(new phaser.AtlasSprite(scene, 0, 0, "bat")).play("flap").setOrigin(0).getBox("hurt")?.contains(1, 2);
  // @ts-expect-error
  new phaser.AtlasSprite(scene, 0, 0, "bat").getPoint("hand").x;
`;

test("a TypeScript game compiles against the exported types, which catch its slips", () => {
  const { folder } = build(temporaryFolder(), { name: "bat", formats: ["canvas", "mesh"] });
  const options = {
    strict: true,
    noEmit: true,
    target: "es2022",
    moduleResolution: "bundler",
    module: "es2022",
    types: [],
  };
  // PixiJS's own declarations do not pass a check, so only those that do not import it get one.
  const projects = {
    game: { files: ["game.ts"], compilerOptions: { ...options, skipLibCheck: true } },
    declarations: { files: ["bat.canvas.d.ts", "bat.mesh.d.ts"], compilerOptions: options },
  };
  fs.symlinkSync(path.join(root, "tests/node_modules"), path.join(folder, "node_modules"));
  fs.writeFileSync(path.join(folder, "game.ts"), GAME);
  for (const [name, project] of Object.entries(projects)) {
    fs.writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(project));
    run(path.join(root, "tests/node_modules/.bin/tsc"), ["-p", path.join(folder, `${name}.json`)]);
  }
});
