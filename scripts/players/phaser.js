import * as Phaser from "phaser";
import { CanvasAtlas } from "./canvas.js";
import { animationOf, atlasOf, eventsAt } from "./phaser_atlas.js";
import { batchFrame } from "./phaser_batch.js";
/** @import { Frame } from "./atlas.js" */
/** @import { Edges, MeshAtlas } from "./mesh.js" */

/** @typedef {Phaser.GameObjects.Components.TransformMatrix} TransformMatrix */

/** @type {WeakMap<MeshAtlas, CanvasAtlas>} for the canvas renderer */
const canvasAtlases = new WeakMap();

/** @type {WeakSet<AtlasSprite>} those whose origin the game has set. Phaser's constructor runs before a field exists */
const ownOrigins = new WeakSet();

/** Phaser's types leave out how a sprite is drawn. */
const spriteRenderers = /** @type {any} */ (Phaser.GameObjects.Sprite.prototype);

/** A sprite whose frames may be diced. Its texture's clips are its animations, and its origin is the frame's pivot. */
export class AtlasSprite extends Phaser.GameObjects.Sprite {
  /**
   * @param {Phaser.Scene} scene
   * @param {number} x
   * @param {number} y
   * @param {string | Phaser.Textures.Texture} texture the key that `loadAtlas` was given
   * @param {string} [frame]
   */
  constructor(scene, x, y, texture, frame) {
    super(scene, x, y, texture, frame);
    const { anims } = this;
    const own = anims.get.bind(anims);
    anims.get = (key) => own(key) ?? animationOf(this.texture, key) ?? null;
    anims.exists = (key) => Boolean(anims.get(key));
  }

  /**
   * The frame that is shown, with its `boxes`, `points`, `slice` and `meta`. None if the texture is an ordinary one.
   * @returns {Frame | undefined}
   */
  get atlasFrame() {
    return this.frame.name === "__BASE" ? undefined : atlasOf(this.texture)?.frame(this.frame.name);
  }

  /**
   * A point of the frame that is shown, in the world.
   * @param {string} name
   * @returns {Phaser.Math.Vector2 | null} null if this frame does not have it
   */
  getPoint(name) {
    const frame = this.atlasFrame;
    if (!frame || !Object.hasOwn(frame.points, name)) return null;
    const { x, y } = frame.points[name];
    const matrix = this.#fromPivot(this.getWorldTransformMatrix(), frame);
    return new Phaser.Math.Vector2(matrix.getX(x, y), matrix.getY(x, y));
  }

  /**
   * The upright rectangle round a box of the frame that is shown, in the world.
   * @param {string} name
   * @returns {Phaser.Geom.Rectangle | null} null if this frame does not have it
   */
  getBox(name) {
    const frame = this.atlasFrame;
    if (!frame || !Object.hasOwn(frame.boxes, name)) return null;
    const box = frame.boxes[name];
    const matrix = this.#fromPivot(this.getWorldTransformMatrix(), frame);
    const corners = [box.x, box.x + box.width].flatMap((x) => [box.y, box.y + box.height].map((y) => [x, y]));
    return Phaser.Geom.Rectangle.FromPoints(corners.map(([x, y]) => [matrix.getX(x, y), matrix.getY(x, y)]));
  }

  /**
   * The origin then stays, whatever the frames' pivots are, until `setOriginFromFrame`.
   * @param {number} [x]
   * @param {number} [y]
   * @returns {this}
   */
  setOrigin(x, y) {
    if (this.atlasFrame) ownOrigins.add(this);
    return super.setOrigin(x, y);
  }

  /**
   * @param {number} [x]
   * @param {number} [y]
   * @returns {this}
   */
  setDisplayOrigin(x, y) {
    ownOrigins.add(this);
    return super.setDisplayOrigin(x, y);
  }

  /** @returns {this} */
  setOriginFromFrame() {
    ownOrigins.delete(this);
    return this.atlasFrame ? this.updateDisplayOrigin() : super.setOriginFromFrame();
  }

  /** @returns {this} */
  updateDisplayOrigin() {
    const frame = this.atlasFrame;
    if (frame && !ownOrigins.has(this)) {
      Object.assign(this, { originX: frame.pivot.x / frame.width, originY: frame.pivot.y / frame.height });
    }
    return super.updateDisplayOrigin();
  }

  /**
   * Each step of a clip also emits "clipevent" and "clipevent-NAME" for its events.
   * @param {string | symbol} event
   * @param {any[]} values
   */
  emit(event, ...values) {
    const heard = super.emit(event, ...values);
    if (event !== "animationstart" && event !== "animationupdate") return heard;
    for (const name of eventsAt(values[0], values[1])) {
      super.emit("clipevent", name, this);
      super.emit(`clipevent-${name}`, this);
    }
    return heard;
  }

  /**
   * Phaser 4 calls this without `this`.
   * @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer
   * @param {AtlasSprite} sprite
   * @param {any} context the camera in Phaser 3, and the drawing context in Phaser 4
   * @param {TransformMatrix} [parent]
   * @returns {void}
   */
  renderWebGL(renderer, sprite, context, parent) {
    const [atlas, frame, camera] = [atlasOf(sprite.texture), sprite.atlasFrame, context.camera ?? context];
    if (!atlas || !frame) return spriteRenderers.renderWebGL(renderer, sprite, context, parent);
    camera.addToRenderList(sprite);
    const toScreen = sprite.#toScreen(frame, camera, parent, Boolean(context.camera) && !context.useCanvas);
    batchFrame(sprite, atlas, frame, toScreen, sprite.#cropOf(frame), context);
  }

  /**
   * @param {Phaser.Renderer.Canvas.CanvasRenderer} renderer
   * @param {AtlasSprite} sprite
   * @param {Phaser.Cameras.Scene2D.Camera} camera
   * @param {TransformMatrix} [parent]
   * @returns {void}
   */
  renderCanvas(renderer, sprite, camera, parent) {
    const [atlas, frame, context] = [atlasOf(sprite.texture), sprite.atlasFrame, renderer.currentContext];
    if (!atlas || !frame) return spriteRenderers.renderCanvas(renderer, sprite, camera, parent);
    const [canvasAtlas, crop] = [
      canvasAtlases.get(atlas) ?? new CanvasAtlas(atlas.map, atlas.images),
      sprite.#cropOf(frame),
    ];
    const { a, b, c, d, tx, ty } = sprite.#toScreen(frame, camera, parent, false);
    const mask = /** @type {Phaser.Display.Masks.GeometryMask | null} */ (sprite.mask);
    canvasAtlases.set(atlas, canvasAtlas);
    camera.addToRenderList(sprite);
    context.save();
    mask?.preRenderCanvas(renderer, sprite, camera);
    context.setTransform(a, b, c, d, tx, ty);
    context.globalAlpha = camera.alpha * sprite.alpha;
    context.globalCompositeOperation = renderer.blendModes[Number(sprite.blendMode)];
    context.imageSmoothingEnabled = !sprite.frame.source.scaleMode;
    if (crop) context.clip(new Path2D(`M${crop[0]} ${crop[1]}H${crop[2]}V${crop[3]}H${crop[0]}Z`));
    canvasAtlas.draw(context, frame.index, 0, 0);
    mask?.postRenderCanvas(renderer);
    context.restore();
  }

  /**
   * Adds the origin and the flips to a matrix. As in Phaser, a flip is about the pivot, or else within the cell.
   * @param {TransformMatrix} matrix
   * @param {Frame} frame
   */
  #fromPivot(matrix, { pivot, width, height }) {
    const inCell = ownOrigins.has(this);
    const x = (this.flipX && inCell ? width - pivot.x : pivot.x) - this.displayOriginX;
    const y = (this.flipY && inCell ? height - pivot.y : pivot.y) - this.displayOriginY;
    return matrix.translate(x, y).scale(this.flipX ? -1 : 1, this.flipY ? -1 : 1);
  }

  /**
   * @param {Frame} frame
   * @param {Phaser.Cameras.Scene2D.Camera} camera
   * @param {TransformMatrix | undefined} parent
   * @param {boolean} offscreen in Phaser 4
   */
  #toScreen(frame, camera, parent, offscreen) {
    const { rotation, scaleX, scaleY, scrollFactorX, scrollFactorY } = this;
    const round = camera.roundPixels && Phaser.VERSION.startsWith("3.") ? Math.floor : Number; // as its sprites do
    const pose = { x: round(this.x), y: round(this.y), rotation, scaleX, scaleY, scrollFactorX, scrollFactorY };
    const { calc } = /** @type {any} */ (Phaser.GameObjects).GetCalcMatrix(pose, camera, parent, offscreen);
    const { a, b, c, d, tx, ty } = this.#fromPivot(calc, frame);
    if (!camera.roundPixels || b || c) return { a, b, c, d, tx, ty };
    // The cell's corner is rounded, and not each vertex: that would move the pieces against each other.
    const [x, y] = [a * frame.pivot.x, d * frame.pivot.y];
    return { a, b, c, d, tx: Math.round(tx - x) + x, ty: Math.round(ty - y) + y };
  }

  /**
   * @param {Frame} frame
   * @returns {Edges | null}
   */
  #cropOf({ pivot }) {
    if (!this.isCropped) return null;
    const { x, y, width, height } = /** @type {any} */ (this)._crop;
    return [x - pivot.x, y - pivot.y, x + width - pivot.x, y + height - pivot.y];
  }
}
