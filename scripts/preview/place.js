// The user's place in the page, which a reload keeps. It goes by names, since the new atlas may differ in any way.
import { byId, inputById } from "./dom.js";
/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function placeOf({ playhead, views, seam, panel }) {
  const { clip, stills, frame, index, playing } = playhead;
  return {
    clip: clip === stills ? null : clip.name,
    frame: frame.name,
    index,
    playing,
    panel,
    shows: views.shows,
    format: views.format,
    page: views.page,
    following: views.following,
    cameras: [views.frameView, views.pageView, seam.view].map((view) => view.camera),
    ground: document.body.dataset.ground ?? "checker",
    values: { color: inputById("color").value, speed: inputById("speed").value },
    query: inputById("search").value,
    scrolls: { page: scrollY, sprites: byId("sprites").scrollTop },
    focus: document.activeElement?.id ?? "",
  };
}

/**
 * The same frame if it is still there, or else the same position in the same clip.
 * @param {Viewer["playhead"]} playhead
 * @param {ReturnType<typeof placeOf>} place
 */
function returnToFrame(playhead, place) {
  const clip = place.clip === null ? playhead.stills : playhead.atlas.clips.get(place.clip);
  const frame = playhead.atlas.frames.find(({ name }) => name === place.frame);
  if (clip?.frames.length) playhead.clip = clip;
  if (frame && playhead.clip.frames[place.index] !== frame) playhead.find(frame);
  else playhead.seek(Math.min(place.index, playhead.clip.frames.length - 1));
  if (place.playing) playhead.toggle();
}

/**
 * @param {Viewer} viewer
 * @param {ReturnType<typeof placeOf>} place
 */
export async function returnTo(viewer, place) {
  const { playhead, views, seam } = viewer;
  for (const [id, value] of Object.entries(place.values)) inputById(id).value = value;
  playhead.speed = Number(place.values.speed);
  returnToFrame(playhead, place);
  viewer.setGround(place.ground);
  viewer.open(place.panel);
  viewer.search(place.query);
  views.following = place.following;
  if (views.atlas.pages[place.page]) views.showPage(place.page);
  [views.frameView, views.pageView, seam.view].forEach((view, at) => view.restore(place.cameras[at]));
  viewer.show(Object.fromEntries(Object.entries(place.shows).filter(([id]) => byId(id)?.hidden === false)));
  byId("sprites").scrollTop = place.scrolls.sprites;
  scrollTo(0, place.scrolls.page);
  if (place.focus) byId(place.focus)?.focus({ preventScroll: true });
  await viewer.setFormat(place.format);
}
