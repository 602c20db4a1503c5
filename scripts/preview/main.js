import { byId, dataById } from "./dom.js";
import { Embedded } from "./embedded.js";
import { showFigures } from "./figures.js";
import { setUpKeys } from "./keys.js";
import { placeOf, returnTo } from "./place.js";
import { Viewer } from "./viewer.js";
import { followWatcher, remembered } from "./watch.js";

// A tab that was hidden must not leap ahead when it comes back.
const LONGEST_TICK = 250;
// Another release may keep the place in another form.
const GENERATOR = document.querySelector("meta[name=generator]")?.getAttribute("content");

async function start() {
  const embedded = new Embedded();
  showFigures(dataById("figures"), embedded.map);
  const viewer = new Viewer(await embedded.atlas(), embedded);
  const { playhead } = viewer;
  setUpKeys(viewer);
  const place = remembered("place");
  if (place?.by === GENERATOR) await returnTo(viewer, place);
  else playhead.choose(playhead.clip);
  addEventListener("pagehide", () => remembered("place", { ...placeOf(viewer), by: GENERATOR }));
  let last = performance.now();
  requestAnimationFrame(function tick(now) {
    playhead.advance(Math.min(Math.max(now - last, 0), LONGEST_TICK));
    last = now;
    requestAnimationFrame(tick);
  });
}

start()
  .finally(() => void followWatcher())
  .catch((problem) => {
    Object.assign(byId("problem"), { hidden: false, textContent: `The atlas cannot be shown: ${problem.message}` });
    throw problem;
  });
