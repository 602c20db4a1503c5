import { byId, counted, element, freshContext, grouped, inputById, labelsFor, listed, matcherOf } from "./dom.js";
import { extentOf } from "./geometry.js";
/** @import { Clip, Frame } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Embedded } from "./embedded.js" */
/** @import { Playhead } from "./playhead.js" */

// The row has at most so many clips, and the search finds the others.
const MOST_CLIPS = 100;
// Ticks that fall in one such part of the film strip are drawn as one.
const TICK_PLACES = 200;
const ICONS = { play: "M5 3l8 5-8 5z", pause: "M4 3h2v10H4zM10 3h2v10h-2z" };

/**
 * Fills a canvas with a row of small frames.
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasAtlas} atlas
 * @param {Frame[]} frames
 * @param {boolean} together at one scale, as a clip; or else each as large as fits
 */
export function drawThumbnails(canvas, atlas, frames, together) {
  const context = freshContext(canvas);
  const [slot, margin] = [canvas.width / frames.length, 6 * devicePixelRatio];
  frames.forEach((frame, at) => {
    if (!frame.draws.length) return;
    const ink = extentOf(together ? frames.filter((other) => other.draws.length) : [frame], (each) => each.box);
    const scale = Math.min((slot - margin) / ink.width, (canvas.height - margin) / ink.height);
    context.imageSmoothingEnabled = scale < 2;
    context.imageSmoothingQuality = "high";
    const [x, y] = [(ink.x + ink.width / 2) * scale, (ink.y + ink.height / 2) * scale];
    atlas.draw(context, frame, (at + 0.5) * slot - x, canvas.height / 2 - y, scale);
  });
}

/**
 * The row of clips. A thumbnail is drawn when it first scrolls into view.
 * @param {CanvasAtlas} atlas
 * @param {Playhead} playhead
 */
export function setUpClips(atlas, playhead) {
  const [row, label] = [byId("clip-list"), labelsFor(playhead.clips.map(({ name }) => name))];
  /** @type {Map<Element, Clip>} */
  let buttons = new Map();
  let found = playhead.clips;
  /** @type {Clip | undefined} */
  let marked;
  const sight = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting && buttons.has(entry.target))) {
      const { frames } = /** @type {Clip} */ (buttons.get(target));
      const fullest = frames.reduce((a, b) => (b.box.width * b.box.height > a.box.width * a.box.height ? b : a));
      drawThumbnails(/** @type {HTMLCanvasElement} */ (target.firstChild), atlas, [fullest], false);
      sight.unobserve(target);
    }
  });
  /** @param {Clip} clip */
  function buttonOf(clip) {
    const timing = clip !== playhead.stills && listed(`${(clip.duration / 1000).toFixed(2)} s`, !clip.loop && "once");
    const facts = element("small", listed(counted(clip.frames.length, "frame"), timing));
    const button = element("button", element("canvas"), element("span", element("b", label(clip.name)), facts));
    sight.observe(button);
    return Object.assign(button, { onclick: () => playhead.choose(clip) });
  }
  function fill() {
    const first = Math.floor(Math.max(found.indexOf(playhead.clip), 0) / MOST_CLIPS) * MOST_CLIPS;
    sight.disconnect();
    buttons = new Map(found.slice(first, first + MOST_CLIPS).map((clip) => [buttonOf(clip), clip]));
    const rest = found.length - buttons.size;
    row.replaceChildren(...buttons.keys(), rest ? element("small", `${grouped(rest)} more: search by name`) : "");
  }
  function mark() {
    marked = playhead.clip;
    if (found.includes(marked) && ![...buttons.values()].includes(marked)) fill();
    const current = /** @type {HTMLElement | undefined} */ ([...buttons].find(([, clip]) => clip === marked)?.[0]);
    for (const button of buttons.keys()) {
      button.setAttribute("aria-pressed", String(button === current));
      button.setAttribute("tabindex", button === (current ?? row.firstChild) ? "0" : "-1");
    }
    if (!current) return;
    const least = current.offsetLeft + current.offsetWidth - row.clientWidth;
    row.scrollLeft = Math.min(Math.max(row.scrollLeft, least), current.offsetLeft);
  }
  return {
    update: () => marked === playhead.clip || mark(),
    /** @param {string} query */
    search(query) {
      const matches = matcherOf(query);
      found = playhead.clips.filter(({ name }) => matches(name));
      fill();
      mark();
    },
    /** @param {number} step */
    step(step) {
      const clip = found.at((found.indexOf(playhead.clip) + step) % found.length);
      if (clip) playhead.choose(clip);
    },
  };
}

/**
 * @param {"event" | "suspect"} className
 * @param {number[]} positions in a clip
 * @param {number} count of its frames
 */
function ticksAt(className, positions, count) {
  const places = new Set(positions.map((at) => Math.round((TICK_PLACES * (at + 0.5)) / count)));
  return [...places].map((place) => {
    const tick = Object.assign(element("i"), { className });
    tick.style.left = `${(100 * place) / TICK_PLACES}%`;
    return tick;
  });
}

/**
 * The play button, the film strip to scrub on, and the speed.
 * @param {CanvasAtlas} atlas
 * @param {Playhead} playhead
 * @param {Embedded} embedded
 * @returns {() => void} shows the playhead's state
 */
export function setUpTransport(atlas, playhead, embedded) {
  const [play, scrub, film] = [inputById("play"), inputById("scrub"), /** @type {HTMLCanvasElement} */ (byId("film"))];
  const strip = /** @type {HTMLElement} */ (film.parentElement);
  /** @type {Clip | undefined} */
  let filmed;
  const drawFilm = () => {
    const { frames } = (filmed = playhead.clip);
    const count = Math.min(frames.length, Math.max(Math.floor(film.clientWidth / film.clientHeight), 1));
    const shown = Array.from({ length: count }, (_, at) => frames[Math.floor(((at + 0.5) * frames.length) / count)]);
    drawThumbnails(film, atlas, shown, filmed !== playhead.stills);
    const doubted = frames.flatMap((frame, at) => (embedded.notes[frame.index].suspects ? [at] : []));
    const eventful = filmed.events.map(({ index }) => index);
    byId("ticks").replaceChildren(
      ...ticksAt("suspect", doubted, frames.length),
      ...ticksAt("event", eventful, frames.length),
    );
  };
  new ResizeObserver(drawFilm).observe(strip);
  play.onclick = () => playhead.toggle();
  scrub.oninput = () => playhead.seek(scrub.valueAsNumber);
  inputById("speed").onchange = () => (playhead.speed = Number(inputById("speed").value));
  strip.onpointerdown = strip.onpointermove = (event) => {
    if (event.type === "pointerdown") strip.setPointerCapture(event.pointerId);
    if (!strip.hasPointerCapture(event.pointerId)) return;
    const { left, width } = strip.getBoundingClientRect();
    const count = playhead.clip.frames.length;
    playhead.seek(Math.min(Math.max(Math.floor(((event.clientX - left) / width) * count), 0), count - 1));
  };
  return () => {
    const { index, playing, clip } = playhead;
    const count = clip.frames.length;
    play.setAttribute("aria-label", playing ? "Pause" : "Play");
    play.disabled = count < 2;
    play.querySelector("path")?.setAttribute("d", playing ? ICONS.pause : ICONS.play);
    Object.assign(scrub, { max: count - 1, value: index });
    Object.assign(byId("needle").style, { left: `${(100 * index) / count}%`, width: `${100 / count}%` });
    byId("counter").textContent = `${index + 1} / ${count}`;
    byId("counter").style.width = `${2 * String(count).length + 2.5}ch`;
    byId("events").replaceChildren(
      ...clip.events.filter((event) => event.index === index).map(({ name }) => element("span", name)),
    );
    if (filmed !== clip) drawFilm();
  };
}
