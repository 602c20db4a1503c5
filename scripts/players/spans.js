/** @import { Frame } from "./atlas.js" */
/** @import { Affine, PageMesh, Patch } from "./mesh.js" */

// With multisampling, a triangle that covers part of a pixel reads its texture at the pixel's centre. That can be
// beyond the piece's border, in another piece. So there a frame is drawn as spans: rectangles of whole screen pixels,
// each from the piece that holds those pixels' centres. That needs no wider border, and no shader of its own.

/** From this scale up, a triangle reads at most a tenth of a texel too far, for a quarter of a pixel. */
const SAFE_SCALE = 4;

/** A slope below this moves no edge by a visible amount. */
const NO_SLOPE = 1e-7;

/** @typedef {(patch: Patch, left: number, top: number, right: number, bottom: number) => void} SpanReceiver */

/**
 * Whether a multisampled target needs spans. A piece that fills its cell has no cut, and keeps its smoothed outline.
 * @param {Frame} frame
 * @param {Affine} toScreen
 */
export function needsSpans({ draws, box, width, height }, { a, b, c, d }) {
  const whole = draws.length === 1 && box.width === width && box.height === height;
  return !whole && a * d !== b * c && Math.min(Math.hypot(a, b), Math.hypot(c, d)) < SAFE_SCALE;
}

/**
 * @param {Affine} matrix
 * @returns {Affine}
 */
export function inverseOf({ a, b, c, d, tx, ty }) {
  const det = a * d - b * c;
  return { a: d / det, b: -b / det, c: -c / det, d: a / det, tx: (c * ty - d * tx) / det, ty: (b * tx - a * ty) / det };
}

/**
 * The first pixel whose centre is not before a position.
 * @param {number} position
 */
const firstPixel = (position) => Math.ceil(position - 0.5);

/**
 * An upright frame has a span for each quad, and a turned one has about one for each piece in each row of pixels.
 * @param {Patch[]} patches
 * @param {Affine} toScreen from pixels from the pivot to the target's pixels
 * @param {number[]} view the left, top, right and bottom of the pixels that are wanted
 * @param {SpanReceiver} receive
 */
export function forEachSpan(patches, toScreen, view, receive) {
  const { a, b, c, d, tx, ty } = toScreen;
  const [straight, crossed] = [Math.abs(a) + Math.abs(d), Math.abs(b) + Math.abs(c)];
  const upright = Math.min(straight, crossed) < NO_SLOPE * Math.max(straight, crossed);
  // What is left of a slope is dropped, so that two quads agree on the edge between them.
  const matrix = !upright ? toScreen : straight > crossed ? { a, b: 0, c: 0, d, tx, ty } : { a: 0, b, c, d: 0, tx, ty };
  const inverse = inverseOf(toScreen);
  for (const patch of patches) {
    let [first, last] = [Infinity, -Infinity];
    for (const quad of patch.quads) {
      const left = Math.max(reachOf(quad, matrix.a, matrix.c, tx, Math.min), view[0]);
      const top = Math.max(reachOf(quad, matrix.b, matrix.d, ty, Math.min), view[1]);
      const right = Math.min(reachOf(quad, matrix.a, matrix.c, tx, Math.max), view[2]);
      const bottom = Math.min(reachOf(quad, matrix.b, matrix.d, ty, Math.max), view[3]);
      if (!(left < right && top < bottom)) continue;
      if (upright) receive(patch, left, top, right, bottom);
      first = Math.min(first, top);
      last = Math.max(last, bottom);
    }
    if (!upright) for (let row = first; row < last; row++) spansOfRow(patch, inverse, row, receive);
  }
}

/**
 * Where a quad starts or ends along one axis of the screen.
 * @param {number[]} quad
 * @param {number} byX
 * @param {number} byY
 * @param {number} offset
 * @param {(one: number, other: number) => number} pick
 */
function reachOf(quad, byX, byY, offset, pick) {
  return firstPixel(pick(byX * quad[0], byX * quad[2]) + pick(byY * quad[1], byY * quad[3]) + offset);
}

/**
 * Two quads find the pixel at their common edge by the same sum, so no pixel is missed or drawn twice.
 * @param {Patch} patch
 * @param {Affine} inverse from the target's pixels
 * @param {number} row
 * @param {SpanReceiver} receive
 */
function spansOfRow(patch, { a, b, c, d, tx, ty }, row, receive) {
  const x = c * (row + 0.5) + tx;
  const y = d * (row + 0.5) + ty;
  const perX = 1 / (a || Number.EPSILON);
  const perY = 1 / (b || Number.EPSILON);
  let start = 0;
  let end = 0;
  for (const quad of patch.quads) {
    const left = (quad[0] - x) * perX;
    const top = (quad[1] - y) * perY;
    const right = (quad[2] - x) * perX;
    const bottom = (quad[3] - y) * perY;
    const from = firstPixel(Math.max(Math.min(left, right), Math.min(top, bottom)));
    const to = firstPixel(Math.min(Math.max(left, right), Math.max(top, bottom)));
    if (from >= to) continue;
    if (from === end) end = to;
    else if (to === start) start = from;
    else {
      if (start < end) receive(patch, start, row, end, row + 1);
      start = from;
      end = to;
    }
  }
  if (start < end) receive(patch, start, row, end, row + 1);
}

/**
 * A frame's spans, in the form that `atlas.meshes` gives. They are right for this one placement only.
 * @param {Patch[]} patches
 * @param {Affine} toScreen from pixels from the pivot to the target's pixels
 * @param {number[]} [view] the left, top, right and bottom of the pixels that are wanted
 * @returns {PageMesh[]}
 */
export function spanMeshes(patches, toScreen, view = [-Infinity, -Infinity, Infinity, Infinity]) {
  const { a, b, c, d, tx, ty } = inverseOf(toScreen);
  /** @type {Map<number, number[][]>} */
  const pages = new Map();
  forEachSpan(patches, toScreen, view, ({ page, toUv }, left, top, right, bottom) => {
    const lists = pages.get(page) ?? [[], [], []];
    const [positions, uvs, indices] = lists;
    const first = positions.length / 2;
    pages.set(page, lists);
    indices.push(first, first + 1, first + 2, first + 2, first + 1, first + 3);
    for (let corner = 0; corner < 4; corner++) {
      const x = a * (corner & 1 ? right : left) + c * (corner & 2 ? bottom : top) + tx;
      const y = b * (corner & 1 ? right : left) + d * (corner & 2 ? bottom : top) + ty;
      positions.push(x, y);
      uvs.push(toUv.a * x + toUv.c * y + toUv.tx, toUv.b * x + toUv.d * y + toUv.ty);
    }
  });
  return [...pages].map(([page, [positions, uvs, indices]]) => ({
    page,
    positions: new Float32Array(positions),
    uvs: new Float32Array(uvs),
    indices: new Uint32Array(indices),
  }));
}
