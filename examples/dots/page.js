// Animates a field of dots from one strip of equal cells: a stage's place follows from its index alone.

const CELL = 60;
const DOTS = 600;

/**
 * How far the dot at (x, y), counted in dots from the middle, has grown: two ripples that cross.
 * @param {number} x
 * @param {number} y
 * @param {number} seconds
 * @returns {number} from 0 to 1
 */
function growth(x, y, seconds) {
  const drift = 7 * Math.sin(seconds * 0.3);
  const first = Math.sin(Math.hypot(x - 6, y - drift / 2) * 0.55 - seconds * 2);
  const second = Math.sin(Math.hypot(x + 9 + drift, y + 3) * 0.35 - seconds * 1.3);
  return 0.5 + 0.3 * first + 0.2 * second;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLImageElement} strip
 * @param {number} seconds
 * @returns {number} how many dots it drew
 */
function drawDots(context, strip, seconds) {
  const { width, height } = context.canvas;
  const pitch = Math.max(1, Math.round(Math.sqrt((width * height) / DOTS)));
  const [columns, rows] = [Math.ceil(width / pitch), Math.ceil(height / pitch)];
  const last = strip.width / CELL - 1;
  context.clearRect(0, 0, width, height);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const stage = Math.round(last * growth(column - columns / 2, row - rows / 2, seconds));
      context.drawImage(strip, stage * CELL, 0, CELL, CELL, column * pitch, row * pitch, pitch, pitch);
    }
  }
  return columns * rows;
}

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
const caption = /** @type {HTMLElement} */ (document.getElementById("caption"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const strip = new Image();

/** @param {number} milliseconds */
function draw(milliseconds) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const count = drawDots(context, strip, milliseconds / 1000);
  caption.textContent = `${count} dots from one ${strip.width}×${strip.height} strip`;
  requestAnimationFrame(draw);
}

strip.onload = () => requestAnimationFrame(draw);
strip.src = JSON.parse(document.getElementById("images")?.textContent ?? "")[0];
