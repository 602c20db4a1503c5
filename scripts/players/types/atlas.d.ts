/**
 * @param {Page} page
 * @param {Blob} file
 * @returns {Promise<ImageBitmap>}
 */
export function decodePage(page: Page, file: Blob): Promise<ImageBitmap>;
/**
 * Fetches a map and its pages. Progress counts the map's own byte sizes, so it needs no Content-Length. A query
 * on the map's address, such as `?v=2`, is put on the pages' too.
 * @param {string | URL} address
 * @param {LoadOptions} [options]
 * @param {(pages: Page[]) => (PageReader | undefined)[]} [choose] files to try before the ordinary pages
 * @returns {Promise<{map: AtlasMap, images: ImageBitmap[], compressed: CompressedPage[]}>} each page is in one list
 */
export function fetchAtlas(address: string | URL, { onProgress, signal }?: LoadOptions, choose?: (pages: Page[]) => (PageReader | undefined)[]): Promise<{
    map: AtlasMap;
    images: ImageBitmap[];
    compressed: CompressedPage[];
}>;
/**
 * The map as atlasrun writes it.
 * @typedef {object} AtlasMap
 * @property {string} format
 * @property {number} version
 * @property {Page[]} pages
 * @property {number[][]} pieces
 * @property {{name: string, size: number[], box: number[], pivot: number[], draws: number[][]}[]} frames
 * @property {Record<string, {frames: number[], durations: number[], loop: boolean}>} clips
 */
/**
 * @typedef {object} Page
 * @property {string} image
 * @property {number} width
 * @property {number} height
 * @property {number} bytes
 * @property {number} border
 * @property {boolean} bled
 * @property {boolean} [data]
 * @property {number} [mipmaps]
 * @property {{format: string, image: string, bytes: number, premultiplied: boolean}[]} [gpu]
 */
/**
 * A page in a GPU format, premultiplied.
 * @typedef {{format: string, levels: {width: number, height: number, data: Uint8Array}[]}} CompressedPage
 */
/** @typedef {{image: string, bytes: number, read: (file: ArrayBuffer) => CompressedPage}} PageReader */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {ImageBitmap | HTMLImageElement} PageImage */
/**
 * A piece of a page at its place in a cell.
 * @typedef {object} Draw
 * @property {number} piece
 * @property {number} page
 * @property {Rect} from on the page
 * @property {Rect} to in the cell
 * @property {number} turn transposed if `turn & 4`, then mirrored across if `turn & 1` and down if `turn & 2`
 */
/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} index
 * @property {number} width of its cell
 * @property {number} height
 * @property {Rect} box round its pieces, in the cell
 * @property {{x: number, y: number}} pivot in the cell
 * @property {Draw[]} draws
 */
/** @typedef {Frame | string | number} FrameKey a frame, its name or its index */
/**
 * @typedef {object} LoadOptions
 * @property {(loaded: number, total: number) => void} [onProgress] gets the bytes of all pages
 * @property {AbortSignal} [signal]
 */
export class Clip {
    /**
     * @param {string} name
     * @param {Frame[]} frames
     * @param {number[]} durations in milliseconds
     * @param {boolean} loop
     */
    constructor(name: string, frames: Frame[], durations: number[], loop: boolean);
    name: string;
    frames: Frame[];
    durations: number[];
    loop: boolean;
    /** Of one pass, in milliseconds. */
    duration: number;
    /**
     * The place in `frames` at a time since the start. A clip that does not loop holds its last frame.
     * @param {number} time in milliseconds
     */
    indexAt(time: number): number;
    /** @param {number} time in milliseconds since the start */
    frameAt(time: number): Frame;
    #private;
}
/** A map and its decoded pages. */
export class Atlas {
    /**
     * @param {AtlasMap} map
     * @param {PageImage[]} images one for each page
     */
    constructor(map: AtlasMap, images: PageImage[]);
    pages: Page[];
    images: PageImage[];
    frames: Frame[];
    /** @type {Map<string, Clip>} */
    clips: Map<string, Clip>;
    /** @param {FrameKey} key */
    frame(key: FrameKey): Frame;
    /** @param {string} name */
    clip(name: string): Clip;
    /** Frees the decoded pages at once. */
    dispose(): void;
    #private;
}
/**
 * The map as atlasrun writes it.
 */
export type AtlasMap = {
    format: string;
    version: number;
    pages: Page[];
    pieces: number[][];
    frames: {
        name: string;
        size: number[];
        box: number[];
        pivot: number[];
        draws: number[][];
    }[];
    clips: Record<string, {
        frames: number[];
        durations: number[];
        loop: boolean;
    }>;
};
export type Page = {
    image: string;
    width: number;
    height: number;
    bytes: number;
    border: number;
    bled: boolean;
    data?: boolean | undefined;
    mipmaps?: number | undefined;
    gpu?: {
        format: string;
        image: string;
        bytes: number;
        premultiplied: boolean;
    }[] | undefined;
};
/**
 * A page in a GPU format, premultiplied.
 */
export type CompressedPage = {
    format: string;
    levels: {
        width: number;
        height: number;
        data: Uint8Array;
    }[];
};
export type PageReader = {
    image: string;
    bytes: number;
    read: (file: ArrayBuffer) => CompressedPage;
};
export type Rect = {
    x: number;
    y: number;
    width: number;
    height: number;
};
export type PageImage = ImageBitmap | HTMLImageElement;
/**
 * A piece of a page at its place in a cell.
 */
export type Draw = {
    piece: number;
    page: number;
    /**
     * on the page
     */
    from: Rect;
    /**
     * in the cell
     */
    to: Rect;
    /**
     * transposed if `turn & 4`, then mirrored across if `turn & 1` and down if `turn & 2`
     */
    turn: number;
};
export type Frame = {
    name: string;
    index: number;
    /**
     * of its cell
     */
    width: number;
    height: number;
    /**
     * round its pieces, in the cell
     */
    box: Rect;
    /**
     * in the cell
     */
    pivot: {
        x: number;
        y: number;
    };
    draws: Draw[];
};
/**
 * a frame, its name or its index
 */
export type FrameKey = Frame | string | number;
export type LoadOptions = {
    /**
     * gets the bytes of all pages
     */
    onProgress?: ((loaded: number, total: number) => void) | undefined;
    signal?: AbortSignal | undefined;
};
