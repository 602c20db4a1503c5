import { Clip } from "../players/atlas.js";
/** @import { Atlas, Frame } from "../players/atlas.js" */

const STILL_DURATION = 500;

/** Which frame of which clip is shown, and whether time runs. */
export class Playhead {
  index = 0;
  playing = false;
  speed = 1;
  #time = 0;
  onChange = () => {};

  /** @param {Atlas} atlas */
  constructor(atlas) {
    this.clips = [...atlas.clips.values()];
    const inClips = new Set(this.clips.flatMap((clip) => clip.frames));
    const stills = atlas.frames.filter((frame) => !inClips.has(frame));
    /** The frames that are in no clip. */
    this.stills = new Clip(
      "Single frames",
      stills,
      stills.map(() => STILL_DURATION),
      true,
    );
    if (stills.length) this.clips.push(this.stills);
    this.clip = this.clips[0];
  }

  get frame() {
    return this.clip.frames[this.index];
  }

  /** @param {Clip} clip */
  choose(clip) {
    this.clip = clip;
    this.#time = this.index = 0;
    this.playing = clip !== this.stills && clip.frames.length > 1 && !matchMedia("(prefers-reduced-motion)").matches;
    this.onChange();
  }

  /**
   * Pauses there.
   * @param {number} index
   */
  seek(index) {
    this.index = (index + this.clip.frames.length) % this.clip.frames.length;
    this.#time = this.clip.durations.slice(0, this.index).reduce((sum, duration) => sum + duration, 0);
    this.playing = false;
    this.onChange();
  }

  /** @param {Frame} frame */
  find(frame) {
    this.clip = [this.clip, ...this.clips].find((clip) => clip.frames.includes(frame)) ?? this.clip;
    this.seek(this.clip.frames.indexOf(frame));
  }

  toggle() {
    if (!this.playing && !this.clip.loop && this.index === this.clip.frames.length - 1) this.#time = this.index = 0;
    this.playing = !this.playing && this.clip.frames.length > 1;
    this.onChange();
  }

  /** @param {number} elapsed in milliseconds */
  advance(elapsed) {
    if (!this.playing) return;
    const before = this.index;
    this.#time += elapsed * this.speed;
    this.index = this.clip.indexAt(this.#time);
    this.playing = this.clip.loop || this.#time < this.clip.duration;
    if (this.index !== before || !this.playing) this.onChange();
  }
}
