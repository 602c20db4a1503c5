/**
 * Makes a loaded atlas a texture of the game, with a frame of its cell's size for each frame.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {MeshAtlas} atlas
 * @returns {Phaser.Textures.Texture}
 */
export function addAtlas(scene: Phaser.Scene, key: string, atlas: MeshAtlas): Phaser.Textures.Texture;
/**
 * Queues an atlas in the scene's loader, as `this.load.atlas` does. Call it in `preload`.
 * @param {Phaser.Scene} scene
 * @param {string} key for the texture
 * @param {string} url of the map
 * @param {LoadOptions & GpuOptions} [options]
 */
export function loadAtlas(scene: Phaser.Scene, key: string, url: string, options?: LoadOptions & GpuOptions): void;
/**
 * The atlas behind a texture, if `loadAtlas` or `addAtlas` made it.
 * @param {Phaser.Textures.Texture} texture
 */
export function atlasOf(texture: Phaser.Textures.Texture): MeshAtlas | undefined;
/**
 * A clip as an animation, which all sprites of the atlas share. It has no global key, so atlases cannot clash.
 * @param {Phaser.Textures.Texture} texture
 * @param {string} name
 */
export function animationOf(texture: Phaser.Textures.Texture, name: string): Phaser.Animations.Animation | undefined;
/**
 * The names of the events at one step of such an animation.
 * @param {Phaser.Animations.Animation} animation
 * @param {Phaser.Animations.AnimationFrame} step
 */
export function eventsAt(animation: Phaser.Animations.Animation, step: Phaser.Animations.AnimationFrame): string[];
export type AtlasEntry = {
    atlas: MeshAtlas;
    animations: Map<string, Phaser.Animations.Animation>;
};
import * as Phaser from "phaser";
import type { MeshAtlas } from "./mesh.js";
import type { LoadOptions } from "./atlas.js";
import type { GpuOptions } from "./gpu.js";
