import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { atlasrun, useSite } from "./harness.mjs";

const SIZE = 256;
const VIEW = { width: 600, height: 340 };
const site = useSite();
let texels;

before(() => {
  const settings = [`circles.size=${SIZE}`, "circles.max_radius=40"].flatMap((setting) => ["--set", setting]);
  atlasrun("pipelines/circles.lua", "--out", site.out, ...settings);
  const script = `${site.out}/raw.lua`;
  fs.writeFileSync(script, 'io.open("raw", "wb"):write(require("atlasrun").load_image("circles.png"):bytes()):close()');
  atlasrun(script);
  texels = fs.readFileSync(`${site.out}/raw`);
});

// Runs in the page before its own script: the test decides when the image arrives and when a frame is drawn.
function takeControl() {
  const decode = HTMLImageElement.prototype.decode;
  const arrived = new Promise((resolve) => (window.deliver = resolve));
  HTMLImageElement.prototype.decode = function () {
    return arrived.then(() => decode.call(this));
  };
  let pending;
  window.started = new Promise((resolve) => {
    window.requestAnimationFrame = (callback) => resolve(void (pending = callback));
  });
  window.context = () => document.querySelector("canvas").getContext("webgl2");
  window.read = (width, height) => {
    const [gl, bytes] = [window.context(), new Uint8Array(4 * width * height)];
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  };
  window.frameAt = (milliseconds) => {
    pending?.(milliseconds);
    return window.read(window.context().drawingBufferWidth, window.context().drawingBufferHeight);
  };
}

function open(t) {
  const prepare = (page) => page.addInitScript(takeControl);
  return site.open(t, pathToFileURL(`${site.out}/circles.html`).href, { viewport: VIEW, prepare });
}

const deliver = (page) => page.evaluate(() => (window.deliver(), window.started));
const frameAt = async (page, time) => Buffer.from(await page.evaluate((at) => window.frameAt(at), time), "base64");

// The frame's rows run from the bottom, where the texture's last row lies.
function litShares(frame) {
  const [lit, all] = [{ inside: 0, outside: 0 }, { inside: 0, outside: 0 }];
  for (let pixel = 0; pixel < frame.length / 4; pixel++) {
    const [x, y] = [(pixel % VIEW.width) % SIZE, SIZE - 1 - (Math.floor(pixel / VIEW.width) % SIZE)];
    const place = texels[4 * (y * SIZE + x) + 3] > 0 ? "inside" : "outside";
    all[place]++;
    if (frame.readUIntLE(4 * pixel, 3) > 0) lit[place]++;
  }
  return { inside: lit.inside / all.inside, outside: lit.outside / all.outside };
}

test("the page's texture holds the frame byte for byte", async (t) => {
  const page = await open(t);
  await deliver(page);
  const read = await page.evaluate((size) => {
    const gl = window.context();
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, gl.getParameter(gl.TEXTURE_BINDING_2D), 0);
    return window.read(size, size);
  }, SIZE);
  assert.ok(Buffer.from(read, "base64").equals(texels));
});

test("nothing shows before the texture is there", async (t) => {
  const page = await open(t);
  assert.deepEqual(litShares(await frameAt(page, 1000)), { inside: 0, outside: 0 });
  await deliver(page);
  assert.ok(litShares(await frameAt(page, 1000)).inside > 0.9);
});

test("each of six modes moves, looks unlike the others, and lights no background pixel", async (t) => {
  const page = await open(t);
  await deliver(page);
  const modes = await page.locator("label").allTextContents();
  assert.equal(modes.length, 6);
  const seen = new Set();
  for (const mode of modes) {
    await page.getByText(mode, { exact: true }).click();
    for (const time of [0, 1700, 3_600_000]) {
      const frame = await frameAt(page, time);
      const { inside, outside } = litShares(frame);
      assert.equal(outside, 0, `${mode} lights the background`);
      assert.ok(inside > 0.9, `${mode} lights only ${inside} of the circles`);
      seen.add(frame.toString("base64"));
    }
  }
  assert.equal(seen.size, 18);
});
