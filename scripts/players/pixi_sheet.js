import { Assets } from "pixi.js";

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
export async function loadSheet(source) {
  const first = await Assets.load(source);
  const [textures, animations, clips, events, frames] = Array.from({ length: 5 }, () => Object.create(null));
  for (const page of [first, ...first.linkedSheets]) {
    for (const [name, entry] of Object.entries(page.data.frames)) {
      [textures[name], frames[name]] = [page.textures[name], entry];
    }
  }
  for (const [name, clip] of Object.entries(/** @type {Record<string, ClipEntry>} */ (first.data.clips))) {
    const timed = clip.frames.map((frame, at) => ({ texture: textures[frame], time: clip.durations[at] }));
    animations[name] = timed.map(({ texture }) => texture);
    clips[name] = { textures: timed, loop: clip.loop, updateAnchor: true, autoPlay: true };
    events[name] = clip.events ?? [];
  }
  return { textures, animations, clips, events, frames };
}
