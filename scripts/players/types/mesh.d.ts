/**
 * @param {Patch[]} patches
 * @returns {PageMesh[]}
 */
export function meshesOf(patches: Patch[]): PageMesh[];
/**
 * @param {string | URL} address of the map
 * @param {LoadOptions & GpuOptions} [options]
 */
export function load(address: string | URL, options?: LoadOptions & GpuOptions): Promise<MeshAtlas>;
/** @import { AtlasMap, CompressedPage, Draw, Frame, FrameKey, LoadOptions, PageImage } from "./atlas.js" */
/** @import { GpuOptions } from "./gpu.js" */
/**
 * The triangles of a frame that come from one page.
 * @typedef {object} PageMesh
 * @property {number} page
 * @property {Float32Array} positions x and y in pixels from the pivot, with y down
 * @property {Float32Array} uvs from the page's top left corner
 * @property {Uint32Array} indices
 */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Edges */
/** @typedef {{a: number, b: number, c: number, d: number, tx: number, ty: number}} Affine gives (ax + cy + tx, bx + dy + ty) */
/**
 * The rectangles that one piece fills, in pixels from the pivot. Those of a frame never overlap.
 * @typedef {{page: number, quads: Edges[], toUv: Affine}} Patch
 */
/** Gives each frame as quads that lie straight on the pages, for any renderer. */
export class MeshAtlas extends Atlas {
    /**
     * @param {AtlasMap} map
     * @param {PageImage[]} images one for each page that is not in `compressed`, at the page's index
     * @param {CompressedPage[]} [compressed]
     */
    constructor(map: AtlasMap, images: PageImage[], compressed?: CompressedPage[]);
    /** The pages that were loaded in a GPU format, by index. They have no entry in `images`. */
    compressed: CompressedPage[];
    /**
     * One mesh for each page that the frame draws from: nearly always one, and none for an empty frame.
     * @param {FrameKey} key
     */
    meshes(key: FrameKey): PageMesh[];
    /**
     * The same area as rectangles, with one entry for each draw.
     * @param {FrameKey} key
     */
    patches(key: FrameKey): Patch[];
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
/**
 * gives (ax + cy + tx, bx + dy + ty)
 */
export type Affine = {
    a: number;
    b: number;
    c: number;
    d: number;
    tx: number;
    ty: number;
};
/**
 * The rectangles that one piece fills, in pixels from the pivot. Those of a frame never overlap.
 */
export type Patch = {
    page: number;
    quads: Edges[];
    toUv: Affine;
};
import type { LoadOptions } from "./atlas.js";
import type { GpuOptions } from "./gpu.js";
import { Atlas } from "./atlas.js";
import type { CompressedPage } from "./atlas.js";
import type { FrameKey } from "./atlas.js";
import type { AtlasMap } from "./atlas.js";
import type { PageImage } from "./atlas.js";
