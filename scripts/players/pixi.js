import { CompressedSource, Container, ImageSource, Mesh, MeshGeometry, Texture } from "pixi.js";
/** @import { Clip, Frame, FrameKey } from "./atlas.js" */
/** @import { MeshAtlas, PageMesh } from "./mesh.js" */

/** @type {WeakMap<MeshAtlas, Texture[]>} */
const pageTextures = new WeakMap();

/** @type {WeakMap<PageMesh, MeshGeometry>} */
const geometries = new WeakMap();

/**
 * @param {MeshAtlas} atlas
 * @param {number} index of the page
 */
function sourceOf(atlas, index) {
  const [{ width, height, data, mipmaps }, compressed] = [atlas.pages[index], atlas.compressed[index]];
  if (!compressed) {
    const raw = data ? /** @type {const} */ ({ alphaMode: "no-premultiply-alpha", scaleMode: "nearest" }) : {};
    return new ImageSource({ resource: atlas.images[index], autoGenerateMipmaps: Boolean(mipmaps), ...raw });
  }
  const format = /** @type {"bc7-rgba-unorm"} */ (`${compressed.format.replace("bc7", "bc7-rgba")}-unorm`);
  const resource = compressed.levels.map((level) => level.data);
  return new CompressedSource({
    resource,
    format,
    width,
    height,
    alphaMode: "premultiplied-alpha",
    autoGenerateMipmaps: false,
  });
}

/**
 * One texture for each page, which all sprites of the atlas share. For pixel art, set each `source.scaleMode`.
 * @param {MeshAtlas} atlas
 * @returns {Texture[]}
 */
export function texturesOf(atlas) {
  const textures =
    pageTextures.get(atlas) ?? atlas.pages.map((_, index) => new Texture({ source: sourceOf(atlas, index) }));
  pageTextures.set(atlas, textures);
  return textures;
}

/** @param {PageMesh} mesh */
function geometryOf(mesh) {
  const geometry = geometries.get(mesh) ?? new MeshGeometry(mesh);
  geometry.batchMode = "batch";
  geometries.set(mesh, geometry);
  return geometry;
}

/** A PixiJS 8 object that shows a frame or plays a clip. Its position is where the frame's pivot goes. */
export class AtlasSprite extends Container {
  /** @type {Mesh[]} */
  #meshes = [];
  /** @type {Frame} */
  #frame;
  /** @type {Clip | null} the clip that is playing */
  clip = null;
  /** In milliseconds since the clip's start. */
  time = 0;
  /** 2 plays twice as fast, and 0 pauses. */
  speed = 1;
  /** @type {(() => void) | null} called when a clip that does not loop has ended */
  onComplete = null;

  /**
   * @param {MeshAtlas} atlas
   * @param {FrameKey} [frame]
   */
  constructor(atlas, frame = 0) {
    super();
    this.atlas = atlas;
    this.#frame = atlas.frame(frame);
    this.show(frame);
  }

  /** The frame that is shown. */
  get frame() {
    return this.#frame;
  }

  /**
   * Stops playing, and shows one frame.
   * @param {FrameKey} key
   */
  show(key) {
    this.clip = null;
    this.#setFrame(this.atlas.frame(key));
  }

  /**
   * Starts a clip, which `update` then moves on.
   * @param {string} name
   */
  play(name) {
    this.clip = this.atlas.clip(name);
    this.time = 0;
    this.#setFrame(this.clip.frameAt(0));
  }

  /** @param {{deltaMS: number}} ticker */
  update({ deltaMS }) {
    const { clip } = this;
    if (!clip) return;
    this.time += deltaMS * this.speed;
    const frame = clip.frameAt(this.time);
    if (frame !== this.#frame) this.#setFrame(frame);
    if (clip.loop || this.time < clip.duration) return;
    this.clip = null;
    this.onComplete?.();
  }

  /**
   * The textures are shared, and stay.
   * @param {Parameters<Container["destroy"]>[0]} [options]
   */
  destroy(options) {
    this.clip = null;
    for (const mesh of this.#meshes.splice(0)) mesh.destroy();
    super.destroy(options);
  }

  /** @param {Frame} frame */
  #setFrame(frame) {
    const parts = this.atlas.meshes(frame);
    this.#frame = frame;
    // Hiding a mesh makes PixiJS batch it anew. It would otherwise keep the old indices if there are as many.
    for (const mesh of this.#meshes) mesh.visible = false;
    parts.forEach((part, index) => {
      const look = { geometry: geometryOf(part), texture: texturesOf(this.atlas)[part.page] };
      Object.assign((this.#meshes[index] ??= this.addChildAt(new Mesh(look), 0)), look, { visible: true });
    });
  }
}
