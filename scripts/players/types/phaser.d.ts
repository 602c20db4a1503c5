/** A sprite whose frames may be diced. Its texture's clips are its animations, and its origin is the frame's pivot. */
export class AtlasSprite extends Phaser.GameObjects.Sprite {
    /**
     * @param {Phaser.Scene} scene
     * @param {number} x
     * @param {number} y
     * @param {string | Phaser.Textures.Texture} texture the key that `loadAtlas` was given
     * @param {string} [frame]
     */
    constructor(scene: Phaser.Scene, x: number, y: number, texture: string | Phaser.Textures.Texture, frame?: string);
    /**
     * The frame that is shown, with its `boxes`, `points`, `slice` and `meta`. None if the texture is an ordinary one.
     * @returns {Frame | undefined}
     */
    get atlasFrame(): Frame | undefined;
    /**
     * A point of the frame that is shown, in the world.
     * @param {string} name
     * @returns {Phaser.Math.Vector2 | null} null if this frame does not have it
     */
    getPoint(name: string): Phaser.Math.Vector2 | null;
    /**
     * The upright rectangle round a box of the frame that is shown, in the world.
     * @param {string} name
     * @returns {Phaser.Geom.Rectangle | null} null if this frame does not have it
     */
    getBox(name: string): Phaser.Geom.Rectangle | null;
    /**
     * The origin then stays, whatever the frames' pivots are, until `setOriginFromFrame`.
     * @param {number} [x]
     * @param {number} [y]
     * @returns {this}
     */
    setOrigin(x?: number, y?: number): this;
    /**
     * @param {number} [x]
     * @param {number} [y]
     * @returns {this}
     */
    setDisplayOrigin(x?: number, y?: number): this;
    /** @returns {this} */
    setOriginFromFrame(): this;
    /** @returns {this} */
    updateDisplayOrigin(): this;
    /**
     * Phaser 4 calls this without `this`.
     * @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer
     * @param {AtlasSprite} sprite
     * @param {any} context the camera in Phaser 3, and the drawing context in Phaser 4
     * @param {TransformMatrix} [parent]
     * @returns {void}
     */
    renderWebGL(renderer: Phaser.Renderer.WebGL.WebGLRenderer, sprite: AtlasSprite, context: any, parent?: TransformMatrix): void;
    /**
     * @param {Phaser.Renderer.Canvas.CanvasRenderer} renderer
     * @param {AtlasSprite} sprite
     * @param {Phaser.Cameras.Scene2D.Camera} camera
     * @param {TransformMatrix} [parent]
     * @returns {void}
     */
    renderCanvas(renderer: Phaser.Renderer.Canvas.CanvasRenderer, sprite: AtlasSprite, camera: Phaser.Cameras.Scene2D.Camera, parent?: TransformMatrix): void;
    #private;
}
export type TransformMatrix = Phaser.GameObjects.Components.TransformMatrix;
import * as Phaser from "phaser";
import type { Frame } from "./atlas.js";
