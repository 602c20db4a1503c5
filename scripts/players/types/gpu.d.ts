/**
 * Switches on the context's extension for a format, and gives the format's number for `compressedTexImage2D`.
 * @param {GL} gl
 * @param {string} format
 * @returns {number | undefined} nothing if the context lacks it
 */
export function glFormatOf(gl: GL, format: string): number | undefined;
/**
 * Throws if a page is too large for the device, which would otherwise draw it black.
 * @param {GL} gl
 * @param {Page[]} pages
 */
export function checkPageSizes(gl: GL, pages: Page[]): void;
/**
 * WebGL 1 has mipmaps only for sides that are powers of two.
 * @param {GL} gl
 * @param {Page} page
 */
export function hasMipmaps(gl: GL, { width, height, mipmaps }: Page): boolean;
/**
 * Reads a KTX 1 or DDS file as atlasrun writes them.
 * @param {Page} page
 * @param {string} format as the map names it
 * @param {ArrayBuffer} file
 */
export function readCompressedPage(page: Page, format: string, file: ArrayBuffer): CompressedPage;
/**
 * For each page, the best of its GPU files that the device can draw, if there is one.
 * @param {Page[]} pages
 * @param {GpuOptions} options
 * @returns {(PageReader | undefined)[]}
 */
export function chooseFormats(pages: Page[], { gpu, gl, transcoder }: GpuOptions): (PageReader | undefined)[];
export type GL = WebGLRenderingContext | WebGL2RenderingContext;
export type GpuOptions = {
    /**
     * the GPU formats to try, best first; `[]` loads the ordinary pages
     */
    gpu?: string[] | undefined;
    /**
     * the context that will draw; by default a new one is asked what the device has
     */
    gl?: GL | undefined;
    /**
     * for "basis": the module of Khronos's libktx, `await LIBKTX()`
     */
    transcoder?: any;
};
import type { Page } from "./atlas.js";
import type { CompressedPage } from "./atlas.js";
import type { PageReader } from "./atlas.js";
