/**
 * @param {string | URL} address of the map
 * @param {LoadOptions} [options]
 */
export function load(address: string | URL, options?: LoadOptions): Promise<MeshAtlas>;
/** @import { Draw, Frame, FrameKey, LoadOptions, Page } from "./atlas.js" */
/**
 * The triangles of a frame that come from one page.
 * @typedef {object} PageMesh
 * @property {number} page
 * @property {Float32Array} positions x and y in pixels from the pivot, with y down
 * @property {Float32Array} uvs from the page's top left corner
 * @property {Uint32Array} indices
 */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Edges */
/** Gives each frame as quads that lie straight on the pages, for any renderer. */
export class MeshAtlas extends Atlas {
    /**
     * One mesh for each page that the frame draws from: nearly always one, and none for an empty frame.
     * @param {FrameKey} key
     */
    meshes(key: FrameKey): PageMesh[];
    #private;
}
/**
 * The triangles of a frame that come from one page.
 */
export type PageMesh = {
    page: number;
    /**
     * x and y in pixels from the pivot, with y down
     */
    positions: Float32Array;
    /**
     * from the page's top left corner
     */
    uvs: Float32Array;
    indices: Uint32Array;
};
export type Edges = [left: number, top: number, right: number, bottom: number];
import type { LoadOptions } from "./atlas.js";
import { Atlas } from "./atlas.js";
import type { FrameKey } from "./atlas.js";
