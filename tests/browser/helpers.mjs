// For the code that the tests run inside blank.html, where it is `window.helpers`.

export function canvasOf({ width, height }) {
  return Object.assign(document.createElement("canvas"), { width, height });
}

export function bytesOf(picture) {
  const context = canvasOf(picture).getContext("2d");
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, picture.width, picture.height).data;
}

/** A picture's RGBA in base64, which leaves the page far more quickly than a list of numbers. */
export function stripOf(picture) {
  return btoa(Array.from(bytesOf(picture), (byte) => String.fromCharCode(byte)).join(""));
}

export function groundContext(scene) {
  const context = canvasOf(scene).getContext("2d");
  context.fillStyle = `rgb(${scene.ground})`;
  context.fillRect(0, 0, scene.width, scene.height);
  return context;
}

/** A source frame with a clear pixel round it. */
export function paddedSource({ width, height, pixels }) {
  const canvas = canvasOf({ width: width + 2, height: height + 2 });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 1, 1);
  return canvas;
}

export function worstDifference(a, b) {
  return a.reduce((worst, byte, at) => Math.max(worst, Math.abs(byte - b[at])), 0);
}

export function clearToGround(gl, ground) {
  gl.clearColor(...ground.map((channel) => channel / 255), 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
}

export async function pixiApplication({ width, height, ground }, options) {
  const pixi = await import("pixi.js");
  const app = new pixi.Application();
  const background = `rgb(${ground})`;
  const driven = { preference: "webgl", autoStart: false, preserveDrawingBuffer: true };
  await app.init({ width, height, background, ...driven, ...options });
  return { pixi, app };
}

/** Starts a Phaser game, and gives its scene once `preload` has loaded its files. `phaser` is 3 or 4. */
export async function phaserScene({ width, height, ground, phaser = 3 }, renderer, preload, config) {
  const Phaser = await import(`/tests/node_modules/phaser${phaser === 3 ? "" : phaser}/dist/phaser.esm.js`);
  return new Promise((resolve) => {
    const scene = {
      preload() {
        preload(this.load);
      },
      create() {
        resolve(this);
      },
    };
    const look = { width, height, backgroundColor: `rgb(${ground})`, preserveDrawingBuffer: true };
    new Phaser.Game({ type: Phaser[renderer], ...look, banner: false, audio: { noAudio: true }, scene, ...config });
  });
}

export async function phaserStrip({ game }) {
  await new Promise((resolve) => game.events.once("postrender", resolve));
  return stripOf(game.canvas);
}
