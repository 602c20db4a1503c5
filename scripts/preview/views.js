import { byId, counted, element, inputById, listed, sizeOf } from "./dom.js";
import { cellOf, extentOf, fromPivot, holds } from "./geometry.js";
import { COLORS, gameMarks, GUIDE, heldMark, pieceMark, pointMark, suspectMarks } from "./overlays.js";
import { Pieces } from "./pieces.js";
import { Viewport } from "./viewport.js";
/** @import { Clip, Frame } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Embedded } from "./embedded.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Piece } from "./pieces.js" */
/** @import { Playhead } from "./playhead.js" */

const HINT = "Point at a piece, or press N, to find it in both views. Click one on the page to go to its frame.";

/** The frame beside the page, and the piece that is marked in both. */
export class Views {
  /** By the ids of their buttons. */
  shows = { matte: false, pieces: false, held: false, suspects: false, boxes: true };
  /** The GPU format of `atlas`, if it has one. */
  format = "";
  frameView = new Viewport(byId("frame-view"), "Frame");
  pageView = new Viewport(byId("page-view"), "Page");
  page = -1;
  /** The page follows the frame, until one is chosen. */
  following = true;
  #embedded;
  #playhead;
  #label;
  /** @type {Clip | Frame | undefined} what the frame's view is fitted to */
  #subject;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {{view: Viewport, point: Point} | undefined} */
  #pointer;
  /** @type {Piece | undefined} by a click or a key */
  #picked;

  /**
   * @param {CanvasAtlas} atlas
   * @param {Embedded} embedded
   * @param {Playhead} playhead
   * @param {(name: string) => HTMLElement} label
   */
  constructor(atlas, embedded, playhead, label) {
    this.atlas = atlas;
    this.pieces = new Pieces(embedded.map, atlas.frames);
    this.#embedded = embedded;
    this.#playhead = playhead;
    this.#label = label;
    this.pageView.onChange = () => this.repaint();
    for (const view of [this.frameView, this.pageView]) {
      view.onHover = (point) => {
        const before = this.#current();
        this.#pointer = point ? { view, point } : undefined;
        if (this.#current() !== before) this.#mark();
      };
      view.onClick = (point) => {
        this.#picked = this.#pieceAt({ view, point });
        if (view === this.pageView) this.visit();
        this.#mark();
      };
    }
    this.#setUpPages();
  }

  /** After a change of frame. */
  update() {
    const { clip, frame, stills } = this.#playhead;
    const subject = clip === stills ? frame : clip;
    if (subject !== this.#subject) {
      this.frameView.show(extentOf(clip === stills ? [frame] : clip.frames, cellOf));
      this.#subject = subject;
      this.following = true;
    }
    if (frame !== this.#frame && !this.#picked?.users.includes(frame)) this.#picked = undefined;
    this.#frame = frame;
    const elsewhere = frame.draws.length && frame.draws.every((draw) => draw.page !== this.page);
    if (this.following && elsewhere && this.#pointer?.view !== this.pageView) this.showPage(frame.draws[0].page);
    byId("frame-name").replaceChildren(this.#label(frame.name));
    byId("frame-facts").textContent = this.#describeFrame();
    this.frameView.paint((context) => this.atlas.draw(context, frame.index, 0, 0), this.shows.matte);
    this.#mark();
  }

  /** After a change of how things are shown. */
  repaint() {
    if (this.page >= 0) this.showPage(this.page);
    this.update();
  }

  /** @param {number} index */
  showPage(index) {
    const { image, width, height, bytes, data, gpu } = this.atlas.pages[index];
    const texture = this.#embedded.texture(this.format, index) && gpu?.find(({ format }) => format === this.format);
    const lacking = this.format && !texture && "the ordinary page";
    this.page = index;
    inputById("page").value = String(index);
    byId("page-facts").title = texture?.image ?? image;
    byId("page-facts").textContent = listed(
      `${width} × ${height}`,
      sizeOf(texture?.bytes ?? bytes),
      data && "data",
      lacking,
    );
    const whole = { x: 0, y: 0, width, height };
    const [view, pieces] = [this.pageView, this.pieces.byPage[index]];
    view.show(whole);
    view.paint((context) => context.drawImage(this.atlas.images[index], 0, 0), this.shows.matte);
    view.guide([
      ...[whole, ...(this.shows.pieces ? pieces : [])].map((rect) => ({ rect, stroke: GUIDE })),
      ...(this.shows.held ? pieces.filter(({ users }) => users.length > 1).map(heldMark) : []),
    ]);
  }

  /**
   * Picks another of the frame's pieces, or of the page's.
   * @param {number} step 0 picks none
   * @param {Viewport} view
   */
  pick(step, view) {
    const { frame } = this.#playhead;
    const list = view === this.pageView ? (this.pieces.byPage[this.page] ?? []) : this.pieces.of(frame);
    const at = this.#picked ? list.indexOf(this.#picked) : -1;
    this.#pointer = undefined;
    this.#picked = step ? list.at((at < 0 ? Math.min(step, 0) : at + step) % list.length) : undefined;
    if (step) this.#playhead.seek(this.#playhead.index);
    this.#mark();
    const draw = frame.draws.find(({ piece }) => piece === this.#picked?.index);
    if (draw) this.frameView.reveal(fromPivot(frame, draw.to));
    if (this.#picked) this.pageView.reveal(this.#picked);
    byId("spoken").textContent = this.#picked ? byId("piece").textContent : "";
  }

  /** Goes to the next frame that draws the picked piece. */
  visit() {
    const users = this.#picked?.users;
    if (users?.length) this.#playhead.find(users[(users.indexOf(this.#playhead.frame) + 1) % users.length]);
  }

  #setUpPages() {
    const [menu, { pages }] = [inputById("page"), this.atlas];
    menu.append(
      ...pages.map((_, value) => Object.assign(element("option", `${value + 1} of ${pages.length}`), { value })),
    );
    menu.hidden = pages.length < 2;
    menu.onchange = () => {
      this.following = false;
      this.#picked = this.#pointer = undefined;
      this.showPage(Number(menu.value));
      this.#mark();
    };
    if (pages.length) this.showPage(0);
  }

  #describeFrame() {
    const { clip, frame, index, stills } = this.#playhead;
    const { suspects } = this.#embedded.notes[frame.index];
    /** @type {(draws: Frame["draws"]) => number} */
    const area = (draws) => draws.reduce((sum, { to }) => sum + to.width * to.height, 0);
    return listed(
      `${frame.width} × ${frame.height}`,
      counted(frame.draws.length, "draw"),
      clip !== stills && `${Number(clip.durations[index].toFixed(1))} ms`,
      this.shows.held && `${Math.round((100 * area(this.pieces.heldIn(frame))) / (area(frame.draws) || 1))}% held`,
      this.shows.suspects && counted(suspects?.length ?? 0, "suspect"),
    );
  }

  /** @param {{view: Viewport, point: Point}} where */
  #pieceAt({ view, point }) {
    const { frame } = this.#playhead;
    if (view === this.pageView) return this.pieces.at(this.page, point);
    const draw = frame.draws.find(({ to }) => holds(fromPivot(frame, to), point));
    return draw && this.pieces.all[draw.piece];
  }

  #current() {
    return (this.#pointer && this.#pieceAt(this.#pointer)) ?? this.#picked;
  }

  #mark() {
    const [{ frame }, { shows }, current] = [this.#playhead, this, this.#current()];
    const notes = this.#embedded.notes[frame.index];
    if (current && current.page !== this.page) this.showPage(current.page);
    const draws = frame.draws.filter(({ piece }) => shows.pieces || piece === current?.index);
    const marks = [
      { rect: cellOf(frame), stroke: GUIDE },
      ...(shows.held ? this.pieces.heldIn(frame).map(({ to }) => heldMark(to)) : []),
      ...draws.map(({ piece, to }) => pieceMark(piece, to, piece === current?.index)),
      ...(shows.pieces ? [pointMark(frame.pivot.x, frame.pivot.y, COLORS.pivot)] : []),
      ...(shows.boxes ? gameMarks(frame, notes) : []),
      ...(shows.suspects ? suspectMarks(notes) : []),
    ];
    this.frameView.mark(marks, frame.pivot);
    const lit = new Set([...draws.map(({ piece }) => this.pieces.all[piece]), ...(current ? [current] : [])]);
    const here = [...lit].filter(({ page }) => page === this.page);
    this.pageView.mark(here.map((piece) => pieceMark(piece.index, piece, piece === current)));
    const idle = this.page < 0 ? "No page: every frame is empty." : HINT;
    byId("piece").textContent = current ? this.pieces.describe(current, frame) : idle;
  }
}
