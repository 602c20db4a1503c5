// Boxes, points, events and resolutions, and two atlases at once, in each JavaScript player.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Atlas, Clip } from "../../scripts/players/atlas.js";
import { useSite } from "./harness.mjs";
import { boundsOf, buildHero, openPlayer, PLAYERS } from "./players.mjs";

const site = useSite();
const scene = buildHero(site, "red", "walk", "#ff0000");
buildHero(site, "green", "walk", "#00ff00");
const PASS = ["start", "step", "dust", "last"];

test("a frame's game data is from its pivot, and the same at each resolution", () => {
  for (const name of ["red.json", "red@0.5x.json"]) {
    const atlas = new Atlas(JSON.parse(fs.readFileSync(path.join(site.out, name))), []);
    const { width, height, pivot, boxes, points, meta, slice } = atlas.frame("walk/0002");
    assert.deepEqual([width, height, pivot, meta, slice], [40, 60, { x: 10, y: 50 }, { damage: 2 }, undefined]);
    assert.deepEqual(
      [boxes, points],
      [{ hurt: { x: -6, y: -40, width: 20, height: 20 } }, { hand: { x: 20, y: -26 } }],
    );
    assert.deepEqual(atlas.frame("panel").slice, { left: 2, top: 4, right: 6, bottom: 8 });
    assert.deepEqual(atlas.frame("panel").boxes, {});
  }
});

const clipOf = (durations, loop) => {
  const events = durations.map((_, index) => [index, String(index)]);
  return new Clip("", durations, durations, loop, events);
};

/** The events on the way from 0 to a time, in steps of one length. */
function eventsUpTo(clip, end, step) {
  const names = [];
  for (let time = 0; time !== end;) {
    const next = Math.abs(end - time) > step ? time + Math.sign(end) * step : end;
    names.push(...clip.eventsBetween(time, time), ...clip.eventsBetween(time, next));
    time = next;
  }
  return names.join("");
}

test("each event is given once in each pass, whatever the steps", () => {
  for (const step of [0.1, 1000 / 60, 1000 / 24, 50, 100, 333, 5000]) {
    assert.equal(eventsUpTo(clipOf([50, 0, 100, 50], true), 649, step), "0123012301230");
    assert.equal(eventsUpTo(clipOf([50, 0, 100, 50], true), -449, step), "321032103");
    assert.equal(eventsUpTo(clipOf([41.667, 41.667, 0], true), 833, step), "012".repeat(9) + "01");
    assert.equal(eventsUpTo(clipOf([50, 100, 0], false), 900, step), "012");
    assert.equal(eventsUpTo(clipOf([0, 0], true), 900, step), "01");
  }
});

test("an event comes with the update that first shows its frame", () => {
  const clip = clipOf([50, 100, 50], false);
  assert.deepEqual([clip.eventsBetween(1, 49), clip.eventsBetween(49, 50), clip.indexAt(50)], [[], ["1"], 1]);
  assert.deepEqual([clip.eventsBetween(900, 150), clip.eventsBetween(150, 149), clip.indexAt(149)], [[], ["1"], 1]);
});

for (const player of [...PLAYERS, "phaser4 canvas"]) {
  test(`${player}: draws two atlases with the same names at once, one of half the resolution`, async (t) => {
    const page = await openPlayer(t, site, player, scene, ["/out/green@0.5x.json"]);
    const places = [0, 1].map((atlas) => ({ atlas, name: "walk/0002", x: 20 + 80 * atlas, y: 110, scale: 2 }));
    const strip = await page.evaluate((places) => window.render(places), places);
    assert.deepEqual(boundsOf(strip, scene, 0), [8, 30, 48, 70]);
    boundsOf(strip, scene, 1).forEach((edge, at) => assert.ok(Math.abs(edge - [88, 30, 128, 70][at]) <= 1, `${edge}`));
  });
}

test("pixi: reports each event once, and none of a clip that a handler has left", async (t) => {
  const page = await openPlayer(t, site, "pixi", scene);
  const [all, cut] = await page.evaluate(() =>
    [null, "step"].map((last) => {
      const [sprite, heard] = [new window.module.AtlasSprite(window.atlas), []];
      sprite.onEvent = (name) => heard.push(name) && name === last && sprite.show("panel");
      sprite.play("walk");
      for (const deltaMS of [0, 16, 16, 900, 0, 200]) sprite.update({ deltaMS });
      return heard;
    }),
  );
  assert.deepEqual(all, [...PASS, ...PASS, ...PASS]);
  assert.deepEqual(cut, ["start", "step"]);
});
