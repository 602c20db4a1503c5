import { CompressedSource, Container, ImageSource, Matrix, Mesh, MeshGeometry, Texture } from "pixi.js";
import { checkPageSizes } from "./gpu.js";
import { needsSpans, spanMeshes } from "./spans.js";
/** @import { Clip, Frame, FrameKey } from "./atlas.js" */
/** @import { MeshAtlas, PageMesh } from "./mesh.js" */

/** @type {WeakMap<MeshAtlas, Texture[]>} */
const pageTextures = new WeakMap();

/** @type {WeakMap<PageMesh, MeshGeometry>} */
const geometries = new WeakMap();

/** @type {WeakSet<MeshAtlas>} */
const checkedAtlases = new WeakSet();

/** @typedef {import("pixi.js").Renderer} Renderer */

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

/**
 * How an object's pixels lie on the canvas, if it is now drawn straight to one with `antialias`.
 * @param {Container} object
 * @param {Renderer} renderer
 */
function multisampledPlacement(object, renderer) {
  const target = renderer.renderTarget.renderTarget;
  if (!target.isRoot || !target.colorTexture.antialias) return null;
  for (let at = /** @type {Container | null} */ (object); at; at = at.parent) {
    if (at.isCachedAsTexture || at.filters?.length) return null;
  }
  return object.getGlobalTransform(new Matrix(), false).scale(target.resolution, target.resolution);
}

/** A PixiJS 8 object that shows a frame or plays a clip. Its position is where the frame's pivot goes. */
export class AtlasSprite extends Container {
  /** @type {Mesh[]} */
  #meshes = [];
  /** @type {MeshGeometry[]} this sprite's own, for spans */
  #spans = [];
  /** @type {Matrix | null} what the spans that are shown were made for */
  #placement = null;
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
  /** @type {((name: string) => void) | null} called for each event of the clip that `update` passes */
  onEvent = null;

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
    const [before, time] = [this.time, (this.time += deltaMS * this.speed)];
    const frame = clip.frameAt(time);
    if (frame !== this.#frame) this.#setFrame(frame);
    for (const name of clip.eventsBetween(before, time)) {
      this.onEvent?.(name);
      if (this.clip !== clip || this.time !== time) return; // the game has stopped the clip, or started one
    }
    if (clip.loop || time < clip.duration) return;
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
    for (const geometry of this.#spans.splice(0)) geometry.destroy(true);
    super.destroy(options);
  }

  /** @param {Frame} frame */
  #setFrame(frame) {
    this.#frame = frame;
    this.#placement = null;
    this.#setParts(this.atlas.meshes(frame), geometryOf);
  }

  /**
   * @param {PageMesh[]} parts
   * @param {(part: PageMesh, index: number) => MeshGeometry} geometryFor
   */
  #setParts(parts, geometryFor) {
    // Hiding a mesh makes PixiJS batch it anew. It would otherwise keep the old indices if there are as many.
    for (const mesh of this.#meshes) mesh.visible = false;
    parts.forEach((part, index) => {
      const look = { geometry: geometryFor(part, index), texture: texturesOf(this.atlas)[part.page] };
      Object.assign((this.#meshes[index] ??= this.addChildAt(new Mesh(look), 0)), look, { visible: true });
    });
    // It is set on a child, so that the sprite's own `onRender` is free for the game.
    if (parts.length) this.#meshes[0].onRender ??= (renderer) => this.#prepare(renderer);
  }

  /** @param {Renderer} [renderer] the first releases of PixiJS 8 give none */
  #prepare(renderer) {
    if (!renderer) return;
    if ("gl" in renderer && !checkedAtlases.has(this.atlas)) {
      checkedAtlases.add(this.atlas);
      checkPageSizes(renderer.gl, this.atlas.pages);
    }
    const placement = this.visible && multisampledPlacement(this, renderer);
    if (!placement || !needsSpans(this.#frame, placement)) {
      if (this.#placement) this.#setFrame(this.#frame);
    } else if (!this.#placement?.equals(placement)) {
      this.#placement = placement;
      this.#setParts(spanMeshes(this.atlas.patches(this.#frame), placement), ({ positions, uvs, indices }, index) =>
        Object.assign((this.#spans[index] ??= new MeshGeometry({})), { uvs, positions, indices, batchMode: "batch" }),
      );
    }
  }
}
