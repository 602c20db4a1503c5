import { Atlas, fetchAtlas } from "./atlas.js";
import { chooseFormats } from "./gpu.js";
/** @import { AtlasMap, CompressedPage, Draw, Frame, FrameKey, LoadOptions, PageImage } from "./atlas.js" */
/** @import { GpuOptions } from "./gpu.js" */

/**
 * The triangles of a frame that come from one page.
 * @typedef {object} PageMesh
 * @property {number} page
 * @property {Float32Array} positions x and y in pixels from the pivot, with y down
 * @property {Float32Array} uvs from the page's top left corner
 * @property {Uint32Array} indices
 */

/** @typedef {[left: number, top: number, right: number, bottom: number]} Edges */

/** @typedef {{a: number, b: number, c: number, d: number, tx: number, ty: number}} Affine gives (ax + cy + tx, bx + dy + ty) */

/**
 * The rectangles that one piece fills, in pixels from the pivot. Those of a frame never overlap.
 * @typedef {{page: number, quads: Edges[], toUv: Affine}} Patch
 */

/** Gives each frame as quads that lie straight on the pages, for any renderer. */
export class MeshAtlas extends Atlas {
  /** @type {Map<Frame, PageMesh[]>} */
  #meshes = new Map();
  /** @type {Map<Frame, Patch[]>} */
  #patches = new Map();

  /**
   * @param {AtlasMap} map
   * @param {PageImage[]} images one for each page that is not in `compressed`, at the page's index
   * @param {CompressedPage[]} [compressed]
   */
  constructor(map, images, compressed = []) {
    super(map, images);
    /** The pages that were loaded in a GPU format, by index. They have no entry in `images`. */
    this.compressed = compressed;
  }

  /** Frees the decoded pages at once. */
  dispose() {
    super.dispose();
    this.compressed.length = 0;
  }

  /**
   * One mesh for each page that the frame draws from: nearly always one, and none for an empty frame.
   * @param {FrameKey} key
   */
  meshes(key) {
    const frame = this.frame(key);
    const meshes = this.#meshes.get(frame) ?? meshesOf(this.patches(frame));
    this.#meshes.set(frame, meshes);
    return meshes;
  }

  /**
   * The same area as rectangles, with one entry for each draw.
   * @param {FrameKey} key
   */
  patches(key) {
    const frame = this.frame(key);
    const patches = this.#patches.get(frame) ?? patchesOf(this, frame);
    this.#patches.set(frame, patches);
    return patches;
  }
}

/**
 * @param {Edges} a
 * @param {Edges} b
 */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/**
 * @param {Edges} quad
 * @param {Edges} hole
 * @returns {Edges[]}
 */
function without(quad, hole) {
  if (!overlap(quad, hole)) return [quad];
  const [top, bottom] = [Math.max(quad[1], hole[1]), Math.min(quad[3], hole[3])];
  /** @type {Edges[]} */
  const sides = [
    [quad[0], quad[1], quad[2], top],
    [quad[0], bottom, quad[2], quad[3]],
    [quad[0], top, hole[0], bottom],
    [hole[2], top, quad[2], bottom],
  ];
  return sides.filter((side) => side[0] < side[2] && side[1] < side[3]);
}

/**
 * Bilinear filtering spreads ink half a texel of the last mip level beyond its piece. So where a bled piece has no
 * neighbour, thin quads on its border carry that fringe, and the outline scales as softly as the whole cell would.
 * No quads overlap.
 * @param {Atlas} atlas
 * @param {Frame} frame
 * @returns {Patch[]}
 */
function patchesOf(atlas, frame) {
  const [{ pages, resolution }, { pivot }] = [atlas, frame];
  const { width, height } = atlas.pixelsOf({ ...frame.box, width: frame.width, height: frame.height });
  const draws = frame.draws.map((draw) => ({ ...draw, to: atlas.pixelsOf(draw.to) }));
  /** @type {(draw: Draw, by: number) => Edges} */
  const grown = ({ to }, by) => [
    Math.max(to.x - by, 0),
    Math.max(to.y - by, 0),
    Math.min(to.x + to.width + by, width),
    Math.min(to.y + to.height + by, height),
  ];
  /** @param {Edges} quad */
  const fromPivot = (quad) =>
    /** @type {Edges} */ (quad.map((edge, at) => edge / resolution - (at % 2 ? pivot.y : pivot.x)));
  const taken = draws.map((draw) => grown(draw, 0));
  return draws.map((draw, index) => {
    const { bled, mipmaps = 0 } = pages[draw.page];
    const [own, outer] = [taken[index], grown(draw, bled ? 2 ** mipmaps / 2 : 0)];
    let fringe = [outer];
    for (const hole of taken) if (overlap(outer, hole)) fringe = fringe.flatMap((quad) => without(quad, hole));
    taken[index] = outer;
    return { page: draw.page, quads: [own, ...fringe].map(fromPivot), toUv: uvMapOf(atlas, frame, draw) };
  });
}

/**
 * A quad's outline, with a vertex wherever another quad's corner touches it. Without those, a rotated frame would
 * get pinholes along its cuts, as the rasteriser rounds the two sides differently.
 * @param {Edges[]} quads
 * @returns {(quad: Edges) => number[][]}
 */
function outliner(quads) {
  /** @type {Map<number, Set<number>>[]} the corners in each row, and in each column */
  const [rows, columns] = [new Map(), new Map()];
  for (const [left, top, right, bottom] of quads) {
    for (const y of [top, bottom]) rows.set(y, (rows.get(y) ?? new Set()).add(left).add(right));
    for (const x of [left, right]) columns.set(x, (columns.get(x) ?? new Set()).add(top).add(bottom));
  }
  /** @type {(line: Set<number> | undefined, from: number, to: number) => number[]} */
  const along = (line, from, to) =>
    [...(line ?? [])].filter((at) => at === from || (at - from) * (to - at) > 0).sort((a, b) => (a - b) * (to - from));
  return ([left, top, right, bottom]) => [
    ...along(rows.get(top), left, right).map((x) => [x, top]),
    ...along(columns.get(right), top, bottom).map((y) => [right, y]),
    ...along(rows.get(bottom), right, left).map((x) => [x, bottom]),
    ...along(columns.get(left), bottom, top).map((y) => [left, y]),
  ];
}

/**
 * Cuts off the corner with the shortest cut, again and again. That avoids slivers, which rounding can fold over.
 * @param {number[][]} outline convex and clockwise
 * @returns {number[]} three of its indices for each triangle
 */
function triangulate(outline) {
  const triangles = [];
  for (let left = [...outline.keys()]; left.length > 2;) {
    const corners = left.flatMap((vertex, at) => {
      const triangle = [left[(at + left.length - 1) % left.length], vertex, left[(at + 1) % left.length]];
      const [[ax, ay], [bx, by], [cx, cy]] = triangle.map((index) => outline[index]);
      return (bx - ax) * (cy - ay) > (by - ay) * (cx - ax) ? [{ triangle, cut: Math.hypot(cx - ax, cy - ay) }] : [];
    });
    // A cut that leaves no corner beyond it would run through the vertices that are left.
    const safe = corners.filter(({ triangle }) => corners.some((other) => !triangle.includes(other.triangle[1])));
    const [{ triangle }] = (safe.length ? safe : corners).sort((a, b) => a.cut - b.cut);
    triangles.push(...triangle);
    left = left.filter((vertex) => vertex !== triangle[1]);
  }
  return triangles;
}

/**
 * @param {Atlas} atlas
 * @param {Frame} frame
 * @param {Draw} draw in the atlas's own pixels
 * @returns {Affine} from pixels from the pivot to the page's texture coordinates
 */
function uvMapOf({ pages, resolution }, { pivot }, { page, from, to, turn }) {
  const { width, height } = pages[page];
  const [x, y] = [pivot.x * resolution - to.x, pivot.y * resolution - to.y];
  const across = turn & 1 ? [-resolution, 0, to.width - x] : [resolution, 0, x];
  const down = turn & 2 ? [0, -resolution, to.height - y] : [0, resolution, y];
  const [u, v] = turn & 4 ? [down, across] : [across, down];
  const [tx, ty] = [(from.x + u[2]) / width, (from.y + v[2]) / height];
  return { a: u[0] / width, b: v[0] / height, c: u[1] / width, d: v[1] / height, tx, ty };
}

/**
 * @param {Patch[]} patches
 * @returns {PageMesh[]}
 */
export function meshesOf(patches) {
  const outlineOf = outliner(patches.flatMap(({ quads }) => quads));
  return [...new Set(patches.map(({ page }) => page))].map((page) => {
    /** @type {number[][]} */
    const [positions, uvs, indices] = [[], [], []];
    for (const { quads, toUv } of patches.filter((patch) => patch.page === page)) {
      for (const outline of quads.map(outlineOf)) {
        for (const vertex of triangulate(outline)) indices.push(positions.length / 2 + vertex);
        for (const [x, y] of outline) {
          positions.push(x, y);
          uvs.push(toUv.a * x + toUv.c * y + toUv.tx, toUv.b * x + toUv.d * y + toUv.ty);
        }
      }
    }
    return {
      page,
      positions: new Float32Array(positions),
      uvs: new Float32Array(uvs),
      indices: new Uint32Array(indices),
    };
  });
}

/**
 * @param {string | URL} address of the map
 * @param {LoadOptions & GpuOptions} [options]
 */
export async function load(address, options = {}) {
  const { map, images, compressed } = await fetchAtlas(address, options, (pages) => chooseFormats(pages, options));
  return new MeshAtlas(map, images, compressed);
}
