/**
 * What a player holds on the graphics card.
 * @typedef {object} Resources
 * @property {WebGLProgram} program
 * @property {(WebGLUniformLocation | null)[]} uniforms
 * @property {WebGLTexture[]} textures
 * @property {Map<PageMesh, WebGLBuffer>} buffers
 * @property {WebGLBuffer} spans
 * @property {boolean} antialias
 */
/** Draws frames with plain WebGL 1 or 2, each in one call. It sets the program, texture, buffer and blending. */
export class WebGLPlayer {
    /**
     * @param {GL} gl
     * @param {MeshAtlas} atlas
     * @param {{filter?: "linear" | "nearest"}} [options]
     */
    constructor(gl: GL, atlas: MeshAtlas, { filter }?: {
        filter?: "linear" | "nearest";
    });
    /** One for each page: premultiplied, but for a data page, which holds its bytes as they are. */
    get textures(): WebGLTexture[];
    /**
     * Draws a frame with its pivot at (x, y), in pixels from the top left corner of the drawing buffer. With a
     * framebuffer of your own, they are from that corner of the viewport.
     * @param {FrameKey} key
     * @param {number} x
     * @param {number} y
     * @param {Placement} [placement]
     */
    draw(key: FrameKey, x: number, y: number, { scale, scaleX, scaleY, rotation, alpha }?: Placement): void;
    /** Frees what it holds on the graphics card. */
    dispose(): void;
    #private;
}
export type Placement = {
    scale?: number | undefined;
    /**
     * in place of `scale`; a negative one mirrors
     */
    scaleX?: number | undefined;
    scaleY?: number | undefined;
    /**
     * in radians, clockwise about the pivot
     */
    rotation?: number | undefined;
    alpha?: number | undefined;
};
/**
 * What a player holds on the graphics card.
 */
export type Resources = {
    program: WebGLProgram;
    uniforms: (WebGLUniformLocation | null)[];
    textures: WebGLTexture[];
    buffers: Map<PageMesh, WebGLBuffer>;
    spans: WebGLBuffer;
    antialias: boolean;
};
import type { FrameKey } from "./atlas.js";
import type { GL } from "./gpu.js";
import type { MeshAtlas } from "./mesh.js";
import type { PageMesh } from "./mesh.js";
