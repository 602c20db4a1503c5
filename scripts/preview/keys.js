import { byId, inputById } from "./dom.js";
import { PANELS } from "./viewer.js";
/** @import { Viewer } from "./viewer.js" */

const TOGGLES = { m: "matte", p: "pieces", h: "held", s: "suspects", b: "boxes" };

/**
 * @param {Viewer} viewer
 * @param {Element} target that has the focus
 * @returns {Record<string, (() => void) | false>} by key; false leaves it to the target
 */
function actionsAt(viewer, target) {
  const { playhead, views } = viewer;
  const view =
    [views.pageView, viewer.source.view, viewer.seam.view].find((each) => each.holds(target)) ?? views.frameView;
  const inClips = target.matches("#clip-list button");
  /** @param {number} step */
  const changeClip = (step) => {
    viewer.stepClip(step);
    if (inClips) /** @type {HTMLElement | null} */ (byId("clip-list").querySelector('[tabindex="0"]'))?.focus();
  };
  /** @param {number} step */
  const pick = (step) => {
    viewer.open("page");
    views.pick(step, view);
  };
  return {
    " ": (inClips || !target.matches("button, summary, #color")) && (() => playhead.toggle()),
    arrowleft: () => playhead.seek(playhead.index - 1),
    arrowright: () => playhead.seek(playhead.index + 1),
    arrowup: inClips && (() => changeClip(-1)),
    arrowdown: inClips && (() => changeClip(1)),
    c: () => changeClip(1),
    "shift c": () => changeClip(-1),
    "shift arrowleft": () => view.pan(-1, 0),
    "shift arrowright": () => view.pan(1, 0),
    "shift arrowup": () => view.pan(0, -1),
    "shift arrowdown": () => view.pan(0, 1),
    "+": () => view.press("in"),
    "=": () => view.press("in"),
    "-": () => view.press("out"),
    0: () => view.press("level"),
    f: () => view.press("fit"),
    n: () => pick(1),
    "shift n": () => pick(-1),
    escape: () => views.pick(0, view),
    enter: !target.matches("button, summary, select, #color") && (() => views.visit()),
    "shift s": () => viewer.nextSuspect(),
    "/": () => {
      byId("search").focus();
      inputById("search").select();
    },
    ...Object.fromEntries(Object.entries(TOGGLES).map(([key, id]) => [key, () => byId(id).click()])),
    ...Object.fromEntries(PANELS.map((panel, at) => [at + 1, () => viewer.open(panel)])),
  };
}

/** @param {Viewer} viewer */
export function setUpKeys(viewer) {
  document.onkeydown = (event) => {
    const [target, key] = [/** @type {Element} */ (event.target), event.key.toLowerCase()];
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.id === "search") {
      if (key !== "enter" && key !== "arrowdown") return;
      viewer.open("sprites");
      viewer.sprites.enter();
    } else {
      // Some keyboards need Shift for a digit or a sign.
      const actions = actionsAt(viewer, target);
      const action = (event.shiftKey && actions[`shift ${key}`]) || actions[key];
      if (!action) return;
      action();
    }
    event.preventDefault();
  };
  // Firefox presses a button when the space bar comes up, whatever became of its going down.
  byId("clip-list").addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  // A clicked button would otherwise keep the space bar for itself.
  document.addEventListener(
    "click",
    (event) => event.detail && /** @type {Element} */ (event.target).closest("button")?.blur(),
  );
}
