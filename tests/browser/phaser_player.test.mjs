// The Phaser player for diced atlases acts as a sprite does.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertStrip, build, moments } from "../engines/fixture.mjs";
import { atlasrun, PHASERS, root, useSite } from "./harness.mjs";
import { boundsOf, buildHero, openPlayer, PHASER_PLAYERS } from "./players.mjs";

const site = useSite();
const hero = buildHero(site, "red", "walk", "#ff0000");
buildHero(site, "green", "walk", "#00ff00");
const noise = build(site.out, { formats: ["mesh"], dice: { draws: 6 }, pack: { rotate: true, max_size: 96 } });
const PASS = ["start", "step", "dust", "last"];

/** Runs in the page: for each change, the worst difference between a diced sprite and one with the whole frame. */
function compareWithSprite({ name, width, height, pivot, pixels }) {
  const { game, helpers, module, step } = window;
  const whole = helpers.canvasOf({ width, height });
  whole.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
  const frame = game.textures.addCanvas("whole", whole).get();
  const camera = game.cameras.main;
  const changes = {
    nothing: () => {},
    origin: (sprite) => sprite.setOrigin(1, 0.25),
    flip: (sprite) => sprite.setFlip(true, true).setY(30),
    "flip in the cell": (sprite) => {
      frame.customPivot = false;
      sprite.setOrigin(0.25, 1).setFlipX(true);
    },
    tint: (sprite) => sprite.setTint(0x40ff80),
    fill: (sprite) => (sprite.setTintMode ? sprite.setTint(0xff8000).setTintMode(1) : sprite.setTintFill(0xff8000)),
    gradient: (sprite) => sprite.setTint(0xff0000, 0xff0000, 0x0000ff, 0x0000ff),
    alpha: (sprite) => sprite.setAlpha(0.4),
    "camera alpha": () => camera.setAlpha(0.5),
    blend: (sprite) => sprite.setBlendMode("ADD"),
    crop: (sprite) => sprite.setCrop(5, 12, 20, 14),
    size: (sprite) => sprite.setDisplaySize(55, 33).setAngle(30),
    depth: (sprite) => game.add.rectangle(50, 60, 40, 60, 0xffffff) && sprite.setDepth(1),
    hidden: (sprite) => sprite.setVisible(false),
    container: (sprite) => game.add.container(20, -10, [sprite]).setRotation(0.2).setScale(0.8).setAlpha(0.7),
    camera: (sprite) => camera.setScroll(8, -6).setZoom(1.3).setPosition(5, 3) && sprite.setScrollFactor(0.5),
    "whole pixels": (sprite) => camera.setRoundPixels(true) && sprite.setPosition(60.7, 80.3),
    effect(sprite) {
      if (sprite.enableFilters) sprite.enableFilters().filters?.internal.addColorMatrix().colorMatrix.negative();
      else sprite.postFX.addColorMatrix().negative();
    },
    "render texture": (sprite) => {
      game.add.renderTexture(0, 0, 128, 128).setOrigin(0).draw(sprite).render?.();
      sprite.setVisible(false);
    },
  };
  // The canvas renderer has no tints or effects, and stretches a sprite at whole pixels by half a pixel.
  const skipped = game.game.renderer.gl ? [] : ["tint", "fill", "gradient", "effect", "whole pixels"];
  const makers = [() => new module.AtlasSprite(game, 60, 80, "atlas0", name), () => game.add.sprite(60, 80, "whole")];
  return Object.entries(changes).flatMap(([change, apply]) => {
    if (skipped.includes(change)) return [];
    const pictures = makers.map((make) => {
      for (const child of [...game.children.list]) child.destroy();
      camera.setScroll(0, 0).setZoom(1).setPosition(0, 0).setAlpha(1).setRoundPixels(false);
      Object.assign(frame, { customPivot: true, pivotX: pivot[0] / width, pivotY: pivot[1] / height });
      apply(game.add.existing(make()));
      step();
      return helpers.bytesOf(game.game.canvas);
    });
    const drawn = pictures[0].some((byte, at) => byte !== pictures[0][4 * 128 * 127 + 400 + (at % 4)]);
    return [{ change, drawn, off: helpers.worstDifference(...pictures) }];
  });
}

for (const player of PHASER_PLAYERS) {
  for (const mode of [player, `${player} canvas`]) {
    test(`${mode}: looks as an ordinary sprite with the whole frame does`, async (t) => {
      const page = await openPlayer(t, site, mode, { ...noise.scene, width: 128, height: 128 });
      const results = await page.evaluate(compareWithSprite, noise.frames[1]);
      // On noise, rounding is worth up to 32 where pixels are filtered.
      const allowed = (change) => (["size", "container", "camera"].includes(change) ? 32 : 4);
      const wrong = results.filter(
        ({ change, drawn, off }) => off > allowed(change) || drawn === (change === "hidden"),
      );
      assert.deepEqual(wrong, []);
    });
  }

  test(`${player}: plays clips by their durations, and says once that one has ended`, async (t) => {
    const due = moments(noise.clips);
    const page = await openPlayer(t, site, player, noise.scene);
    const { shown, ended } = await page.evaluate((due) => {
      const [sprite, ended] = [new window.module.AtlasSprite(window.game, 0, 0, "atlas0"), []];
      sprite.on("animationcomplete", ({ key }) => ended.push(key));
      const shown = due.map(({ clip, time }, at) => {
        const before = due[at - 1]?.clip === clip ? due[at - 1].time : 0;
        if (!before) sprite.play(clip);
        sprite.preUpdate(0, time - before);
        return { clip, time, frame: sprite.frame.name };
      });
      return { shown, ended };
    }, due);
    assert.deepEqual([shown, ended], [due, ["die"]]);
  });

  test(`${player}: two atlases play their own clip, with its events, boxes and the game's origin`, async (t) => {
    const page = await openPlayer(t, site, player, hero, ["/out/green.json"]);
    const found = await page.evaluate(() => {
      const { game, helpers, module, step } = window;
      const [red, green] = [0, 1].map((at) => game.add.existing(new module.AtlasSprite(game, 40, 60, `atlas${at}`)));
      const [heard, steps] = [[], []];
      red.on("clipevent", (name) => heard.push(name)).on("clipevent-step", (sprite) => steps.push(sprite.frame.name));
      red.setFlipX(true).play("walk");
      green.setOrigin(0).setPosition(70, 0).setScale(2).play("walk");
      for (const delta of [0, 16, 16, 900, 0, 200]) step(delta);
      const edges = [red, green]
        .map((sprite) => sprite.getBox("hurt"))
        .map((box) => [box.x, box.y, box.right, box.bottom]);
      const [{ x, y }, none] = [red.getPoint("hand"), red.getBox("toString")];
      return {
        heard,
        steps,
        edges,
        hand: [x, y],
        none,
        meta: red.atlasFrame.meta,
        strip: helpers.stripOf(game.game.canvas),
      };
    });
    const { strip, ...data } = found;
    const edges = [
      [22, 20, 42, 40],
      [86, 20, 126, 60],
    ];
    assert.deepEqual([boundsOf(strip, hero, 0), boundsOf(strip, hero, 1)], edges);
    const [heard, steps] = [[...PASS, ...PASS, ...PASS], Array(3).fill("walk/0003")];
    assert.deepEqual(data, { heard, steps, edges, hand: [20, 38], none: null, meta: { damage: 4 } });
  });

  for (const mode of [player, `${player} plain`]) {
    test(`${mode}: sprites of two atlases and ordinary ones share one draw call`, async (t) => {
      const page = await openPlayer(t, site, mode, { ...noise.scene, width: 200, height: 100 }, ["/out/green.json"]);
      const calls = await page.evaluate(() => {
        const { game, module, step } = window;
        const { gl } = game.game.renderer;
        let calls = 0;
        for (const name of ["drawArrays", "drawElements"]) {
          const draw = gl[name].bind(gl);
          gl[name] = (...values) => ++calls && draw(...values);
        }
        const count = () => ((calls = 0), step(16), calls);
        const background = count();
        game.add.image(0, 0, "__WHITE");
        const one = count() - background;
        for (let at = 0; at < 30; at++) {
          const sprite = game.add.existing(new module.AtlasSprite(game, 6 * at, 70, `atlas${at % 2}`));
          sprite
            .setTint(at * 9999)
            .setFlipX(at % 3 === 0)
            .setAngle(at % 5 ? 0 : 20)
            .play({ key: "walk", startFrame: 1 });
          game.add.image(6 * at, 70, "__WHITE");
        }
        return [one, count() - background];
      });
      assert.deepEqual(calls, [1, 1]);
    });
  }

  test(`${player}: a frame is whole when a batch fills up in the middle of it`, async (t) => {
    const page = await openPlayer(t, site, `${player} small`, noise.scene);
    assertStrip(await page.evaluate((places) => window.render(places), noise.scene.places), noise.frames);
    if (player === "phaser3") return;
    const asIn41 = await page.evaluate((places) => {
      window.sprites[0].defaultRenderNodes.BatchHandler.batchWithUV = undefined;
      return window.render(places);
    }, noise.scene.places);
    assertStrip(asIn41, noise.frames);
  });

  test(`${player}: a physics body and the pointer's area are the cell, in a group too`, async (t) => {
    const page = await openPlayer(t, site, `${player} physics`, hero);
    const found = await page.evaluate(() => {
      const { game, module, step } = window;
      const sprite = game.physics.add.group({ classType: module.AtlasSprite }).create(50, 80, "atlas0");
      sprite.setInteractive().play("walk");
      step(120);
      const { x, y, width, height } = sprite.body;
      const hits = [39, 41].map((x) => game.input.manager.hitTest({ x, y: 40 }, [sprite], game.cameras.main).length);
      return [x, y, width, height, sprite.frame.name, hits];
    });
    assert.deepEqual(found, [40, 30, 40, 60, "walk/0002", [0, 1]]);
  });

  test(`${player}: a missing map is a load error, and the scene still starts`, async (t) => {
    const page = await openPlayer(t, site, player, hero);
    const failed = await page.evaluate(async () => {
      const [{ game, module }, failed] = [window, []];
      game.load.setPath("/out/").on("loaderror", ({ key }) => failed.push(key));
      for (const key of ["none", "green", "atlas0"]) module.loadAtlas(game, key, `${key}.json`);
      await new Promise((resolve) => game.load.once("complete", resolve).start());
      return [failed, game.textures.exists("green")];
    });
    assert.deepEqual(failed, [["none"], true]);
    assert.ok(page.problems.some((problem) => problem.includes("none.json: status 404")));
    page.problems = page.problems.filter((problem) => !problem.includes("404"));
  });
}

for (const release of PHASERS) {
  test(`the example runs in Phaser ${release}`, async (t) => {
    if (!fs.existsSync(path.join(site.out, "bats.json"))) atlasrun("examples/phaser/bats.lua", "--out", site.out);
    const file = path.join(root, `tests/node_modules/phaser${release === 3 ? "" : release}/dist/phaser.esm.js`);
    site.handlers.set("/examples/phaser/node_modules/phaser/dist/phaser.esm.js", (_, response) =>
      response.writeHead(200, { "content-type": "text/javascript" }).end(fs.readFileSync(file)),
    );
    const page = await site.open(t, "/examples/phaser/");
    await page.getByText("wingbeats").waitFor();
  });
}
