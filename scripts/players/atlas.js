/**
 * The map as atlasrun writes it.
 * @typedef {object} AtlasMap
 * @property {string} format
 * @property {number} version
 * @property {Page[]} pages
 * @property {number[][]} pieces
 * @property {{name: string, size: number[], box: number[], pivot: number[], draws: number[][]}[]} frames
 * @property {Record<string, {frames: number[], durations: number[], loop: boolean}>} clips
 */

/**
 * @typedef {object} Page
 * @property {string} image
 * @property {number} width
 * @property {number} height
 * @property {number} bytes
 * @property {number} border
 * @property {boolean} bled
 * @property {boolean} [data]
 * @property {number} [mipmaps]
 * @property {{format: string, image: string, bytes: number, premultiplied: boolean}[]} [gpu]
 */

/**
 * A page in a GPU format, premultiplied.
 * @typedef {{format: string, levels: {width: number, height: number, data: Uint8Array}[]}} CompressedPage
 */

/** @typedef {{image: string, bytes: number, read: (file: ArrayBuffer) => CompressedPage}} PageReader */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {ImageBitmap | HTMLImageElement} PageImage */

/**
 * A piece of a page at its place in a cell.
 * @typedef {object} Draw
 * @property {number} piece
 * @property {number} page
 * @property {Rect} from on the page
 * @property {Rect} to in the cell
 * @property {number} turn transposed if `turn & 4`, then mirrored across if `turn & 1` and down if `turn & 2`
 */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} index
 * @property {number} width of its cell
 * @property {number} height
 * @property {Rect} box round its pieces, in the cell
 * @property {{x: number, y: number}} pivot in the cell
 * @property {Draw[]} draws
 */

/** @typedef {Frame | string | number} FrameKey a frame, its name or its index */

/**
 * @typedef {object} LoadOptions
 * @property {(loaded: number, total: number) => void} [onProgress] gets the bytes of all pages
 * @property {AbortSignal} [signal]
 */

export class Clip {
  /** @type {number[]} */
  #ends = [];

  /**
   * @param {string} name
   * @param {Frame[]} frames
   * @param {number[]} durations in milliseconds
   * @param {boolean} loop
   */
  constructor(name, frames, durations, loop) {
    this.name = name;
    this.frames = frames;
    this.durations = durations;
    this.loop = loop;
    /** Of one pass, in milliseconds. */
    this.duration = 0;
    for (const duration of durations) this.#ends.push((this.duration += duration));
  }

  /**
   * The place in `frames` at a time since the start. A clip that does not loop holds its last frame.
   * @param {number} time in milliseconds
   */
  indexAt(time) {
    const within = this.loop && this.duration ? time - Math.floor(time / this.duration) * this.duration : time;
    const index = this.#ends.findIndex((end) => within < end);
    return index < 0 ? this.frames.length - 1 : index;
  }

  /** @param {number} time in milliseconds since the start */
  frameAt(time) {
    return this.frames[this.indexAt(time)];
  }
}

/** A map and its decoded pages. */
export class Atlas {
  /** @type {Map<string, Frame>} */
  #named;

  /**
   * @param {AtlasMap} map
   * @param {PageImage[]} images one for each page
   */
  constructor(map, images) {
    this.pages = map.pages;
    this.images = images;
    this.frames = map.frames.map((_, index) => readFrame(map, index));
    this.#named = new Map(this.frames.map((frame) => [frame.name, frame]));
    /** @type {Map<string, Clip>} */
    this.clips = new Map();
    for (const [name, clip] of Object.entries(map.clips)) {
      const frames = clip.frames.map((index) => this.frames[index]);
      this.clips.set(name, new Clip(name, frames, clip.durations, clip.loop));
    }
  }

  /** @param {FrameKey} key */
  frame(key) {
    if (typeof key === "object") return key;
    return (typeof key === "number" ? this.frames[key] : this.#named.get(key)) ?? missing("frame", key);
  }

  /** @param {string} name */
  clip(name) {
    return this.clips.get(name) ?? missing("clip", name);
  }

  /** Frees the decoded pages at once. */
  dispose() {
    for (const image of this.images.splice(0)) if (image && "close" in image) image.close();
  }
}

/**
 * @param {string} kind
 * @param {unknown} key
 * @returns {never}
 */
function missing(kind, key) {
  throw new RangeError(`the atlas has no ${kind} ${JSON.stringify(key)}`);
}

/**
 * @param {AtlasMap} map
 * @param {number} index
 * @returns {Frame}
 */
function readFrame(map, index) {
  const { name, size, box, pivot, draws } = map.frames[index];
  return {
    name,
    index,
    width: size[0],
    height: size[1],
    box: { x: box[0], y: box[1], width: box[2], height: box[3] },
    pivot: { x: pivot[0], y: pivot[1] },
    draws: draws.map(([piece, left, top, turn = 0]) => {
      const [page, x, y, width, height] = map.pieces[piece];
      const turned = turn & 4 ? { width: height, height: width } : { width, height };
      return { piece, page, from: { x, y, width, height }, to: { x: box[0] + left, y: box[1] + top, ...turned }, turn };
    }),
  };
}

/**
 * @param {URL} url
 * @param {AbortSignal} [signal]
 */
async function request(url, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response;
}

/**
 * @param {Page} page
 * @param {Blob} file
 * @returns {Promise<ImageBitmap>}
 */
export async function decodePage(page, file) {
  const premultiplyAlpha = page.data ? "none" : "premultiply";
  const image = await createImageBitmap(file, { premultiplyAlpha, colorSpaceConversion: "none" }).catch(() => null);
  if (image?.width === page.width && image.height === page.height) return image;
  throw new Error(
    `${page.image} is not the page that the map describes; is it damaged, or cached from an older build?`,
  );
}

/**
 * Fetches a map and its pages. Progress counts the map's own byte sizes, so it needs no Content-Length. A query
 * on the map's address, such as `?v=2`, is put on the pages' too.
 * @param {string | URL} address
 * @param {LoadOptions} [options]
 * @param {(pages: Page[]) => (PageReader | undefined)[]} [choose] files to try before the ordinary pages
 * @returns {Promise<{map: AtlasMap, images: ImageBitmap[], compressed: CompressedPage[]}>} each page is in one list
 */
export async function fetchAtlas(address, { onProgress, signal } = {}, choose = () => []) {
  const url = new URL(address, globalThis.document?.baseURI ?? location.href);
  /** @type {AtlasMap} */
  const map = await (await request(url, signal)).json();
  if (map.format !== "atlasrun" || map.version !== 1) throw new Error(`${url} is not an atlasrun map of version 1`);
  const readers = choose(map.pages);
  let total = map.pages.reduce((sum, page, index) => sum + (readers[index] ?? page).bytes, 0);
  let loaded = 0;
  onProgress?.(0, total);
  /** @param {{image: string}} file */
  async function download({ image }) {
    const response = await request(new URL(encodeURIComponent(image) + url.search, url), signal);
    const reader = response.body?.getReader();
    const chunks = [];
    for (let chunk; (chunk = (await reader?.read())?.value);) {
      chunks.push(chunk);
      loaded += chunk.length;
      onProgress?.(Math.min(loaded, total), total);
    }
    return new Blob(chunks);
  }
  /** @type {[ImageBitmap[], CompressedPage[]]} */
  const [images, compressed] = [[], []];
  const pages = map.pages.map(async (page, index) => {
    const reader = readers[index];
    let file;
    try {
      if (reader) compressed[index] = reader.read(await (file = await download(reader)).arrayBuffer());
    } catch (problem) {
      if (signal?.aborted) throw problem;
      console.warn(`${reader?.image} cannot be used, so ${page.image} is loaded: ${problem}`);
      total += page.bytes + (file?.size ?? 0) - (reader?.bytes ?? 0);
    }
    if (!compressed[index]) images[index] = await decodePage(page, await download(page));
  });
  await Promise.all(pages);
  return { map, images, compressed };
}
