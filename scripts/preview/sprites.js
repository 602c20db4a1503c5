import { byId, counted, element, grouped, matcherOf } from "./dom.js";
import { drawThumbnails } from "./strips.js";
/** @import { Frame } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Playhead } from "./playhead.js" */

const [TILE_WIDTH, TILE_HEIGHT] = [104, 112];

/** A grid of the frames that match the search. Only the rows in sight are in the page. */
export class Sprites {
  #list = byId("sprites");
  #sheet = /** @type {HTMLElement} */ (this.#list.firstElementChild);
  #atlas;
  #playhead;
  #label;
  /** @type {Frame[]} */
  #found = [];
  /** @type {Map<Frame, HTMLElement>} */
  #tiles = new Map();
  #columns = 1;

  /**
   * @param {CanvasAtlas} atlas
   * @param {Playhead} playhead
   * @param {(name: string) => HTMLElement} label
   */
  constructor(atlas, playhead, label) {
    this.#atlas = atlas;
    this.#playhead = playhead;
    this.#label = label;
    this.#list.onscroll = () => this.#fill();
    this.#list.onkeydown = (event) => this.#onKey(event);
    new ResizeObserver(() => this.#layOut()).observe(this.#list);
  }

  /** @param {string} query for the name of a frame, or of a clip that it is in */
  search(query) {
    const matches = matcherOf(query);
    const clips = [...this.#atlas.clips.values()].filter((clip) => matches(clip.name));
    const inClips = new Set(clips.flatMap((clip) => clip.frames));
    this.#found = this.#atlas.frames.filter((frame) => inClips.has(frame) || matches(frame.name));
    const all = counted(this.#atlas.frames.length, "sprite");
    byId("sprites-caption").textContent = query.trim() ? `Found ${grouped(this.#found.length)} of ${all}` : all;
    this.#list.scrollTop = 0;
    this.#layOut();
  }

  /** Goes to the first that was found. */
  enter() {
    this.#list.focus();
    this.#choose(0);
  }

  update() {
    const current = this.#tiles.get(this.#playhead.frame);
    for (const tile of this.#tiles.values()) tile.setAttribute("aria-selected", String(tile === current));
    if (current) this.#list.setAttribute("aria-activedescendant", current.id);
    else this.#list.removeAttribute("aria-activedescendant");
  }

  #layOut() {
    if (!this.#list.clientWidth) return;
    this.#columns = Math.max(Math.floor(this.#list.clientWidth / TILE_WIDTH), 1);
    this.#sheet.style.height = `${Math.ceil(this.#found.length / this.#columns) * TILE_HEIGHT}px`;
    this.#sheet.replaceChildren();
    this.#tiles.clear();
    this.#fill();
  }

  #fill() {
    const { scrollTop, clientHeight } = this.#list;
    const first = Math.floor(scrollTop / TILE_HEIGHT) * this.#columns;
    const shown = this.#found.slice(first, Math.ceil((scrollTop + clientHeight) / TILE_HEIGHT) * this.#columns);
    const fresh = shown.filter((frame) => !this.#tiles.has(frame));
    this.#tiles = new Map(shown.map((frame, at) => [frame, this.#tiles.get(frame) ?? this.#tile(frame, first + at)]));
    this.#sheet.replaceChildren(...this.#tiles.values());
    for (const frame of fresh) {
      drawThumbnails(
        /** @type {HTMLCanvasElement} */ (this.#tiles.get(frame)?.firstChild),
        this.#atlas,
        [frame],
        false,
      );
    }
    this.update();
  }

  /**
   * @param {Frame} frame
   * @param {number} place among those found
   */
  #tile(frame, place) {
    const tile = element("div", element("canvas"), this.#label(frame.name));
    const aria = { role: "option", "aria-posinset": place + 1, "aria-setsize": this.#found.length };
    for (const [name, value] of Object.entries(aria)) tile.setAttribute(name, String(value));
    Object.assign(tile.style, {
      left: `${(100 * (place % this.#columns)) / this.#columns}%`,
      top: `${Math.floor(place / this.#columns) * TILE_HEIGHT}px`,
      width: `${100 / this.#columns}%`,
      height: `${TILE_HEIGHT}px`,
    });
    return Object.assign(tile, { id: `sprite-${frame.index}`, onclick: () => this.#playhead.find(frame) });
  }

  /** @param {number} wanted a place among those found */
  #choose(wanted) {
    const place = Math.min(Math.max(wanted, 0), this.#found.length - 1);
    if (place < 0) return;
    const [list, top] = [this.#list, Math.floor(place / this.#columns) * TILE_HEIGHT];
    list.scrollTop = Math.min(Math.max(list.scrollTop, top + TILE_HEIGHT - list.clientHeight), top);
    this.#playhead.find(this.#found[place]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const screen = this.#columns * Math.floor(this.#list.clientHeight / TILE_HEIGHT);
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -this.#columns,
      ArrowDown: this.#columns,
      PageUp: -screen,
      PageDown: screen,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    if (!step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#choose(this.#found.indexOf(this.#playhead.frame) + step);
  }
}
