/** @typedef {(patch: Patch, left: number, top: number, right: number, bottom: number) => void} SpanReceiver */
/**
 * Whether a multisampled target needs spans. A piece that fills its cell has no cut, and keeps its smoothed outline.
 * @param {Frame} frame
 * @param {Affine} toScreen
 */
export function needsSpans({ draws, box, width, height }: Frame, { a, b, c, d }: Affine): boolean;
/**
 * @param {Affine} matrix
 * @returns {Affine}
 */
export function inverseOf({ a, b, c, d, tx, ty }: Affine): Affine;
/**
 * An upright frame has a span for each quad, and a turned one has about one for each piece in each row of pixels.
 * @param {Patch[]} patches
 * @param {Affine} toScreen from pixels from the pivot to the target's pixels
 * @param {number[]} view the left, top, right and bottom of the pixels that are wanted
 * @param {SpanReceiver} receive
 */
export function forEachSpan(patches: Patch[], toScreen: Affine, view: number[], receive: SpanReceiver): void;
/**
 * A frame's spans, in the form that `atlas.meshes` gives. They are right for this one placement only.
 * @param {Patch[]} patches
 * @param {Affine} toScreen from pixels from the pivot to the target's pixels
 * @param {number[]} [view] the left, top, right and bottom of the pixels that are wanted
 * @returns {PageMesh[]}
 */
export function spanMeshes(patches: Patch[], toScreen: Affine, view?: number[]): PageMesh[];
export type SpanReceiver = (patch: Patch, left: number, top: number, right: number, bottom: number) => void;
import type { Frame } from "./atlas.js";
import type { Affine } from "./mesh.js";
import type { Patch } from "./mesh.js";
import type { PageMesh } from "./mesh.js";
