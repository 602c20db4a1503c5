import { byId, element } from "./dom.js";
import { cellOf, extentOf } from "./geometry.js";
import { Viewport } from "./viewport.js";
/** @import { Clip, Frame, Rect } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Playhead } from "./playhead.js" */

// The steps on each side of the seam that it is compared with, and played with.
const SEAM_REACH = 4;
// In pixels. Larger frames are compared at this size.
const COMPARED_SIDE = 768;

/**
 * @param {CanvasAtlas} atlas
 * @param {Frame} frame
 * @param {Rect} extent
 */
function pixelsOf(atlas, frame, extent) {
  const scale = Math.min(COMPARED_SIDE / Math.max(extent.width, extent.height), 1);
  const size = { width: Math.ceil(extent.width * scale), height: Math.ceil(extent.height * scale) };
  const context = /** @type {CanvasRenderingContext2D} */ (Object.assign(element("canvas"), size).getContext("2d"));
  atlas.draw(context, frame.index, -extent.x * scale, -extent.y * scale, scale);
  return context.getImageData(0, 0, size.width, size.height);
}

/**
 * The summed difference in premultiplied values.
 * @param {ImageData} first
 * @param {ImageData} second
 */
function changeBetween({ data: a }, { data: b }) {
  let sum = 0;
  for (let alpha = 3; alpha < a.length; alpha += 4) {
    sum += Math.abs(a[alpha] - b[alpha]);
    for (let at = alpha - 3; at < alpha; at++) sum += Math.abs(a[at] * a[alpha] - b[at] * b[alpha]) / 255;
  }
  return sum;
}

/**
 * Grey where two frames agree; red where the first is brighter or alone, and cyan for the second.
 * @param {ImageData} first
 * @param {ImageData} second
 */
function overlaid({ data: a, width, height }, { data: b }) {
  const both = new ImageData(width, height);
  /** @type {(data: Uint8ClampedArray, at: number) => number} even black ink is brighter than none */
  const light = (data, at) => ((64 + (data[at] + 2 * data[at + 1] + data[at + 2]) * 0.187) * data[at + 3]) / 255;
  for (let at = 0; at < a.length; at += 4) {
    both.data[at] = light(a, at);
    both.data[at + 1] = both.data[at + 2] = light(b, at);
    both.data[at + 3] = 255;
  }
  const canvas = Object.assign(element("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(both, 0, 0);
  return canvas;
}

/**
 * @param {CanvasAtlas} atlas
 * @param {Clip} clip
 */
function studySeam(atlas, { frames }) {
  const reach = Math.min(SEAM_REACH + 1, frames.length);
  const near = [...frames.slice(-reach), ...frames.slice(0, reach)];
  const extent = extentOf(near, cellOf);
  const pictures = near.map((frame) => pixelsOf(atlas, frame, extent));
  const steps = pictures.slice(1).map((picture, before) => changeBetween(pictures[before], picture));
  const [seam] = steps.splice(reach - 1, 1);
  const usual = steps.reduce((sum, step) => sum + step, 0) / steps.length;
  let verdict = `The picture changes ${(seam / usual).toFixed(1)}× as much at the seam as in the steps around it.`;
  if (!usual) verdict = "The picture changes at the seam, and not in the steps around it.";
  if (!seam) verdict = "They are the same picture, so it shows twice.";
  const caption = `The last frame in red, the first in cyan. ${verdict}`;
  return { extent, caption, picture: overlaid(pictures[reach - 1], pictures[reach]) };
}

/** A loop's last frame over its first. */
export class SeamView {
  view = new Viewport(byId("seam-view"), "Seam");
  #playhead;
  /** @type {{atlas: CanvasAtlas, clip: Clip, study?: ReturnType<typeof studySeam>} | undefined} */
  #shown;

  /** @param {Playhead} playhead */
  constructor(playhead) {
    this.#playhead = playhead;
    this.view.onChange = () => this.#paint();
    byId("play-seam").onclick = () => playhead.playAcrossSeam(SEAM_REACH + 1);
  }

  /** @param {CanvasAtlas} atlas */
  update(atlas) {
    const { clip } = this.#playhead;
    if (this.#shown?.clip === clip && this.#shown.atlas === atlas) return;
    const study = this.#playhead.isLoop(clip) ? studySeam(atlas, clip) : undefined;
    this.#shown = { atlas, clip, study };
    byId("seam-caption").textContent = study?.caption ?? "This clip is not a loop.";
    byId("play-seam").hidden = !study;
    if (study) this.view.show(study.extent);
    this.#paint();
  }

  #paint() {
    const study = this.#shown?.study;
    this.view.paint((context) => {
      if (study)
        context.drawImage(study.picture, study.extent.x, study.extent.y, study.extent.width, study.extent.height);
    }, false);
  }
}
