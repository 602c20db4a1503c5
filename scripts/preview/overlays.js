// The marks that can lie over a frame. Those of a frame are in its cell.
/** @import { Frame, Rect } from "../players/atlas.js" */
/** @import { Notes } from "./embedded.js" */

/**
 * Lines, margins and labels are as large at any zoom.
 * @typedef {object} Mark
 * @property {Rect} rect
 * @property {string} [stroke]
 * @property {string} [fill]
 * @property {number} [width] of the line
 * @property {number} [margin] between the rectangle and the line
 * @property {boolean} [dashed]
 * @property {boolean} [cross] at the rectangle's corner, in its place
 * @property {string} [label]
 */

const CROSS_ARM = 6;
export const GUIDE = "#8a90a666";
export const COLORS = { pivot: "#ff3d81", held: "#3d9bff", suspect: "#ff453a", box: "#ffd60a", slice: "#45dcb7" };

/**
 * A piece has one colour, on the frame and on the page.
 * @param {number} piece
 * @param {Rect} rect
 * @param {boolean} picked
 * @returns {Mark}
 */
export function pieceMark(piece, rect, picked) {
  const color = `hsl(${(piece * 137.5) % 360} 95% 60%`;
  return { rect, width: 2, stroke: `${color})`, fill: picked ? `${color} / 0.35)` : undefined };
}

/** @type {(rect: Rect) => Mark} */
export const heldMark = (rect) => ({ rect, stroke: COLORS.held, fill: `${COLORS.held}55` });

/** @type {(x: number, y: number, stroke: string, label?: string) => Mark} */
export const pointMark = (x, y, stroke, label) => ({ rect: { x, y, width: 0, height: 0 }, cross: true, stroke, label });

/**
 * They stand off from the pixels, which must be seen to be judged, and have a white rim for red art.
 * @param {Notes} notes
 * @returns {Mark[]}
 */
export const suspectMarks = ({ suspects = [] }) =>
  suspects.flatMap((rect) => [
    { rect, stroke: "#fff", width: 4, margin: 6 },
    { rect, stroke: COLORS.suspect, width: 2, margin: 5 },
  ]);

/**
 * @param {Frame} frame
 * @param {Notes} notes
 * @returns {Mark[]}
 */
export function gameMarks({ width, height }, { boxes = {}, points = {}, slice }) {
  const [left, top, right, bottom] = slice ?? [];
  const bands = [
    { x: left, y: 0, width: width - left - right, height },
    { x: 0, y: top, width, height: height - top - bottom },
  ];
  return [
    ...(slice ? bands.map((rect) => ({ rect, stroke: COLORS.slice, dashed: true })) : []),
    ...Object.entries(boxes).map(([label, [x, y, across, down]]) => ({
      rect: { x, y, width: across, height: down },
      stroke: COLORS.box,
      width: 1.5,
      label,
    })),
    ...Object.entries(points).map(([label, [x, y]]) => pointMark(x, y, COLORS.box, label)),
  ];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark whose rectangle is in the canvas's pixels
 */
export function drawMark(context, { rect: { x, y, width, height }, stroke = "", fill, label, ...look }) {
  const unit = devicePixelRatio;
  const [line, arm] = [Math.max(Math.round((look.width ?? 1) * unit), 1), Math.round(CROSS_ARM * unit)];
  const inset = line / 2 - Math.round((look.margin ?? 0) * unit);
  context.fillStyle = fill ?? stroke;
  context.strokeStyle = stroke;
  context.lineWidth = line;
  context.setLineDash(look.dashed ? [4 * unit, 3 * unit] : []);
  if (fill) context.fillRect(x, y, width, height);
  if (look.cross) {
    context.fillRect(x - arm, y - line, 2 * arm, 2 * line);
    context.fillRect(x - line, y - arm, 2 * line, 2 * arm);
  } else context.strokeRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
  if (!label) return;
  const [left, top] = look.cross ? [x + arm + unit, y - 8 * unit] : [x, y];
  context.font = `600 ${11 * unit}px system-ui, sans-serif`;
  context.fillRect(left, top, context.measureText(label).width + 8 * unit, 16 * unit);
  context.fillStyle = "#000";
  context.fillText(label, left + 4 * unit, top + 12 * unit);
}
