import { byId, element, inputById, labelsFor } from "./dom.js";
import { Playhead } from "./playhead.js";
import { SeamView } from "./seam.js";
import { SourceView } from "./source.js";
import { Sprites } from "./sprites.js";
import { setUpClips, setUpTransport } from "./strips.js";
import { Views } from "./views.js";
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Embedded } from "./embedded.js" */

export const PANELS = ["page", "sprites", "source", "seam"];

/** All parts of the page, wired to each other and to their controls. */
export class Viewer {
  /** Which of the panels stands beside the frame. */
  panel = "page";
  #clips;
  #showTransport;

  /**
   * @param {CanvasAtlas} atlas
   * @param {Embedded} embedded
   */
  constructor(atlas, embedded) {
    const label = labelsFor(atlas.frames.map(({ name }) => name));
    this.embedded = embedded;
    this.playhead = new Playhead(atlas);
    this.views = new Views(atlas, embedded, this.playhead, label);
    this.sprites = new Sprites(atlas, this.playhead, label);
    this.source = new SourceView(embedded, this.playhead);
    this.seam = new SeamView(this.playhead);
    this.#clips = setUpClips(atlas, this.playhead);
    this.#showTransport = setUpTransport(atlas, this.playhead, embedded);
    this.playhead.onChange = this.views.frameView.onChange = () => this.update();
    this.source.view.onChange = () => this.update();
    this.source.view.share(this.views.frameView);
    this.#setUpTools();
    this.#setUpGrounds();
    this.search("");
  }

  update() {
    this.#clips.update();
    this.#showTransport();
    this.views.update();
    if (this.panel === "sprites") this.sprites.update();
    if (this.panel === "source") this.source.update(this.views.shows.suspects);
    if (this.panel === "seam") this.seam.update(this.views.atlas);
  }

  /** @param {string} panel */
  open(panel) {
    if (byId(`show-${panel}`).hidden) return;
    this.panel = panel;
    for (const each of PANELS) {
      byId(`show-${each}`).setAttribute("aria-pressed", String(each === panel));
      byId(`${each}-view`).hidden = each !== panel;
    }
    byId("page-tools").hidden = panel !== "page";
    this.update();
  }

  /** @param {string} query */
  search(query) {
    inputById("search").value = query;
    this.#clips.search(query);
    this.sprites.search(query);
  }

  /** @param {Partial<Views["shows"]>} changes */
  show(changes) {
    const shows = Object.assign(this.views.shows, changes);
    for (const [id, pressed] of Object.entries(shows)) byId(id).setAttribute("aria-pressed", String(pressed));
    document.body.classList.toggle("matte", shows.matte);
    document.body.classList.toggle("suspects", shows.suspects);
    this.views.repaint();
    this.update();
  }

  /** @param {string} ground */
  setGround(ground) {
    document.body.dataset.ground = ground;
    document.documentElement.style.setProperty("--chosen", inputById("color").value);
    for (const swatch of document.querySelectorAll(".swatch")) {
      const current = (swatch.getAttribute("value") ?? "chosen") === ground;
      swatch.classList.toggle("current", current);
      if (swatch.matches("button")) swatch.setAttribute("aria-pressed", String(current));
    }
  }

  /** @param {string} wanted a GPU format, or else the ordinary pages are shown */
  async setFormat(wanted) {
    const format = (inputById("format").value = this.embedded.formats.includes(wanted) ? wanted : "");
    const atlas = await this.embedded.atlas(format);
    if (inputById("format").value !== format) return;
    Object.assign(this.views, { atlas, format });
    this.show({});
  }

  /** @param {number} step through the clips that match the search */
  stepClip(step) {
    this.#clips.step(step);
  }

  /** Goes to the next frame that has suspect pixels. */
  nextSuspect() {
    const { frames } = this.playhead.atlas;
    const suspects = frames.filter(({ index }) => this.embedded.notes[index].suspects);
    if (!suspects.length) return;
    this.show({ suspects: true });
    this.playhead.find(suspects.find(({ index }) => index > this.playhead.frame.index) ?? suspects[0]);
  }

  #setUpTools() {
    const { notes, formats } = this.embedded;
    const { shows, pieces } = this.views;
    byId("held").hidden = !pieces.all.some(({ users }) => users.length > 1);
    byId("suspects").hidden = !notes.some(({ suspects }) => suspects);
    byId("boxes").hidden = !notes.some(({ boxes, points, slice }) => boxes || points || slice);
    byId("show-source").hidden = !notes.some(({ source }) => source);
    byId("show-seam").hidden = !this.playhead.clips.some((clip) => this.playhead.isLoop(clip));
    for (const id of /** @type {(keyof typeof shows)[]} */ (Object.keys(shows))) {
      byId(id).onclick = () => byId(id).hidden || this.show({ [id]: !shows[id] });
    }
    for (const panel of PANELS) byId(`show-${panel}`).onclick = () => this.open(panel);
    byId("format").hidden = !formats.length;
    byId("format").append(...formats.map((format) => element("option", format)));
    byId("format").onchange = () => this.setFormat(inputById("format").value);
    byId("search").oninput = () => {
      this.open("sprites");
      this.search(inputById("search").value);
    };
  }

  #setUpGrounds() {
    for (const swatch of document.querySelectorAll(".swatch")) {
      const choose = () => {
        this.setGround(swatch.getAttribute("value") ?? "chosen");
        this.show({ matte: false });
      };
      swatch.addEventListener("click", choose);
      swatch.addEventListener("input", choose);
    }
    this.setGround("checker");
  }
}
