import { fetchAtlas } from "./atlas.js";
import { CanvasAtlas } from "./canvas.js";
/** @import { LoadOptions } from "./atlas.js" */
/** @import { CanvasOptions } from "./canvas.js" */

/**
 * @param {string | URL} address of the map
 * @param {LoadOptions & CanvasOptions} [options]
 */
export async function load(address, options) {
  const { map, images } = await fetchAtlas(address, options);
  return new CanvasAtlas(map, images, options);
}
