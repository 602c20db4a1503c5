/** @import { LoadOptions } from "./atlas.js" */
/** @import { CanvasOptions } from "./canvas.js" */
/**
 * @param {string | URL} address of the map
 * @param {LoadOptions & CanvasOptions} [options]
 */
export function load(address: string | URL, options?: LoadOptions & CanvasOptions): Promise<CanvasAtlas>;
import type { LoadOptions } from "./atlas.js";
import type { CanvasOptions } from "./canvas.js";
import { CanvasAtlas } from "./canvas.js";
