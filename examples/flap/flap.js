// The bat that `make demo` writes to out/, played by the canvas player beside it. Each tap is one wingbeat.
import { drawFirefly, drawNight } from "./night.js";

const OUT = "../../out";

// Lengths are in heights of the window, and times in seconds.
const [GRAVITY, LIFT, STEEPEST_FALL, WIND] = [1.1, 0.55, 0.4, 0.22];
const [BAT_HEIGHT, CEILING, FLOOR, REACH] = [0.3, 0.16, 0.8, 0.11];
const BEAT_SPEED = 2;
const GLIDE = 0.25; // how far into the clip the wings are spread

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const [score, status] = document.querySelectorAll("p");

/** @type {typeof import("../../scripts/players/canvas_load.js")} */
const player = await import(`${OUT}/bat.canvas.js`);
const atlas = await player.load(`${OUT}/bat.json`, {
  onProgress: (loaded, total) => (status.textContent = `Loading ${Math.round((100 * loaded) / total)}%`),
});
const clip = atlas.clip("flap");

const bat = { y: 0.45, fall: 0, flying: false, played: 0, due: 0, caught: 0 };
const fireflies = [0.9, 1.5, 2.1, 2.7].map((x, index) => ({ x, y: 0.25 + ((index * 0.31) % 0.5) }));

function flap() {
  bat.flying = true;
  bat.fall = -LIFT;
  bat.due = (Math.round(bat.played / clip.duration) + 1) * clip.duration;
}

/** @param {number} seconds */
function move(seconds) {
  bat.played = Math.min(bat.played + 1000 * seconds * BEAT_SPEED, bat.due);
  if (!bat.flying) return;
  bat.fall = Math.min(bat.fall + GRAVITY * seconds, STEEPEST_FALL);
  bat.y = Math.min(Math.max(bat.y + bat.fall * seconds, CEILING), FLOOR);
  for (const firefly of fireflies) {
    firefly.x -= WIND * seconds;
    const caught = Math.hypot(firefly.x, firefly.y - bat.y) < REACH;
    if (caught) score.textContent = `✦ ${++bat.caught}`;
    if (caught || firefly.x < -1.2) Object.assign(firefly, { x: firefly.x + 2.4, y: 0.2 + 0.5 * Math.random() });
  }
}

/** @param {number} seconds since the page opened */
function draw(seconds) {
  const [width, height] = [Math.round(innerWidth * devicePixelRatio), Math.round(innerHeight * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(height, 0, 0, height, width / 2, 0);
  drawNight(context, width / height / 2, seconds);
  for (const { x, y } of fireflies) drawFirefly(context, x, y + 0.01 * Math.sin(3 * seconds + 9 * y));

  const frame = clip.frameAt(GLIDE * clip.duration + bat.played);
  const y = bat.y + (bat.flying ? 0 : 0.008 * Math.sin(2 * seconds));
  context.imageSmoothingQuality = "high";
  atlas.draw(context, frame, 0, y, Math.min(BAT_HEIGHT / frame.height, width / height / frame.width));

  canvas.dataset.frame = frame.name;
  const text = `Tap, click or press Space to flap · ${(atlas.memory.total / 1e6).toFixed(1)} MB decoded`;
  if (status.textContent !== text) status.textContent = text;
}

canvas.onpointerdown = flap;
document.onkeydown = (event) => void (event.key === " " && !event.repeat && flap());

let last = performance.now();
requestAnimationFrame(function tick(now) {
  move(Math.min(Math.max(now - last, 0) / 1000, 0.05));
  draw(now / 1000);
  last = now;
  requestAnimationFrame(tick);
});
