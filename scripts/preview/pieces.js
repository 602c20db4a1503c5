import { counted, listed } from "./dom.js";
import { holds } from "./geometry.js";
/** @import { AtlasMap, Frame, Rect } from "../players/atlas.js" */
/** @import { Point } from "./geometry.js" */

/** @typedef {Rect & {index: number, page: number, users: Frame[]}} Piece */

const TURNS = ["", "mirrored", "flipped", "turned half round", "transposed", "rotated", "rotated", "transposed"];

/** Where each piece lies, and which frames draw it. */
export class Pieces {
  /**
   * @param {AtlasMap} map
   * @param {Frame[]} frames
   */
  constructor(map, frames) {
    /** @type {Piece[]} */
    this.all = map.pieces.map(([page, x, y, width, height], index) => ({
      index,
      page,
      x,
      y,
      width,
      height,
      users: [],
    }));
    /** @type {Piece[][]} */
    this.byPage = map.pages.map(() => []);
    for (const piece of this.all) this.byPage[piece.page].push(piece);
    for (const frame of frames) for (const piece of this.of(frame)) piece.users.push(frame);
  }

  /** @param {Frame} frame */
  of(frame) {
    return [...new Set(frame.draws.map((draw) => this.all[draw.piece]))];
  }

  /**
   * The draws of pieces that other frames draw too.
   * @param {Frame} frame
   */
  heldIn(frame) {
    return frame.draws.filter((draw) => this.all[draw.piece].users.length > 1);
  }

  /**
   * @param {number} page
   * @param {Point} point
   */
  at(page, point) {
    return this.byPage[page]?.find((piece) => holds(piece, point));
  }

  /**
   * @param {Piece} piece
   * @param {Frame} frame that is shown
   */
  describe({ index, page, x, y, width, height, users }, frame) {
    const draw = frame.draws.find((each) => each.piece === index);
    const others = users.length > 1 ? ` and ${counted(users.length - 1, "more frame")}` : "";
    return listed(
      `Piece ${index}`,
      this.byPage.length > 1 && `page ${page + 1}`,
      `${width} × ${height} at ${x}, ${y}`,
      TURNS[draw?.turn ?? 0],
      users.length && `in ${(draw ? frame : users[0]).name}${others}`,
    );
  }
}
