/**
 * The options for an `AnimatedSprite` that plays one clip.
 * @typedef {object} SheetClip
 * @property {import("pixi.js").FrameObject[]} textures
 * @property {boolean} loop
 * @property {boolean} updateAnchor
 * @property {boolean} autoPlay
 */
/**
 * A frame's game data, in the units of its sprite and from its cell's top left corner.
 * @typedef {object} FrameData
 * @property {Record<string, [x: number, y: number, width: number, height: number]>} [boxes]
 * @property {Record<string, [x: number, y: number]>} [points]
 * @property {any} [meta]
 */
/**
 * All pages of one atlas. Everything is by name, and no other atlas shares the names.
 * @typedef {object} Sheet
 * @property {Record<string, import("pixi.js").Texture>} textures
 * @property {Record<string, import("pixi.js").Texture[]>} animations
 * @property {Record<string, SheetClip>} clips
 * @property {Record<string, [position: number, name: string][]>} events by clip; positions count from 0
 * @property {Record<string, FrameData>} frames by a texture's `label`
 */
/** @typedef {{ frames: string[], durations: number[], loop: boolean, events?: [number, string][] }} ClipEntry */
/**
 * Loads NAME.pixi.json with all its pages.
 * @param {string | import("pixi.js").UnresolvedAsset} source as for `Assets.load`
 * @returns {Promise<Sheet>}
 */
export function loadSheet(source: string | import("pixi.js").UnresolvedAsset): Promise<Sheet>;
/**
 * The options for an `AnimatedSprite` that plays one clip.
 */
export type SheetClip = {
    textures: import("pixi.js").FrameObject[];
    loop: boolean;
    updateAnchor: boolean;
    autoPlay: boolean;
};
/**
 * A frame's game data, in the units of its sprite and from its cell's top left corner.
 */
export type FrameData = {
    boxes?: Record<string, [x: number, y: number, width: number, height: number]> | undefined;
    points?: Record<string, [x: number, y: number]> | undefined;
    meta?: any;
};
/**
 * All pages of one atlas. Everything is by name, and no other atlas shares the names.
 */
export type Sheet = {
    textures: Record<string, import("pixi.js").Texture>;
    animations: Record<string, import("pixi.js").Texture[]>;
    clips: Record<string, SheetClip>;
    /**
     * by clip; positions count from 0
     */
    events: Record<string, [position: number, name: string][]>;
    /**
     * by a texture's `label`
     */
    frames: Record<string, FrameData>;
};
export type ClipEntry = {
    frames: string[];
    durations: number[];
    loop: boolean;
    events?: [number, string][];
};
