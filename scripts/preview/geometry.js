/** @import { Frame, Rect } from "../players/atlas.js" */

/** @typedef {{x: number, y: number}} Point */

/** @type {(rect: Rect, point: Point) => boolean} */
export const holds = (rect, { x, y }) =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

/** @type {(frame: Frame) => Rect} */
export const cellOf = ({ width, height }) => ({ x: 0, y: 0, width, height });

/** @type {(frame: Frame, rect: Rect) => Rect} */
export const fromPivot = ({ pivot }, rect) => ({ ...rect, x: rect.x - pivot.x, y: rect.y - pivot.y });

/** @type {(rect: Rect) => Point} */
export const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/**
 * The rectangle round a part of each frame, measured from their pivots.
 * @param {Frame[]} frames
 * @param {(frame: Frame) => Rect} partOf
 * @returns {Rect}
 */
export function extentOf(frames, partOf) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const frame of frames) {
    const part = partOf(frame);
    const [x, y] = [part.x - frame.pivot.x, part.y - frame.pivot.y];
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + part.width), Math.max(bottom, y + part.height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
