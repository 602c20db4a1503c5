import * as Phaser from "phaser";
import { checkPageSizes, glFormatOf } from "./gpu.js";
import { load } from "./mesh.js";
/** @import { Clip, LoadOptions } from "./atlas.js" */
/** @import { GL, GpuOptions } from "./gpu.js" */
/** @import { MeshAtlas } from "./mesh.js" */

/**
 * @typedef {object} AtlasEntry
 * @property {MeshAtlas} atlas
 * @property {Map<string, Phaser.Animations.Animation>} animations
 */

/** @type {WeakMap<Phaser.Textures.Texture, AtlasEntry>} */
const atlasEntries = new WeakMap();

/** @type {WeakMap<Phaser.Animations.Animation, Clip>} */
const animationClips = new WeakMap();

/** Phaser takes a duration of 0 as none, so such a frame gets this many milliseconds. */
const SHORTEST_DURATION = 1e-6;

/**
 * @param {Phaser.Scene} scene
 * @returns {GL | undefined}
 */
const contextOf = (scene) => /** @type {{gl?: GL} | null} */ (scene.sys.renderer)?.gl ?? undefined;

/**
 * A page in a form that Phaser's textures take. Phaser blends premultiplied pixels, so a data page gets a copy.
 * @param {MeshAtlas} atlas
 * @param {number} index
 * @param {GL} [gl]
 */
function textureSourceOf(atlas, index, gl) {
  const [{ width, height, data }, compressed] = [atlas.pages[index], atlas.compressed[index]];
  if (compressed) {
    const internalFormat = gl && glFormatOf(gl, compressed.format);
    if (!internalFormat) throw new Error(`this game cannot draw ${compressed.format}; use loadAtlas, which asks it`);
    return { compressed: true, format: internalFormat, internalFormat, width, height, mipmaps: compressed.levels };
  }
  if (!data) return atlas.images[index];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(atlas.images[index], 0, 0);
  return canvas;
}

/**
 * Makes a loaded atlas a texture of the game, with a frame of its cell's size for each frame.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {MeshAtlas} atlas
 * @returns {Phaser.Textures.Texture}
 */
export function addAtlas(scene, key, atlas) {
  const [{ textures }, gl] = [scene.sys, contextOf(scene)];
  if (textures.exists(key)) throw new Error(`the game already has a texture "${key}"; give the atlas another key`);
  const reserved = atlas.frames.find(({ name }) => name === "__BASE" || name === "hasOwnProperty");
  if (reserved) throw new Error(`Phaser cannot have a frame "${reserved.name}"; give it another name`);
  if (gl) checkPageSizes(gl, atlas.pages);
  /** @type {any[]} */
  const sources = atlas.pages.map((_, index) => textureSourceOf(atlas, index, gl));
  if (!sources.length) sources.push(Object.assign(document.createElement("canvas"), { width: 1, height: 1 }));
  const texture = /** @type {Phaser.Textures.Texture} */ (textures.create(key, /** @type {any} */ (sources), 0, 0));
  texture.add("__BASE", 0, 0, 0, sources[0].width, sources[0].height);
  for (const { name, width, height, draws } of atlas.frames)
    texture.add(name, draws[0]?.page ?? 0, 0, 0, width, height);
  atlasEntries.set(texture, { atlas, animations: new Map() });
  textures.emit("addtexture", key, texture);
  textures.emit(`addtexture-${key}`, texture);
  return texture;
}

/**
 * Queues an atlas in the scene's loader, as `this.load.atlas` does. Call it in `preload`.
 * @param {Phaser.Scene} scene
 * @param {string} key for the texture
 * @param {string} url of the map
 * @param {LoadOptions & GpuOptions} [options]
 */
export function loadAtlas(scene, key, url, options) {
  const [loader, gl] = [scene.load, contextOf(scene)];
  const file = new Phaser.Loader.File(loader, /** @type {any} */ ({ type: "atlasrun", key, url }));
  file.cache = scene.sys.textures;
  file.load = async () => {
    file.state = Phaser.Loader.FILE_LOADING;
    file.src = Phaser.Loader.GetURL(file, loader.baseURL);
    /** @type {LoadOptions["onProgress"]} */
    const onProgress = (loaded, total) => {
      file.onProgress(new ProgressEvent("progress", { lengthComputable: total > 0, loaded, total }));
      options?.onProgress?.(loaded, total);
    };
    try {
      const atlas = await load(file.src, { ...options, ...(gl ? { gl } : { gpu: [] }), onProgress });
      // The game may have ended meanwhile, or another scene may have loaded the same atlas.
      if (!loader.scene || file.hasCacheConflict()) atlas.dispose();
      else addAtlas(scene, file.key, atlas).manager.once(`removetexture-${file.key}`, () => atlas.dispose());
      file.state = Phaser.Loader.FILE_LOADED;
    } catch (problem) {
      console.error(String(problem));
      file.state = Phaser.Loader.FILE_FAILED;
    }
    loader.nextFile(file, file.state === Phaser.Loader.FILE_LOADED);
  };
  loader.addFile(file);
}

/**
 * The atlas behind a texture, if `loadAtlas` or `addAtlas` made it.
 * @param {Phaser.Textures.Texture} texture
 */
export function atlasOf(texture) {
  return atlasEntries.get(texture)?.atlas;
}

/**
 * A clip as an animation, which all sprites of the atlas share. It has no global key, so atlases cannot clash.
 * @param {Phaser.Textures.Texture} texture
 * @param {string} name
 */
export function animationOf(texture, name) {
  const entry = atlasEntries.get(texture);
  const clip = entry?.atlas.clips.get(name);
  if (!entry || !clip) return undefined;
  let animation = entry.animations.get(name);
  if (!animation) {
    const frames = clip.frames.map((frame, at) => {
      return { key: texture.key, frame: frame.name, duration: clip.durations[at] || SHORTEST_DURATION };
    });
    const timing = { duration: clip.duration || SHORTEST_DURATION, repeat: clip.loop ? -1 : 0 };
    animation = new Phaser.Animations.Animation(texture.manager.game.anims, name, { frames, ...timing });
    entry.animations.set(name, animation);
    animationClips.set(animation, clip);
  }
  return animation;
}

/**
 * The names of the events at one step of such an animation.
 * @param {Phaser.Animations.Animation} animation
 * @param {Phaser.Animations.AnimationFrame} step
 */
export function eventsAt(animation, step) {
  const events = animationClips.get(animation)?.events ?? [];
  return events.filter(({ index }) => index === step.index - 1).map(({ name }) => name);
}
