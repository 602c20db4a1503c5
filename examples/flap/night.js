// The scenery. The window is 1 tall, and x counts from its middle.

const HILLS = [
  { color: "#4a2f6b", top: 0.76, speed: 0.02 },
  { color: "#2c2052", top: 0.83, speed: 0.05 },
  { color: "#141234", top: 0.9, speed: 0.1 },
];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} circle x, y and the radius
 * @param {string} color
 * @param {number} halo how many times further than the radius it glows
 */
function light(context, [x, y, radius], color, halo) {
  const glow = context.createRadialGradient(x, y, 0, x, y, radius * halo);
  glow.addColorStop(0.97 / halo, color);
  glow.addColorStop(1 / halo, `${color}48`);
  glow.addColorStop(0.6, `${color}14`);
  glow.addColorStop(1, `${color}00`);
  context.fillStyle = glow;
  context.fillRect(x - radius * halo, y - radius * halo, 2 * radius * halo, 2 * radius * halo);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 */
export function drawFirefly(context, x, y) {
  light(context, [x, y, 0.008], "#e6ff8a", 5);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} side the distance to the window's left and right
 * @param {number} seconds
 */
export function drawNight(context, side, seconds) {
  const sky = context.createLinearGradient(0, 0, 0, 0.85);
  ["#141338", "#352a6b", "#b0588a"].forEach((color, index) => sky.addColorStop([0, 0.55, 1][index], color));
  context.fillStyle = sky;
  context.fillRect(-side, 0, 2 * side, 1);
  for (let star = 1; star <= 90; star++) {
    context.fillStyle = `rgb(255 255 255 / ${0.5 + 0.35 * Math.sin(seconds + star)})`;
    context.fillRect(side * (((star * star * 0.618) % 2) - 1), (star * star * 0.271) % 0.6, 0.0025, 0.0025);
  }
  light(context, [0.55 * side, 0.22, 0.07], "#fdf3d8", 3.5);
  for (const { color, top, speed } of HILLS) {
    context.beginPath();
    for (let x = -side; x < side + 0.02; x += 0.02) {
      const along = x + seconds * speed + 40 * top;
      context.lineTo(x, top + 0.03 * Math.sin(4 * along) + 0.012 * Math.sin(11 * along));
    }
    context.lineTo(side, 1);
    context.lineTo(-side, 1);
    context.fillStyle = color;
    context.fill();
  }
}
