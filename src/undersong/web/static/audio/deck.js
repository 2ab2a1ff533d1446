/** The sound of one entry: loading it, moving in it without clicks, and counting what was heard. */

import { audioUrl } from "../session/api.js";
import { SHORT_FADE_S } from "./mixer.js";

/** @import { Entry } from "../session/state.js" */
/** @import { Mixer } from "./mixer.js" */

/**
 * - `advanced`: more sound was played; about four times a second, in a hidden tab too.
 * - `ended`: it reached the entry's end, or the file's.
 * - `failed`: neither the file nor its transcoding plays.
 * - `refused`: the browser wants a press first.
 * - `interrupted`: the system paused it, as when headphones are unplugged.
 * @typedef {"advanced" | "ended" | "failed" | "refused" | "interrupted"} DeckEvent
 */

/** Decoders differ by a few frames of padding. Beyond this, the browser has misread the file. */
const LENGTH_TOLERANCE_S = 1.5;
/** The audio clock runs a buffer or two apart from timers. */
const FADE_MARGIN_S = 0.04;

export class Deck {
  /** Seconds really played aloud, whatever was sought over. */
  heard_s = 0;
  /** Whether any of them were played here. */
  sounded = false;
  position_s;
  entry;

  #mixer;
  #channel;
  #element;
  #notify;
  #listening = new AbortController();
  #playing = false;
  #transcoded = false;
  #broken = false;
  /** Whether the element has yet to be moved to `position_s`. */
  #displaced = false;
  #fadeTimer = 0;

  /**
   * Starts loading at once, and stays silent until `play`.
   * @param {Mixer} mixer
   * @param {Entry} entry
   * @param {(deck: Deck, event: DeckEvent) => void} listener
   */
  constructor(mixer, entry, listener) {
    this.entry = entry;
    this.position_s = entry.start_s;
    this.#mixer = mixer;
    this.#channel = mixer.take();
    this.#element = this.#channel.element;
    this.#notify = (/** @type {DeckEvent} */ event) => listener(this, event);

    for (const [type, handler] of Object.entries({
      loadedmetadata: () => this.#checkLength(this.#element.duration),
      playing: () => this.#fadeIn(),
      seeked: () => this.#fadeIn(),
      timeupdate: () => this.#tick(),
      pause: () => this.#checkInterruption(),
      ended: () => this.#runOut(),
      error: () => this.#fallBack(),
    })) {
      this.#element.addEventListener(type, handler, { signal: this.#listening.signal });
    }
    this.#load();
  }

  /** Whether it turned out that the entry cannot be played. */
  get broken() {
    return this.#broken;
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing === this.#playing) return;
    this.#playing = playing;
    this.#inSilence(SHORT_FADE_S, () => this.#apply());
  }

  /** @param {number} position_s */
  seek(position_s) {
    if (position_s === this.position_s) return;
    this.position_s = position_s;
    this.#displaced = true;
    this.#inSilence(SHORT_FADE_S, () => this.#apply());
  }

  /** Fade out for good. Closing again with a shorter fade hurries it. */
  close(fade_s = SHORT_FADE_S) {
    if (this.#listening.signal.aborted && !this.#fadeTimer) return;
    this.#playing = false;
    this.#listening.abort();
    this.#inSilence(Math.max(fade_s, SHORT_FADE_S), () => this.#mixer.giveBack(this.#channel));
  }

  /**
   * Fade out, then act. A later call replaces an action that is still waiting.
   * @param {number} fade_s
   * @param {() => void} action
   */
  #inSilence(fade_s, action) {
    clearTimeout(this.#fadeTimer);
    const act = () => {
      this.#fadeTimer = 0;
      action();
    };
    const silent = this.#element.paused;
    this.#mixer.ramp(this.#channel.gain, 0, silent ? 0 : fade_s);
    if (silent) act();
    else this.#fadeTimer = setTimeout(act, 1000 * (fade_s + FADE_MARGIN_S));
  }

  #load() {
    this.#element.src = audioUrl(this.entry.track, this.#transcoded);
    this.#displaced = true;
    this.#inSilence(0, () => this.#apply());
  }

  /** Bring the element in line with what is wanted of it. */
  #apply() {
    if (this.#displaced) this.#element.currentTime = this.position_s;
    this.#displaced = false;
    if (this.#playing) this.#start();
    else this.#element.pause();
  }

  async #start() {
    // Asked to play from its very end, an element would start again from the top.
    if (this.#element.ended) return queueMicrotask(() => this.#runOut());
    const awake = this.#mixer.wake();
    const allowed = await this.#element.play().then(
      () => awake,
      // Other rejections are a pause or a new source cutting in, or come with an error event.
      (error) => error.name !== "NotAllowedError",
    );
    if (allowed) this.#fadeIn();
    else if (this.#playing) this.#notify("refused");
  }

  /** Whether the element is where it should be, with sound to give. */
  get #steady() {
    const { seeking, readyState, HAVE_CURRENT_DATA } = this.#element;
    return !this.#displaced && !seeking && readyState >= HAVE_CURRENT_DATA;
  }

  #fadeIn() {
    if (!this.#playing || !this.#steady || this.#fadeTimer) return;
    // Quicker than a fade out, to spare a track's first beat.
    this.#mixer.ramp(this.#channel.gain, 10 ** (this.entry.gain_db / 20), SHORT_FADE_S / 4);
  }

  #tick() {
    const played_s = this.#element.currentTime - this.position_s;
    // Elements keep time in microseconds, so arriving at a position can look like playing.
    if (!this.#steady || played_s < 0.001) return;
    this.position_s += played_s;
    if (!this.#playing && !this.sounded) return;
    if (!this.#mixer.muted) this.heard_s += played_s;
    this.sounded = true;
    if (this.#playing) this.#notify(this.position_s >= this.entry.end_s ? "ended" : "advanced");
  }

  #checkInterruption() {
    const { paused, ended, error } = this.#element;
    if (!this.#playing || !paused || ended || error) return;
    this.setPlaying(false);
    this.#notify("interrupted");
  }

  /**
   * Browsers guess the length of an MP3 with no index and then seek to the wrong place, and they
   * stop at the first joint of a chained file.
   * @param {number} length_s
   */
  #checkLength(length_s) {
    const misread = Math.abs(length_s - this.entry.track.duration_s) > LENGTH_TOLERANCE_S;
    if (!misread || this.#transcoded) return true;
    this.#fallBack();
    return false;
  }

  #runOut() {
    if (!this.#playing || !this.#element.ended || this.#displaced) return;
    if (this.#checkLength(this.position_s)) this.#notify("ended");
  }

  #fallBack() {
    if (this.#transcoded) {
      this.#broken = true;
      this.#notify("failed");
    } else {
      this.#transcoded = true;
      this.#load();
    }
  }
}
