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
    /**
     * @param {AtlasMap} map
     * @param {PageImage[]} images one for each page
     * @param {CanvasOptions} [options]
     */
    constructor(map: AtlasMap, images: PageImage[], { scratch }?: CanvasOptions);
    /**
     * Draws a frame with its pivot at (x, y). The context's transform, alpha and smoothing apply.
     * @param {Context} context
     * @param {FrameKey} key
     * @param {number} x
     * @param {number} y
     */
    draw(context: Context, key: FrameKey, x: number, y: number, scale?: number): void;
    /**
     * Draws a frame as `drawImage` would draw its whole cell.
     * @param {Context} context
     * @param {FrameKey} key
     * @param {number} x
     * @param {number} y
     * @param {number} [width]
     * @param {number} [height]
     */
    drawCell(context: Context, key: FrameKey, x: number, y: number, width?: number, height?: number): void;
    /** The bytes of decoded pixels that are held now. */
    get memory(): {
        pages: number;
        scratch: number;
        total: number;
    };
    #private;
}
export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
export type CanvasOptions = {
    /**
     * how many rebuilt frames to keep; 4 by default
     */
    scratch?: number | undefined;
};
import { Atlas } from "./atlas.js";
import type { FrameKey } from "./atlas.js";
import type { AtlasMap } from "./atlas.js";
import type { PageImage } from "./atlas.js";
