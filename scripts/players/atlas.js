/**
 * The map as atlasrun writes it.
 * @typedef {object} AtlasMap
 * @property {string} format
 * @property {number} version
 * @property {number} [resolution]
 * @property {Page[]} pages
 * @property {number[][]} pieces
 * @property {MapFrame[]} frames
 * @property {Record<string, {frames: number[], durations: number[], loop: boolean, events?: [number, string][]}>} clips
 */

/**
 * @typedef {object} MapFrame
 * @property {string} name
 * @property {number[]} size
 * @property {number[]} box
 * @property {number[]} pivot
 * @property {number[][]} draws
 * @property {Record<string, number[]>} [boxes]
 * @property {Record<string, number[]>} [points]
 * @property {number[]} [slice]
 * @property {any} [meta]
 */

/**
 * @typedef {object} Page
 * @property {string} image
 * @property {number} width
 * @property {number} height
 * @property {number} bytes
 * @property {string} [hash]
 * @property {number} border
 * @property {boolean} bled
 * @property {boolean} [data]
 * @property {number} [mipmaps]
 * @property {{format: string, image: string, bytes: number, hash?: string, premultiplied: boolean}[]} [gpu]
 */

/**
 * A page in a GPU format, premultiplied.
 * @typedef {{format: string, levels: {width: number, height: number, data: Uint8Array}[]}} CompressedPage
 */

/** @typedef {{image: string, bytes: number, hash?: string, read: (file: ArrayBuffer) => CompressedPage}} PageReader */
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
 * Its lengths are in pixels of the full size, whatever the atlas's `resolution`.
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} index
 * @property {number} width of its cell
 * @property {number} height
 * @property {Rect} box round its pieces, in the cell
 * @property {{x: number, y: number}} pivot in the cell
 * @property {Draw[]} draws
 * @property {Record<string, Rect>} boxes by name, from the pivot
 * @property {Record<string, {x: number, y: number}>} points by name, from the pivot
 * @property {{left: number, top: number, right: number, bottom: number}} [slice] the insets of a nine-slice
 * @property {any} [meta]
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
   * @param {[number, string][]} [events] a place in `frames` and a name, in playing order
   */
  constructor(name, frames, durations, loop, events = []) {
    this.name = name;
    this.frames = frames;
    this.durations = durations;
    this.loop = loop;
    /** Of one pass, in milliseconds. */
    this.duration = 0;
    for (const duration of durations) this.#ends.push((this.duration += duration));
    /** Each happens as the frame at `index` starts to show, `time` milliseconds into a pass. */
    this.events = events.map(([index, name]) => ({ name, index, time: this.#ends[index - 1] ?? 0 }));
  }

  /**
   * The place in `frames` at a time since the start. A clip that does not loop holds its last frame.
   * @param {number} time in milliseconds
   */
  indexAt(time) {
    const within = time - this.#passesAt(time) * this.duration;
    const index = this.#ends.findIndex((end) => within < end);
    return index < 0 ? this.frames.length - 1 : index;
  }

  /** @param {number} time in milliseconds since the start */
  frameAt(time) {
    return this.frames[this.indexAt(time)];
  }

  /**
   * The names of the events that happen as the time moves on, in order. If each call starts where the last one ended,
   * each event is given once in each pass, however long the steps are. Time may also run backwards.
   * @param {number} from in milliseconds since the start
   * @param {number} to
   * @returns {string[]}
   */
  eventsBetween(from, to) {
    const { events } = this;
    if (!events.length) return [];
    const forwards = to >= from;
    // Backwards, a frame starts to show at its end. The last frame of a clip that does not loop has no end.
    const last = this.loop ? -1 : this.frames.length - 1;
    const times = events.map(({ index, time }) => (forwards ? time : index === last ? Infinity : this.#ends[index]));
    const [first, second] = [from, to].map((time) => {
      const passes = this.#passesAt(time);
      const within = time - passes * this.duration;
      return time ? passes * events.length + times.filter((at) => at <= within).length : 0;
    });
    return Array.from({ length: Math.abs(second - first) }, (_, step) => {
      const at = (forwards ? first + step : first - 1 - step) % events.length;
      return events[at < 0 ? at + events.length : at].name;
    });
  }

  /** @param {number} time */
  #passesAt(time) {
    return this.loop && this.duration ? Math.floor(time / this.duration) : 0;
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
    this.map = map;
    /** The pages' pixels for each pixel of the full size. */
    this.resolution = map.resolution ?? 1;
    this.pages = map.pages;
    this.images = images;
    this.frames = map.frames.map((_, index) => readFrame(map, index));
    this.#named = new Map(this.frames.map((frame) => [frame.name, frame]));
    /** @type {Map<string, Clip>} */
    this.clips = new Map();
    for (const [name, clip] of Object.entries(map.clips)) {
      const frames = clip.frames.map((index) => this.frames[index]);
      this.clips.set(name, new Clip(name, frames, clip.durations, clip.loop, clip.events));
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

  /**
   * A frame's `box`, or a draw's `to`, in the atlas's own pixels.
   * @param {Rect} rect
   * @returns {Rect}
   */
  pixelsOf(rect) {
    const [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map((n) => Math.round(n * this.resolution));
    return { x, y, width, height };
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
  const { name, size, box, pivot, draws, boxes = {}, points = {}, slice, meta } = map.frames[index];
  /** @param {number} length */
  const full = (length) => length / (map.resolution ?? 1);
  /** @param {number[]} rect */
  const rectOf = ([x, y, width, height]) => ({ x: full(x), y: full(y), width: full(width), height: full(height) });
  /** @param {number[]} point */
  const fromPivot = ([x, y]) => ({ x: full(x - pivot[0]), y: full(y - pivot[1]) });
  return {
    name,
    index,
    width: full(size[0]),
    height: full(size[1]),
    box: rectOf(box),
    pivot: { x: full(pivot[0]), y: full(pivot[1]) },
    draws: draws.map(([piece, left, top, turn = 0]) => {
      const [page, x, y, width, height] = map.pieces[piece];
      const to = rectOf([box[0] + left, box[1] + top, ...(turn & 4 ? [height, width] : [width, height])]);
      return { piece, page, from: { x, y, width, height }, to, turn };
    }),
    boxes: Object.fromEntries(Object.entries(boxes).map(([key, at]) => [key, { ...rectOf(at), ...fromPivot(at) }])),
    points: Object.fromEntries(Object.entries(points).map(([key, at]) => [key, fromPivot(at)])),
    slice: slice && { left: full(slice[0]), top: full(slice[1]), right: full(slice[2]), bottom: full(slice[3]) },
    meta,
  };
}

/**
 * @param {URL} url
 * @param {RequestInit} options
 * @param {(bytes: number) => void} [onChunk]
 * @returns {Promise<{file: Blob, found: URL}>} the file, and its address after any redirect
 */
async function fetchFile(url, options, onChunk) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  const reader = response.body?.getReader();
  const chunks = [];
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    chunks.push(chunk);
    onChunk?.(chunk.length);
  }
  const file = new Blob(chunks);
  if (/^\s*</.test(await file.slice(0, 256).text())) {
    throw new Error(
      `cannot load ${url}: the server sent a web page, as many do for a missing file. ` +
        "Check the address, and that the file is in the folder that is served",
    );
  }
  return { file, found: new URL(response.url || url) };
}

/**
 * @param {URL} url
 * @param {Blob} file
 * @returns {Promise<AtlasMap>}
 */
async function parseMap(url, file) {
  const map = await new Response(file).json().catch(() => null);
  if (map?.format === "atlasrun" && map.version === 1) return map;
  throw new Error(`${url} is not an atlasrun map of version 1; load the whole file NAME.json`);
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
 * on the map's address, such as `?v=2`, is put on the pages' too, and so is each page's hash.
 * @param {string | URL} address
 * @param {LoadOptions} [options]
 * @param {(pages: Page[]) => (PageReader | undefined)[]} [choose] files to try before the ordinary pages
 * @returns {Promise<{map: AtlasMap, images: ImageBitmap[], compressed: CompressedPage[]}>} each page is in one list
 */
export async function fetchAtlas(address, { onProgress, signal } = {}, choose = () => []) {
  const url = new URL(address, globalThis.document?.baseURI ?? location.href);
  // A cached map is checked with the server, which may no longer have the pages of an old one.
  const { file, found } = await fetchFile(url, { signal, cache: "no-cache" });
  const map = await parseMap(url, file);
  const readers = choose(map.pages);
  let total = map.pages.reduce((sum, page, index) => sum + (readers[index] ?? page).bytes, 0);
  let loaded = 0;
  onProgress?.(0, total);
  /** @type {Map<unknown, number>} the bytes of each file */
  const received = new Map();
  /** @param {{image: string, hash?: string}} file */
  async function download(file) {
    const address = new URL(encodeURIComponent(file.image), found);
    address.search = [found.search || url.search, file.hash && `v=${file.hash}`].filter(Boolean).join("&");
    const fetched = await fetchFile(address, { signal }, (bytes) => {
      received.set(file, (received.get(file) ?? 0) + bytes);
      loaded += bytes;
      onProgress?.(Math.min(loaded, total), total);
    });
    return fetched.file;
  }
  /** @type {[ImageBitmap[], CompressedPage[]]} */
  const [images, compressed] = [[], []];
  const pages = map.pages.map(async (page, index) => {
    const reader = readers[index];
    try {
      if (reader) compressed[index] = reader.read(await (await download(reader)).arrayBuffer());
    } catch (problem) {
      if (signal?.aborted) throw problem;
      console.warn(`${reader?.image} cannot be used, so ${page.image} is loaded: ${problem}`);
      total += page.bytes + (received.get(reader) ?? 0) - (reader?.bytes ?? 0);
    }
    if (!compressed[index]) images[index] = await decodePage(page, await download(page));
  });
  await Promise.all(pages);
  return { map, images, compressed };
}
