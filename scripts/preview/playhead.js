import { Clip } from "../players/atlas.js";
/** @import { Atlas, Frame } from "../players/atlas.js" */

const STILL_DURATION = 500;

/** Which frame of which clip is shown, and whether time runs. */
export class Playhead {
  index = 0;
  playing = false;
  speed = 1;
  #time = 0;
  /** The time at which it pauses by itself. */
  #until = Infinity;
  onChange = () => {};

  /** @param {Atlas} atlas */
  constructor(atlas) {
    this.atlas = atlas;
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
  isLoop(clip) {
    return clip.loop && clip !== this.stills && clip.frames.length > 1;
  }

  /** @param {Clip} clip */
  choose(clip) {
    this.#until = Infinity;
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

  /** @param {number} reach how many frames to play before the loop's end, and after it */
  playAcrossSeam(reach) {
    const { frames, durations, duration } = this.clip;
    const count = Math.min(reach, frames.length);
    this.seek(frames.length - count);
    this.toggle();
    this.#until = durations.slice(0, count - 1).reduce((sum, each) => sum + each, duration + durations[count - 1] / 2);
  }

  toggle() {
    this.#until = Infinity;
    if (!this.playing && !this.clip.loop && this.index === this.clip.frames.length - 1) this.#time = this.index = 0;
    this.playing = !this.playing && this.clip.frames.length > 1;
    this.onChange();
  }

  /** @param {number} elapsed in milliseconds */
  advance(elapsed) {
    if (!this.playing) return;
    const before = this.index;
    this.#time = Math.min(this.#time + elapsed * this.speed, this.#until);
    this.index = this.clip.indexAt(this.#time);
    this.playing = this.#time < (this.clip.loop ? this.#until : this.clip.duration);
    if (this.index !== before || !this.playing) this.onChange();
  }
}
