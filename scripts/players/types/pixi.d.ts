/**
 * One texture for each page, which all sprites of the atlas share. For pixel art, set each `source.scaleMode`.
 * @param {MeshAtlas} atlas
 * @returns {Texture[]}
 */
export function texturesOf(atlas: MeshAtlas): Texture[];
/** A PixiJS 8 object that shows a frame or plays a clip. Its position is where the frame's pivot goes. */
export class AtlasSprite extends Container<import("pixi.js").ContainerChild> {
    /**
     * @param {MeshAtlas} atlas
     * @param {FrameKey} [frame]
     */
    constructor(atlas: MeshAtlas, frame?: FrameKey);
    /** @type {Clip | null} the clip that is playing */
    clip: Clip | null;
    /** In milliseconds since the clip's start. */
    time: number;
    /** 2 plays twice as fast, and 0 pauses. */
    speed: number;
    /** @type {(() => void) | null} called when a clip that does not loop has ended */
    onComplete: (() => void) | null;
    /** @type {((name: string) => void) | null} called for each event of the clip that `update` passes */
    onEvent: ((name: string) => void) | null;
    atlas: MeshAtlas;
    /** The frame that is shown. */
    get frame(): Frame;
    /**
     * Stops playing, and shows one frame.
     * @param {FrameKey} key
     */
    show(key: FrameKey): void;
    /**
     * Starts a clip, which `update` then moves on.
     * @param {string} name
     */
    play(name: string): void;
    /** @param {{deltaMS: number}} ticker */
    update({ deltaMS }: {
        deltaMS: number;
    }): void;
    #private;
}
export type Renderer = import("pixi.js").Renderer;
import type { MeshAtlas } from "./mesh.js";
import { Texture } from "pixi.js";
import { Container } from "pixi.js";
import type { Clip } from "./atlas.js";
import type { Frame } from "./atlas.js";
import type { FrameKey } from "./atlas.js";
