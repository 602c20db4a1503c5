import { decodePage } from "../players/atlas.js";
import { CanvasAtlas } from "../players/canvas.js";
import { byId, inputById } from "./dom.js";
import { showFigures } from "./figures.js";
import { Playhead } from "./playhead.js";
import { setUpClips, setUpTransport } from "./strips.js";
import { Views } from "./views.js";
/** @import { AtlasMap } from "../players/atlas.js" */

// A tab that was hidden must not leap ahead when it comes back.
const LONGEST_TICK = 250;

/** @param {AtlasMap} map */
async function embeddedAtlas(map) {
  const images = [...document.querySelectorAll("script.page")].map((script, index) => {
    const text = atob(script.textContent ?? "");
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    return decodePage(map.pages[index], new Blob([bytes]));
  });
  return new CanvasAtlas({ ...map, resolution: 1 }, await Promise.all(images)); // in the atlas's own pixels
}

/** @param {Views} views */
function setUpTools(views) {
  /** @type {(id: string, pressed: boolean) => void} */
  const press = (id, pressed) => {
    byId(id).ariaPressed = String(pressed);
    document.body.classList.toggle("matte", views.matte);
    views.repaint();
  };
  byId("matte").onclick = () => press("matte", (views.matte = !views.matte));
  byId("pieces").onclick = () => press("pieces", (views.outlines = !views.outlines));
  const swatches = [...document.querySelectorAll(".swatch")];
  for (const swatch of swatches) {
    const choose = () => {
      document.body.dataset.ground = swatch.getAttribute("value") ?? "chosen";
      document.documentElement.style.setProperty("--chosen", inputById("color").value);
      for (const other of swatches) other.classList.toggle("current", other === swatch);
      if (views.matte) byId("matte").click();
    };
    swatch.addEventListener("click", choose);
    swatch.addEventListener("input", choose);
  }
  swatches[0].classList.add("current");
}

/** @param {Playhead} playhead */
function setUpKeys(playhead) {
  const actions = new Map([
    [" ", () => playhead.toggle()],
    ["ArrowLeft", () => playhead.seek(playhead.index - 1)],
    ["ArrowRight", () => playhead.seek(playhead.index + 1)],
    ["m", () => byId("matte").click()],
    ["p", () => byId("pieces").click()],
  ]);
  document.onkeydown = (event) => {
    const action = actions.get(event.key);
    const keeps = event.key === " " ? "#search, select, button, #color" : "#search, select";
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/** @type {Element} */ (event.target).matches(keeps)) return;
    event.preventDefault();
    action();
  };
  // A clicked button would otherwise keep the space bar for itself.
  document.onclick = (event) => event.detail && /** @type {Element} */ (event.target).closest("button")?.blur();
}

async function start() {
  /** @type {AtlasMap} */
  const map = JSON.parse(byId("map").textContent ?? "");
  showFigures(JSON.parse(byId("figures").textContent ?? ""), map);
  const atlas = await embeddedAtlas(map);
  const playhead = new Playhead(atlas);
  const views = new Views(atlas, map, playhead);
  const updates = [setUpClips(atlas, playhead), setUpTransport(atlas, playhead), () => views.update()];
  playhead.onChange = () => updates.forEach((update) => update());
  setUpTools(views);
  setUpKeys(playhead);
  playhead.choose(playhead.clip);
  let last = performance.now();
  requestAnimationFrame(function tick(now) {
    playhead.advance(Math.min(Math.max(now - last, 0), LONGEST_TICK));
    last = now;
    requestAnimationFrame(tick);
  });
}

start().catch((problem) => {
  Object.assign(byId("problem"), { hidden: false, textContent: `The atlas cannot be shown: ${problem.message}` });
  throw problem;
});
