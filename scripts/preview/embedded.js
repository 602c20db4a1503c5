// What the exporter has put into the page.
import { decodePage } from "../players/atlas.js";
import { CanvasAtlas } from "../players/canvas.js";
import { dataById } from "./dom.js";
/** @import { AtlasMap, Rect } from "../players/atlas.js" */

/**
 * All that is known of a frame besides its pixels. Places are in its cell.
 * @typedef {object} Notes
 * @property {{name: string, file: number, area: Rect}} [source]
 * @property {Rect[]} [suspects]
 * @property {Record<string, number[]>} [boxes]
 * @property {Record<string, number[]>} [points]
 * @property {number[]} [slice]
 */

export class Embedded {
  #files = document.querySelectorAll("script.file");
  /** @type {{pages: number[], notes: (Notes & {frame: number})[], textures: {format: string, page: number, file: number}[]}} */
  #extras = dataById("extras");
  /** @type {Map<string, Promise<CanvasAtlas>>} */
  #atlases = new Map();
  /** @type {AtlasMap} */
  map = dataById("map");
  /** By the frame's index. */
  notes = this.map.frames.map((frame) => /** @type {Notes} */ ({ ...frame }));
  /** The GPU formats that can be shown. */
  formats = [...new Set(this.#extras.textures.map(({ format }) => format))];

  constructor() {
    for (const note of this.#extras.notes) Object.assign(this.notes[note.frame], note);
  }

  /** @param {number} index */
  file(index) {
    const text = atob(this.#files[index].textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
    return new Blob([bytes]);
  }

  /**
   * @param {string} format
   * @param {number} page
   */
  texture(format, page) {
    return this.#extras.textures.find((texture) => texture.format === format && texture.page === page);
  }

  /** @param {string} format a GPU format; pages that lack it are the ordinary ones */
  atlas(format = "") {
    const decode = async () => {
      const images = this.map.pages.map((page, index) =>
        decodePage(page, this.file(this.texture(format, index)?.file ?? this.#extras.pages[index])),
      );
      return new CanvasAtlas({ ...this.map, resolution: 1 }, await Promise.all(images)); // in its own pixels
    };
    const atlas = this.#atlases.get(format) ?? decode();
    this.#atlases.set(format, atlas);
    return atlas;
  }
}
