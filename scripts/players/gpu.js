/** @import { CompressedPage, Page, PageReader } from "./atlas.js" */

/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} GL */

/**
 * @typedef {object} GpuOptions
 * @property {string[]} [gpu] the GPU formats to try, best first; `[]` loads the ordinary pages
 * @property {GL} [gl] the context that will draw; by default a new one is asked what the device has
 * @property {any} [transcoder] for "basis": the module of Khronos's libktx, `await LIBKTX()`
 */

/** BC7 comes first, as some desktop drivers only imitate ASTC, and save no memory with it. */
const GPU_ORDER = ["bc7", "astc", "basis"];

/** @type {Record<string, {extension: string, transcoded: string, targets: string[]}>} */
const GPU_FAMILIES = {
  bc7: { extension: "EXT_texture_compression_bptc", transcoded: "bc7", targets: ["BC7_RGBA", "BC7_M5_RGBA"] },
  astc: { extension: "WEBGL_compressed_texture_astc", transcoded: "astc-4x4", targets: ["ASTC_4x4_RGBA"] },
};

/** @param {string} format */
const familyOf = (format) => format.split("-")[0];

/**
 * Switches on the context's extension for a format, and gives the format's number for `compressedTexImage2D`.
 * @param {GL} gl
 * @param {string} format
 * @returns {number | undefined} nothing if the context lacks it
 */
export function glFormatOf(gl, format) {
  const extension = gl.getExtension(GPU_FAMILIES[familyOf(format)].extension);
  return extension?.[
    format === "bc7" ? "COMPRESSED_RGBA_BPTC_UNORM_EXT" : `COMPRESSED_RGBA_ASTC_${format.slice(5)}_KHR`
  ];
}

/**
 * Throws if a page is too large for the device, which would otherwise draw it black.
 * @param {GL} gl
 * @param {Page[]} pages
 */
export function checkPageSizes(gl, pages) {
  const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  const page = limit && pages.find(({ width, height }) => Math.max(width, height) > limit);
  if (!page) return;
  throw new RangeError(
    `${page.image} is ${page.width}x${page.height}, and this device's MAX_TEXTURE_SIZE is ${limit}; ` +
      `build the atlas with pack { max_size = ${limit} }`,
  );
}

/**
 * WebGL 1 has mipmaps only for sides that are powers of two.
 * @param {GL} gl
 * @param {Page} page
 */
export function hasMipmaps(gl, { width, height, mipmaps }) {
  return Boolean(mipmaps) && ("TEXTURE_MAX_LEVEL" in gl || !((width & (width - 1)) | (height & (height - 1))));
}

/**
 * @param {Page} page
 * @param {string} format
 * @param {(level: number, size: number) => Uint8Array} dataOf
 * @returns {CompressedPage}
 */
function compressedPage(page, format, dataOf) {
  const block = format === "bc7" ? 4 : parseInt(format.slice(5));
  const count = page.mipmaps ? 32 - Math.clz32(Math.max(page.width, page.height)) : 1;
  const levels = Array.from({ length: count }, (_, level) => {
    const [width, height] = [page.width, page.height].map((side) => Math.max(side >> level, 1));
    const size = 16 * Math.ceil(width / block) * Math.ceil(height / block);
    const data = dataOf(level, size);
    if (data.length !== size) throw new Error("it is cut short");
    return { width, height, data };
  });
  return { format, levels };
}

/**
 * Reads a KTX 1 or DDS file as atlasrun writes them.
 * @param {Page} page
 * @param {string} format as the map names it
 * @param {ArrayBuffer} file
 */
export function readCompressedPage(page, format, file) {
  const [words, isDds] = [new Uint32Array(file, 0, 16), format === "bc7"];
  const [signature, width, height] = isDds ? [0x20534444, words[4], words[3]] : [0x58544bab, words[9], words[10]];
  if (words[0] !== signature || width !== page.width || height !== page.height) {
    throw new Error("it is not the page that the map describes");
  }
  let end = isDds ? 148 : 64;
  return compressedPage(page, format, (_, size) => {
    end += size + (isDds ? 0 : 4);
    return new Uint8Array(file).subarray(end - size, end);
  });
}

/**
 * @param {Page} page
 * @param {string} family that the device has
 * @param {ArrayBuffer} file
 * @param {any} ktx
 */
function transcode(page, family, file, ktx) {
  const { transcoded, targets } = GPU_FAMILIES[family];
  const target = targets.map((name) => ktx.TranscodeTarget[name]).find(Boolean); // its releases differ in the names
  const texture = new ktx.ktxTexture(new Uint8Array(file));
  try {
    const fits = texture.baseWidth === page.width && texture.baseHeight === page.height;
    if (!fits || texture.transcodeBasis(target, 0) !== ktx.ErrorCode.SUCCESS) {
      throw new Error("it does not transcode to the page that the map describes");
    }
    return compressedPage(page, transcoded, (level) => texture.getImageData(level, 0, 0).slice());
  } finally {
    texture.delete();
  }
}

/** @returns {GL | null} */
function newContext() {
  const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
  return /** @type {GL | null} */ (canvas.getContext("webgl2") ?? canvas.getContext("webgl"));
}

/**
 * For each page, the best of its GPU files that the device can draw, if there is one.
 * @param {Page[]} pages
 * @param {GpuOptions} options
 * @returns {(PageReader | undefined)[]}
 */
export function chooseFormats(pages, { gpu = GPU_ORDER, gl, transcoder }) {
  const context = gpu.length && pages.some((page) => page.gpu) ? (gl ?? newContext()) : null;
  if (!context) return [];
  const native = Object.keys(GPU_FAMILIES).filter((family) => context.getExtension(GPU_FAMILIES[family].extension));
  const usable = gpu.filter((family) => (family === "basis" ? transcoder && native.length : native.includes(family)));
  const readers = pages.map((page) => {
    const [file] = usable.flatMap((family) => page.gpu?.filter(({ format }) => familyOf(format) === family) ?? []);
    const levels = hasMipmaps(context, page) ? Infinity : 1;
    /** @param {ArrayBuffer} bytes */
    const read = (bytes) => {
      const found =
        file.format === "basis"
          ? transcode(page, native[0], bytes, transcoder)
          : readCompressedPage(page, file.format, bytes);
      return { ...found, levels: found.levels.slice(0, levels) };
    };
    return file && { ...file, read };
  });
  if (!gl) context.getExtension("WEBGL_lose_context")?.loseContext();
  return readers;
}
