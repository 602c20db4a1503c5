import { byId, counted, element, inputById, sizeOf } from "./dom.js";
import { extentOf } from "./strips.js";
import { Viewport } from "./viewport.js";
/** @import { AtlasMap, Clip, Frame, Rect } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Playhead } from "./playhead.js" */
/** @import { Point } from "./viewport.js" */

const GUIDE = "#8a90a666";
const TURNS = ["", "mirrored", "flipped", "turned half round", "transposed", "rotated", "rotated", "transposed"];
const HINT = "Point at a piece to find it in both views. Click one on the page to go to its frame.";

/** @type {(rect: Rect, point: Point) => boolean} */
const holds = (rect, { x, y }) => x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

/** @type {(frame: Frame) => Rect} */
const cellOf = ({ width, height }) => ({ x: 0, y: 0, width, height });

/** @type {(frame: Frame, rect: Rect) => Rect} */
const fromPivot = ({ pivot }, rect) => ({ ...rect, x: rect.x - pivot.x, y: rect.y - pivot.y });

/** The frame beside the page. A piece has one colour in both. */
export class Views {
  matte = false;
  outlines = false;
  #atlas;
  #playhead;
  #pieces;
  #frameView = new Viewport(byId("frame-view"));
  #pageView = new Viewport(byId("page-view"));
  /** @type {Frame[][]} those that draw each piece */
  #users;
  /** @type {Clip | Frame | undefined} what the frame's view is fitted to */
  #subject;
  #page = -1;
  /** The page follows the frame, until one is chosen. */
  #following = true;
  #hovered = -1;

  /**
   * @param {CanvasAtlas} atlas
   * @param {AtlasMap} map
   * @param {Playhead} playhead
   */
  constructor(atlas, map, playhead) {
    this.#atlas = atlas;
    this.#playhead = playhead;
    this.#pieces = map.pieces.map(([page, x, y, width, height]) => ({ page, x, y, width, height }));
    this.#users = map.pieces.map(() => []);
    for (const frame of atlas.frames) {
      for (const piece of new Set(frame.draws.map((draw) => draw.piece))) this.#users[piece].push(frame);
    }
    this.#frameView.onChange = () => this.update();
    this.#pageView.onChange = () => this.repaint();
    this.#frameView.onHover = (point) => {
      const { frame } = playhead;
      this.#hover(frame.draws.find((draw) => point && holds(fromPivot(frame, draw.to), point))?.piece ?? -1);
    };
    this.#pageView.onHover = (point) => this.#hover(this.#pieceAt(point));
    this.#pageView.onClick = (point) => {
      const users = this.#users[this.#pieceAt(point)];
      if (users?.length) playhead.find(users[(users.indexOf(playhead.frame) + 1) % users.length]);
    };
    this.#setUpPages();
  }

  /** After a change of frame. */
  update() {
    const { clip, frame, index, stills } = this.#playhead;
    const subject = clip === stills ? frame : clip;
    if (subject !== this.#subject) {
      this.#frameView.show(extentOf(clip === stills ? [frame] : clip.frames, cellOf));
      this.#subject = subject;
      this.#following = true;
    }
    const elsewhere = frame.draws.length && frame.draws.every((draw) => draw.page !== this.#page);
    if (this.#following && elsewhere) this.#showPage(frame.draws[0].page);
    const duration = clip === stills ? "" : ` · ${Number(clip.durations[index].toFixed(1))} ms`;
    byId("frame-name").textContent = byId("frame-name").title = frame.name;
    byId("frame-facts").textContent =
      `${frame.width} × ${frame.height} · ${counted(frame.draws.length, "draw")}${duration}`;
    this.#frameView.paint((context) => this.#atlas.draw(context, frame, 0, 0), this.matte);
    this.#mark();
  }

  /** After a change of how things are shown. */
  repaint() {
    this.#paintPage();
    this.update();
  }

  #setUpPages() {
    const [menu, { pages }] = [inputById("page"), this.#atlas];
    menu.append(...pages.map((page) => element("option", page.image)));
    menu.hidden = pages.length < 2;
    byId("page-name").hidden = !menu.hidden;
    byId("page-name").textContent = pages[0]?.image ?? "No page: every frame is empty";
    menu.onchange = () => {
      this.#following = false;
      this.#showPage([...menu.querySelectorAll("option")].findIndex((option) => option.selected));
      this.#mark();
    };
    if (pages.length) this.#showPage(0);
  }

  /** @param {number} index */
  #showPage(index) {
    const { width, height, bytes, data } = this.#atlas.pages[index];
    this.#page = index;
    inputById("page").querySelectorAll("option")[index].selected = true;
    byId("page-facts").textContent = `${width} × ${height} · ${sizeOf(bytes)}${data ? " · data" : ""}`;
    this.#pageView.show({ x: 0, y: 0, width, height });
    this.#paintPage();
  }

  #paintPage() {
    const image = this.#atlas.images[this.#page];
    this.#pageView.paint((context) => image && context.drawImage(image, 0, 0), this.matte);
  }

  /** @param {Point | null} point on the page */
  #pieceAt(point) {
    return this.#pieces.findIndex((piece) => point && piece.page === this.#page && holds(piece, point));
  }

  /** @param {number} piece */
  #hover(piece) {
    if (piece === this.#hovered) return;
    this.#hovered = piece;
    this.#mark();
  }

  #describeHovered() {
    const [piece, users] = [this.#pieces[this.#hovered], this.#users[this.#hovered]];
    if (!piece) return this.#pieces.length ? HINT : "";
    const turn = TURNS[this.#playhead.frame.draws.find((draw) => draw.piece === this.#hovered)?.turn ?? 0];
    const others = users.length > 1 ? ` and ${counted(users.length - 1, "more frame")}` : "";
    const place = `Piece ${this.#hovered} · ${piece.width} × ${piece.height} at ${piece.x}, ${piece.y}`;
    return [place, turn, users.length && `in ${users[0].name}${others}`].filter(Boolean).join(" · ");
  }

  #mark() {
    const { frame } = this.#playhead;
    const shown = frame.draws.filter((draw) => this.outlines || draw.piece === this.#hovered);
    /** @type {(piece: number, rect: Rect, width: number) => Parameters<Viewport["mark"]>[0][0]} */
    const outline = (piece, rect, width) => {
      const color = `hsl(${(piece * 137.5) % 360} 95% 60%`;
      return { rect, width, stroke: `${color})`, fill: piece === this.#hovered ? `${color} / 0.35)` : undefined };
    };
    const arm = 6 / this.#frameView.zoom;
    const pivot = [
      { x: -arm, y: -arm / 6, width: 2 * arm, height: arm / 3 },
      { x: -arm / 6, y: -arm, width: arm / 3, height: 2 * arm },
    ];
    this.#frameView.mark([
      { rect: fromPivot(frame, cellOf(frame)), stroke: GUIDE },
      ...shown.map((draw) => outline(draw.piece, fromPivot(frame, draw.to), 1.5)),
      ...(this.outlines ? pivot.map((rect) => ({ rect, fill: "#ff3d81" })) : []),
    ]);
    const lit = new Set([...shown.map((draw) => draw.piece), this.#hovered]);
    const here = this.#pieces.map((rect, piece) => ({ rect, piece })).filter(({ rect }) => rect.page === this.#page);
    const others = this.outlines ? here.filter(({ piece }) => !lit.has(piece)) : [];
    const veil = `${getComputedStyle(document.body).getPropertyValue("--back")}80`;
    this.#pageView.mark([
      ...(this.#page < 0 ? [] : [{ rect: { x: 0, y: 0, ...this.#atlas.pages[this.#page] }, stroke: GUIDE }]),
      ...others.map(({ rect }) => ({ rect, stroke: GUIDE, fill: veil })),
      ...here.filter(({ piece }) => lit.has(piece)).map(({ piece, rect }) => outline(piece, rect, 2)),
    ]);
    byId("piece").textContent = this.#describeHovered();
  }
}
