import { byId, freshContext } from "./dom.js";
/** @import { Rect } from "../players/atlas.js" */

/** @typedef {{x: number, y: number}} Point */

const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const FIT_MARGIN = 14;
const DRAG_AFTER = 4;

/** A picture that can be zoomed and dragged, with a layer of marks over it. */
export class Viewport {
  /** @type {number | null} null fits the subject */
  #zoom = null;
  /** The point of the subject that is in the middle. */
  #middle = { x: 0, y: 0 };
  #root;
  /** @type {HTMLCanvasElement} */
  #picture;
  /** @type {HTMLCanvasElement} */
  #marks;
  /** @type {Rect} */
  #subject = { x: 0, y: 0, width: 1, height: 1 };
  onChange = () => {};
  /** @type {(point: Point | null) => void} */
  onHover = () => {};
  /** @type {(point: Point) => void} */
  onClick = () => {};

  /** @param {HTMLElement} card it goes below the card's first bar */
  constructor(card) {
    card.children[0].after(/** @type {HTMLTemplateElement} */ (byId("viewport")).content.cloneNode(true));
    this.#root = /** @type {HTMLElement} */ (card.children[1]);
    [this.#picture, this.#marks] = this.#root.querySelectorAll("canvas");
    this.#button("in").onclick = () => this.#zoomTo(ZOOMS.find((zoom) => zoom > this.zoom) ?? this.zoom);
    this.#button("out").onclick = () => this.#zoomTo(ZOOMS.filter((zoom) => zoom < this.zoom).pop() ?? this.zoom);
    this.#button("level").onclick = () => this.#zoomTo(1);
    this.#button("fit").onclick = () => this.#zoomTo(null);
    this.#followPointer();
    new ResizeObserver(() => this.onChange()).observe(this.#root);
  }

  /** A small subject is enlarged by a whole number, so that pixel art stays even. */
  get zoom() {
    const [across, down] = [this.#marks.clientWidth - 2 * FIT_MARGIN, this.#marks.clientHeight - 2 * FIT_MARGIN];
    const fitting = Math.max(Math.min(across / this.#subject.width, down / this.#subject.height, 16), 0.001);
    return this.#zoom ?? (fitting >= 1 ? Math.floor(fitting) : fitting);
  }

  /** @param {Rect} subject */
  show(subject) {
    this.#subject = subject;
    this.#middle = { x: subject.x + subject.width / 2, y: subject.y + subject.height / 2 };
  }

  /**
   * Paints the picture, in the subject's own pixels.
   * @param {(context: CanvasRenderingContext2D) => void} paint
   * @param {boolean} matte show only its alpha, as white
   */
  paint(paint, matte) {
    const context = freshContext(this.#picture);
    const { scale, x, y } = this.#placement();
    context.setTransform(scale, 0, 0, scale, x, y);
    context.imageSmoothingEnabled = scale < 2 && scale !== 1;
    context.imageSmoothingQuality = "high";
    paint(context);
    context.resetTransform();
    if (matte) {
      context.globalCompositeOperation = "source-in";
      context.fillStyle = "#fff";
      context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    }
    this.#button("level").textContent = `${Math.round(100 * this.zoom)}%`;
    this.#root.classList.toggle("zoomed", this.#zoom !== null);
  }

  /**
   * Replaces the marks. Their lines are as wide at any zoom.
   * @param {{rect: Rect, stroke?: string, fill?: string, width?: number}[]} marks
   */
  mark(marks) {
    const context = freshContext(this.#marks);
    const { scale, x, y } = this.#placement();
    for (const { rect, stroke, fill, width = 1 } of marks) {
      const line = Math.max(Math.round(width * devicePixelRatio), 1);
      const [left, top] = [Math.round(x + rect.x * scale), Math.round(y + rect.y * scale)];
      const across = Math.round(x + (rect.x + rect.width) * scale) - left;
      const down = Math.round(y + (rect.y + rect.height) * scale) - top;
      context.fillStyle = fill ?? "transparent";
      context.strokeStyle = stroke ?? "transparent";
      context.lineWidth = line;
      if (fill) context.fillRect(left, top, across, down);
      if (stroke) context.strokeRect(left + line / 2, top + line / 2, across - line, down - line);
    }
  }

  /** @param {string} name */
  #button(name) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(`.${name}`));
  }

  /** From the subject's pixels to the canvas's, with the subject's corner on a whole one. */
  #placement() {
    const scale = this.zoom * devicePixelRatio;
    const { width, height } = this.#marks.getBoundingClientRect();
    /** @type {(side: number, axis: "x" | "y") => number} */
    const shift = (side, axis) =>
      Math.round((side * devicePixelRatio) / 2 + (this.#subject[axis] - this.#middle[axis]) * scale) -
      this.#subject[axis] * scale;
    return { scale, x: shift(width, "x"), y: shift(height, "y") };
  }

  /** @param {MouseEvent} event */
  #pointOf({ offsetX, offsetY }) {
    const { scale, x, y } = this.#placement();
    return { x: (offsetX * devicePixelRatio - x) / scale, y: (offsetY * devicePixelRatio - y) / scale };
  }

  /**
   * @param {number | null} zoom
   * @param {Point} fixed the point that stays where it is
   */
  #zoomTo(zoom, fixed = this.#middle) {
    const kept = zoom ? this.zoom / zoom : 0;
    this.#zoom = zoom;
    if (zoom) this.#moveTo(fixed.x + (this.#middle.x - fixed.x) * kept, fixed.y + (this.#middle.y - fixed.y) * kept);
    else this.show(this.#subject);
    this.onChange();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    const { x: left, y: top, width, height } = this.#subject;
    this.#middle = { x: Math.min(Math.max(x, left), left + width), y: Math.min(Math.max(y, top), top + height) };
  }

  #followPointer() {
    const canvas = this.#marks;
    let grip = { x: 0, y: 0, middle: this.#middle, dragged: false };
    canvas.onpointerdown = (event) => {
      grip = { x: event.clientX, y: event.clientY, middle: this.#middle, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || this.#zoom === null) return this.onHover(this.#pointOf(event));
      const [across, down] = [event.clientX - grip.x, event.clientY - grip.y];
      grip.dragged ||= Math.hypot(across, down) > DRAG_AFTER;
      this.#moveTo(grip.middle.x - across / this.#zoom, grip.middle.y - down / this.#zoom);
      this.onChange();
    };
    canvas.onpointerleave = () => this.onHover(null);
    canvas.onclick = (event) => grip.dragged || this.onClick(this.#pointOf(event));
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page; a pinch comes with Ctrl
      event.preventDefault();
      const zoom = this.zoom * 2 ** -Math.min(Math.max(event.deltaY / 100, -0.5), 0.5);
      this.#zoomTo(Math.min(Math.max(zoom, ZOOMS[0]), ZOOMS[ZOOMS.length - 1]), this.#pointOf(event));
    };
  }
}
