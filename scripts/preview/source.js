import { byId, listed } from "./dom.js";
import { cellOf, fromPivot } from "./geometry.js";
import { GUIDE, suspectMarks } from "./overlays.js";
import { Viewport } from "./viewport.js";
/** @import { Embedded } from "./embedded.js" */
/** @import { Playhead } from "./playhead.js" */

const MOST_DECODED = 128;

/** The frame as its source delivered it, laid where the result lies. */
export class SourceView {
  view = new Viewport(byId("source-view"), "Source");
  #embedded;
  #playhead;
  /** @type {Map<number, ImageBitmap | null>} by file, the oldest first; null while it is being decoded */
  #decoded = new Map();

  /**
   * @param {Embedded} embedded
   * @param {Playhead} playhead
   */
  constructor(embedded, playhead) {
    this.#embedded = embedded;
    this.#playhead = playhead;
  }

  /** @param {boolean} suspects mark them */
  update(suspects) {
    const frame = this.#nearest();
    const notes = frame ? this.#embedded.notes[frame.index] : {};
    const picture = notes.source && this.#picture(notes.source.file);
    if (picture === null) return;
    this.view.paint((context) => {
      if (!frame || !notes.source || !picture) return;
      const { x, y, width, height } = fromPivot(frame, notes.source.area);
      context.transform(width, 0, 0, height, x, y);
      context.drawImage(picture, 0, 0, 1, 1);
    }, false);
    const marks = frame ? [{ rect: cellOf(frame), stroke: GUIDE }, ...(suspects ? suspectMarks(notes) : [])] : [];
    this.view.mark(marks, frame?.pivot);
    const caption = listed(
      notes.source?.name ?? "No picture of this source was kept",
      frame && (frame === this.#playhead.frame ? "before any step" : "the nearest frame whose source was kept"),
      frame && "a lossy copy, which may be smaller",
    );
    byId("source-caption").textContent = caption;
  }

  #nearest() {
    const { clip, index, stills } = this.#playhead;
    for (let reach = 0; reach < (clip === stills ? 1 : clip.frames.length); reach++) {
      const pair = [clip.frames[index - reach], clip.frames[index + reach]];
      const found = pair.find((frame) => frame && this.#embedded.notes[frame.index].source);
      if (found) return found;
    }
  }

  /** @param {number} file */
  #picture(file) {
    if (!this.#decoded.has(file)) {
      const [oldest] = this.#decoded.keys();
      if (this.#decoded.size >= MOST_DECODED) this.#decoded.delete(oldest);
      this.#decoded.set(file, null);
      createImageBitmap(this.#embedded.file(file)).then((picture) => {
        this.#decoded.set(file, picture);
        this.view.onChange();
      });
    }
    return this.#decoded.get(file);
  }
}
