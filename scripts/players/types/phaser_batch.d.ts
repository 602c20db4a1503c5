/**
 * Draws a sprite's frame with the WebGL renderer.
 * @param {any} sprite
 * @param {MeshAtlas} atlas
 * @param {Frame} frame
 * @param {Affine} toScreen from pixels from the pivot
 * @param {Edges | null} crop from the pivot
 * @param {any} context the camera in Phaser 3, and the drawing context in Phaser 4
 */
export function batchFrame(sprite: any, atlas: MeshAtlas, frame: Frame, toScreen: Affine, crop: Edges | null, context: any): void;
/**
 * Takes `quadVertices` and `quadTints` from a page's texture.
 */
export type QuadSink = {
    add: (texture: any) => void;
    end?: () => void;
};
import type { MeshAtlas } from "./mesh.js";
import type { Frame } from "./atlas.js";
import type { Affine } from "./mesh.js";
import type { Edges } from "./mesh.js";
