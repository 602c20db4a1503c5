/**
 * @param {Page} page
 * @param {Blob} file
 * @returns {Promise<ImageBitmap>}
 */
export function decodePage(page: Page, file: Blob): Promise<ImageBitmap>;
/**
 * Fetches a map and its pages. Progress counts the map's own byte sizes, so it needs no Content-Length. A query
 * on the map's address, such as `?v=2`, is put on the pages' too, and so is each page's hash.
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
 * @property {number} [resolution]
 * @property {Page[]} pages
 * @property {number[][]} pieces
 * @property {MapFrame[]} frames
 * @property {Record<string, {frames: number[], durations: number[], loop: boolean, events?: [number, string][]}>} clips
 */
/**
 * @typedef {object} MapFrame
 * @property {string} name
 * @property {number[]} size
 * @property {number[]} box
 * @property {number[]} pivot
 * @property {number[][]} draws
 * @property {Record<string, number[]>} [boxes]
 * @property {Record<string, number[]>} [points]
 * @property {number[]} [slice]
 * @property {any} [meta]
 */
/**
 * @typedef {object} Page
 * @property {string} image
 * @property {number} width
 * @property {number} height
 * @property {number} bytes
 * @property {string} [hash]
 * @property {number} border
 * @property {boolean} bled
 * @property {boolean} [data]
 * @property {number} [mipmaps]
 * @property {{format: string, image: string, bytes: number, hash?: string, premultiplied: boolean}[]} [gpu]
 */
/**
 * A page in a GPU format, premultiplied.
 * @typedef {{format: string, levels: {width: number, height: number, data: Uint8Array}[]}} CompressedPage
 */
/** @typedef {{image: string, bytes: number, hash?: string, read: (file: ArrayBuffer) => CompressedPage}} PageReader */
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
 * Its lengths are in pixels of the full size, whatever the atlas's `resolution`.
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} index
 * @property {number} width of its cell
 * @property {number} height
 * @property {Rect} box round its pieces, in the cell
 * @property {{x: number, y: number}} pivot in the cell
 * @property {Draw[]} draws
 * @property {Record<string, Rect>} boxes by name, from the pivot
 * @property {Record<string, {x: number, y: number}>} points by name, from the pivot
 * @property {{left: number, top: number, right: number, bottom: number}} [slice] the insets of a nine-slice
 * @property {any} [meta]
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
     * @param {[number, string][]} [events] a place in `frames` and a name, in playing order
     */
    constructor(name: string, frames: Frame[], durations: number[], loop: boolean, events?: [number, string][]);
    name: string;
    frames: Frame[];
    durations: number[];
    loop: boolean;
    /** Of one pass, in milliseconds. */
    duration: number;
    /** Each happens as the frame at `index` starts to show, `time` milliseconds into a pass. */
    events: {
        name: string;
        index: number;
        time: number;
    }[];
    /**
     * The place in `frames` at a time since the start. A clip that does not loop holds its last frame.
     * @param {number} time in milliseconds
     */
    indexAt(time: number): number;
    /** @param {number} time in milliseconds since the start */
    frameAt(time: number): Frame;
    /**
     * The names of the events that happen as the time moves on, in order. If each call starts where the last one ended,
     * each event is given once in each pass, however long the steps are. Time may also run backwards.
     * @param {number} from in milliseconds since the start
     * @param {number} to
     * @returns {string[]}
     */
    eventsBetween(from: number, to: number): string[];
    #private;
}
/** A map and its decoded pages. */
export class Atlas {
    /**
     * @param {AtlasMap} map
     * @param {PageImage[]} images one for each page
     */
    constructor(map: AtlasMap, images: PageImage[]);
    map: AtlasMap;
    /** The pages' pixels for each pixel of the full size. */
    resolution: number;
    pages: Page[];
    images: PageImage[];
    frames: Frame[];
    /** @type {Map<string, Clip>} */
    clips: Map<string, Clip>;
    /** @param {FrameKey} key */
    frame(key: FrameKey): Frame;
    /** @param {string} name */
    clip(name: string): Clip;
    /**
     * A frame's `box`, or a draw's `to`, in the atlas's own pixels.
     * @param {Rect} rect
     * @returns {Rect}
     */
    pixelsOf(rect: Rect): Rect;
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
    resolution?: number | undefined;
    pages: Page[];
    pieces: number[][];
    frames: MapFrame[];
    clips: Record<string, {
        frames: number[];
        durations: number[];
        loop: boolean;
        events?: [number, string][];
    }>;
};
export type MapFrame = {
    name: string;
    size: number[];
    box: number[];
    pivot: number[];
    draws: number[][];
    boxes?: Record<string, number[]> | undefined;
    points?: Record<string, number[]> | undefined;
    slice?: number[] | undefined;
    meta?: any;
};
export type Page = {
    image: string;
    width: number;
    height: number;
    bytes: number;
    hash?: string | undefined;
    border: number;
    bled: boolean;
    data?: boolean | undefined;
    mipmaps?: number | undefined;
    gpu?: {
        format: string;
        image: string;
        bytes: number;
        hash?: string;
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
    hash?: string;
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
/**
 * Its lengths are in pixels of the full size, whatever the atlas's `resolution`.
 */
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
    /**
     * by name, from the pivot
     */
    boxes: Record<string, Rect>;
    /**
     * by name, from the pivot
     */
    points: Record<string, {
        x: number;
        y: number;
    }>;
    /**
     * the insets of a nine-slice
     */
    slice?: {
        left: number;
        top: number;
        right: number;
        bottom: number;
    } | undefined;
    meta?: any;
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
