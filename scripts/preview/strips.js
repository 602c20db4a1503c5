import { byId, counted, element, freshContext, inputById } from "./dom.js";
/** @import { Clip, Frame, Rect } from "../players/atlas.js" */
/** @import { CanvasAtlas } from "../players/canvas.js" */
/** @import { Playhead } from "./playhead.js" */

const SEARCH_FROM = 8;
const ICONS = { play: "M5 3l8 5-8 5z", pause: "M4 3h2v10H4zM10 3h2v10h-2z" };

/**
 * The rectangle round a part of each frame, measured from their pivots.
 * @param {Frame[]} frames
 * @param {(frame: Frame) => Rect} partOf
 * @returns {Rect}
 */
export function extentOf(frames, partOf) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const frame of frames) {
    const part = partOf(frame);
    const [x, y] = [part.x - frame.pivot.x, part.y - frame.pivot.y];
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + part.width), Math.max(bottom, y + part.height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * Fills a canvas with a row of small frames.
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasAtlas} atlas
 * @param {Frame[]} frames
 * @param {boolean} together at one scale, as a clip; or else each as large as fits
 */
function drawThumbnails(canvas, atlas, frames, together) {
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
 * @returns {() => void} shows the playhead's state
 */
export function setUpClips(atlas, playhead) {
  const buttons = playhead.clips.map((clip) => {
    const timing =
      clip === playhead.stills ? "" : ` · ${(clip.duration / 1000).toFixed(2)} s${clip.loop ? "" : " · once"}`;
    const label = element(
      "span",
      element("b", clip.name),
      element("small", counted(clip.frames.length, "frame") + timing),
    );
    const canvas = element("canvas");
    const button = byId("clip-list").appendChild(element("button", canvas, label));
    button.title = clip.name;
    button.onclick = () => playhead.choose(clip);
    const fullest = clip.frames.reduce((a, b) => (b.box.width * b.box.height > a.box.width * a.box.height ? b : a));
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      drawThumbnails(canvas, atlas, [fullest], false);
      observer.disconnect();
    }).observe(button);
    return button;
  });
  const search = inputById("search");
  byId("clips").hidden = buttons.length < 2;
  search.hidden = buttons.length < SEARCH_FROM;
  search.oninput = () =>
    buttons.forEach((button) => (button.hidden = !button.title.toLowerCase().includes(search.value.toLowerCase())));
  return () => buttons.forEach((button, at) => (button.ariaPressed = String(playhead.clips[at] === playhead.clip)));
}

/**
 * The play button, the film strip to scrub on, and the speed.
 * @param {CanvasAtlas} atlas
 * @param {Playhead} playhead
 * @returns {() => void} shows the playhead's state
 */
export function setUpTransport(atlas, playhead) {
  const [play, scrub, film] = [inputById("play"), inputById("scrub"), /** @type {HTMLCanvasElement} */ (byId("film"))];
  const strip = /** @type {HTMLElement} */ (film.parentElement);
  /** @type {Clip | undefined} */
  let filmed;
  const drawFilm = () => {
    const { frames } = (filmed = playhead.clip);
    const count = Math.min(frames.length, Math.max(Math.floor(film.clientWidth / film.clientHeight), 1));
    const shown = Array.from({ length: count }, (_, at) => frames[Math.floor(((at + 0.5) * frames.length) / count)]);
    drawThumbnails(film, atlas, shown, filmed !== playhead.stills);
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
    play.ariaLabel = playing ? "Pause" : "Play";
    play.disabled = count < 2;
    play.querySelector("path")?.setAttribute("d", playing ? ICONS.pause : ICONS.play);
    Object.assign(scrub, { max: count - 1, value: index });
    Object.assign(byId("needle").style, { left: `${(100 * index) / count}%`, width: `${100 / count}%` });
    byId("counter").textContent = `${index + 1} / ${count}`;
    byId("counter").style.width = `${2 * String(count).length + 2.5}ch`;
    if (filmed !== clip) drawFilm();
  };
}
