import { Atlas } from "./atlas.js";
/** @import { AtlasMap, Frame, FrameKey, PageImage } from "./atlas.js" */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

/**
 * @typedef {object} CanvasOptions
 * @property {number} [scratch] how many rebuilt frames to keep; 4 by default
 */

/**
 * Draws frames on a 2D canvas. Scaling the pieces one by one would show their seams, so a frame is first rebuilt
 * at 1:1 on a scratch canvas, and that is scaled.
 */
export class CanvasAtlas extends Atlas {
  /** @type {Map<Frame, Context>} the one that was drawn longest ago comes first */
  #pool = new Map();
  #poolSize;
  #scratchWidth = 0;
  #scratchHeight = 0;

  /**
   * @param {AtlasMap} map
   * @param {PageImage[]} images one for each page
   * @param {CanvasOptions} [options]
   */
  constructor(map, images, { scratch = 4 } = {}) {
    super(map, images);
    if (!(scratch >= 1)) throw new RangeError(`scratch must be at least 1, not ${scratch}`);
    this.#poolSize = Math.floor(scratch);
    for (const frame of this.frames.filter((frame) => !this.#standsAlone(frame))) {
      const box = this.pixelsOf(frame.box);
      this.#scratchWidth = Math.max(this.#scratchWidth, box.width + 2);
      this.#scratchHeight = Math.max(this.#scratchHeight, box.height + 2);
    }
  }

  /**
   * Draws a frame with its pivot at (x, y). The context's transform, alpha and smoothing apply.
   * @param {Context} context
   * @param {FrameKey} key
   * @param {number} x
   * @param {number} y
   */
  draw(context, key, x, y, scale = 1) {
    const frame = this.frame(key);
    const { pivot, width, height } = frame;
    this.drawCell(context, frame, x - pivot.x * scale, y - pivot.y * scale, width * scale, height * scale);
  }

  /**
   * Draws a frame as `drawImage` would draw its whole cell.
   * @param {Context} context
   * @param {FrameKey} key
   * @param {number} x
   * @param {number} y
   * @param {number} [width]
   * @param {number} [height]
   */
  drawCell(context, key, x, y, width, height) {
    const frame = this.frame(key);
    if (!frame.draws.length) return;
    context.save();
    context.translate(x, y);
    context.scale((width ?? frame.width) / frame.width, (height ?? frame.height) / frame.height);
    context.scale(1 / this.resolution, 1 / this.resolution);
    if (this.#standsAlone(frame)) {
      this.#paint(context, frame);
    } else {
      const box = this.pixelsOf(frame.box);
      const [across, down] = [box.width + 2, box.height + 2];
      context.drawImage(this.#rebuilt(frame).canvas, 0, 0, across, down, box.x - 1, box.y - 1, across, down);
    }
    context.restore();
  }

  /** The bytes of decoded pixels that are held now. */
  get memory() {
    const pages = this.images.reduce((sum, image) => sum + 4 * image.width * image.height, 0);
    const scratch = this.#pool.size * 4 * this.#scratchWidth * this.#scratchHeight;
    return { pages, scratch, total: pages + scratch };
  }

  /** Frees the decoded pages and the scratch canvases at once. */
  dispose() {
    super.dispose();
    for (const { canvas } of this.#pool.values()) canvas.width = canvas.height = 0;
    this.#pool.clear();
  }

  /**
   * A data or JPEG frame is a whole page, so it needs no rebuilding, and is too large to size the scratch canvases by.
   * @param {Frame} frame
   */
  #standsAlone(frame) {
    return frame.draws.some(({ page }) => this.pages[page].data || this.pages[page].image.endsWith(".jpg"));
  }

  /**
   * The frame's box with a clear pixel round it, which gives a scaled edge something to fade into.
   * @param {Frame} frame
   */
  #rebuilt(frame) {
    let scratch = this.#pool.get(frame);
    if (!scratch) {
      const box = this.pixelsOf(frame.box);
      scratch = this.#takeScratch();
      scratch.resetTransform();
      scratch.clearRect(0, 0, this.#scratchWidth, this.#scratchHeight);
      scratch.translate(1 - box.x, 1 - box.y);
      this.#paint(scratch, frame);
    }
    this.#pool.delete(frame);
    this.#pool.set(frame, scratch);
    return scratch;
  }

  #takeScratch() {
    if (this.#pool.size >= this.#poolSize) {
      const [[oldest, scratch]] = this.#pool;
      this.#pool.delete(oldest);
      return scratch;
    }
    const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
    canvas.width = this.#scratchWidth;
    canvas.height = this.#scratchHeight;
    const scratch = /** @type {Context} */ (canvas.getContext("2d"));
    scratch.imageSmoothingEnabled = false;
    // A browser may drop a canvas's pixels and settings, for example while the game is in the background.
    const forget = () => this.#pool.forEach((held, frame) => held === scratch && this.#pool.delete(frame));
    for (const event of ["contextlost", "contextrestored"]) canvas.addEventListener(event, forget);
    return scratch;
  }

  /**
   * @param {Context} context whose origin is the cell's corner, in the atlas's own pixels
   * @param {Frame} frame
   */
  #paint(context, frame) {
    for (const draw of frame.draws) {
      const [{ page, from, turn }, to] = [draw, this.pixelsOf(draw.to)];
      context.save();
      context.translate(to.x + (turn & 1 ? to.width : 0), to.y + (turn & 2 ? to.height : 0));
      context.scale(turn & 1 ? -1 : 1, turn & 2 ? -1 : 1);
      if (turn & 4) context.transform(0, 1, 1, 0, 0, 0);
      context.drawImage(this.images[page], from.x, from.y, from.width, from.height, 0, 0, from.width, from.height);
      context.restore();
    }
  }
}
