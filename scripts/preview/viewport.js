import { byId, freshContext } from "./dom.js";
import { middleOf } from "./geometry.js";
import { drawMark } from "./overlays.js";
/** @import { Rect } from "../players/atlas.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Mark } from "./overlays.js" */

/**
 * @typedef {object} Camera
 * @property {Rect} subject
 * @property {number | null} zoom null fits the subject
 * @property {Point} middle the point of the subject that is in the middle
 */

const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const FIT_MARGIN = 14;
const [DRAG_AFTER, PAN_STEP] = [4, 48];

/** A picture that can be zoomed and dragged, with two layers of marks over it. */
export class Viewport {
  /** @type {Camera} */
  camera = { subject: { x: 0, y: 0, width: 1, height: 1 }, zoom: null, middle: { x: 0, y: 0 } };
  #root;
  /** @type {HTMLCanvasElement} */
  #picture;
  /** @type {HTMLCanvasElement} */
  #guides;
  /** @type {HTMLCanvasElement} */
  #marks;
  onChange = () => {};
  /** @type {(point: Point | null) => void} */
  onHover = () => {};
  /** @type {(point: Point) => void} */
  onClick = () => {};

  /**
   * @param {HTMLElement} card it goes above the card's last bar
   * @param {string} name
   */
  constructor(card, name) {
    card.lastElementChild?.before(/** @type {HTMLTemplateElement} */ (byId("viewport")).content.cloneNode(true));
    this.#root = /** @type {HTMLElement} */ (card.querySelector(".viewport"));
    this.#root.id = `${card.id}port`;
    this.#root.setAttribute("aria-label", `${name}: Shift and the arrow keys pan, plus and minus zoom`);
    [this.#picture, this.#guides, this.#marks] = this.#root.querySelectorAll("canvas");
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
    const fitting = Math.max(
      Math.min(across / this.camera.subject.width, down / this.camera.subject.height, 16),
      0.001,
    );
    return this.camera.zoom ?? (fitting >= 1 ? Math.floor(fitting) : fitting);
  }

  /**
   * A subject of another size is fitted anew.
   * @param {Rect} subject
   */
  show(subject) {
    const { subject: old, middle, zoom } = this.camera;
    const alike = subject.width === old.width && subject.height === old.height;
    const kept = { x: middle.x + subject.x - old.x, y: middle.y + subject.y - old.y };
    Object.assign(this.camera, {
      subject,
      zoom: alike ? zoom : null,
      middle: alike && zoom ? kept : middleOf(subject),
    });
  }

  /** @param {Viewport} other from now on, both show the same place */
  share(other) {
    this.camera = other.camera;
  }

  /** @param {Camera} camera from before a reload */
  restore({ zoom, middle }) {
    this.#zoomTo(zoom);
    if (zoom) this.#moveTo(middle.x, middle.y);
    this.onChange();
  }

  /** @param {Element} target */
  holds(target) {
    return this.#root.contains(target);
  }

  /** @param {"in" | "out" | "level" | "fit"} button */
  press(button) {
    this.#button(button).click();
  }

  /**
   * @param {number} across in steps
   * @param {number} down
   */
  pan(across, down) {
    const [{ x, y }, zoom] = [this.camera.middle, (this.camera.zoom = this.zoom)];
    this.#moveTo(x + (across * PAN_STEP) / zoom, y + (down * PAN_STEP) / zoom);
    this.onChange();
  }

  /** @param {Rect} rect whose middle is brought into sight */
  reveal(rect) {
    const [{ x, y }, { middle, zoom }] = [middleOf(rect), this.camera];
    const { clientWidth, clientHeight } = this.#marks;
    if (
      !zoom ||
      (2 * zoom * Math.abs(x - middle.x) < clientWidth && 2 * zoom * Math.abs(y - middle.y) < clientHeight)
    ) {
      return;
    }
    this.#moveTo(x, y);
    this.onChange();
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
    this.#root.classList.toggle("zoomed", this.camera.zoom !== null);
  }

  /**
   * Replaces the upper marks.
   * @param {Mark[]} marks
   * @param {Point} [origin] the subject's, among their rectangles
   */
  mark(marks, origin) {
    this.#draw(this.#marks, marks, origin);
  }

  /** @param {Mark[]} marks the lower ones, which may be many, as they seldom change */
  guide(marks) {
    this.#draw(this.#guides, marks);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Mark[]} marks
   */
  #draw(canvas, marks, origin = { x: 0, y: 0 }) {
    const context = freshContext(canvas);
    const { scale, ...corner } = this.#placement();
    /** @type {(axis: "x" | "y", start: number, length: number) => number[]} */
    const span = (axis, start, length) =>
      [start, start + length]
        .map((end) => Math.round(corner[axis] + (end - origin[axis]) * scale))
        .sort((a, b) => a - b);
    for (const mark of marks) {
      const [[x, right], [y, bottom]] = [
        span("x", mark.rect.x, mark.rect.width),
        span("y", mark.rect.y, mark.rect.height),
      ];
      drawMark(context, { ...mark, rect: { x, y, width: right - x, height: bottom - y } });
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
      Math.round((side * devicePixelRatio) / 2 + (this.camera.subject[axis] - this.camera.middle[axis]) * scale) -
      this.camera.subject[axis] * scale;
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
  #zoomTo(zoom, fixed = this.camera.middle) {
    const kept = zoom ? this.zoom / zoom : 0;
    this.camera.zoom = zoom;
    if (zoom)
      this.#moveTo(
        fixed.x + (this.camera.middle.x - fixed.x) * kept,
        fixed.y + (this.camera.middle.y - fixed.y) * kept,
      );
    else this.camera.middle = middleOf(this.camera.subject);
    this.onChange();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    const { x: left, y: top, width, height } = this.camera.subject;
    this.camera.middle = { x: Math.min(Math.max(x, left), left + width), y: Math.min(Math.max(y, top), top + height) };
  }

  #followPointer() {
    const canvas = this.#marks;
    let grip = { x: 0, y: 0, middle: this.camera.middle, dragged: false };
    canvas.onpointerdown = (event) => {
      grip = { x: event.clientX, y: event.clientY, middle: this.camera.middle, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || this.camera.zoom === null)
        return this.onHover(this.#pointOf(event));
      const [across, down] = [event.clientX - grip.x, event.clientY - grip.y];
      grip.dragged ||= Math.hypot(across, down) > DRAG_AFTER;
      this.#moveTo(grip.middle.x - across / this.camera.zoom, grip.middle.y - down / this.camera.zoom);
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
