/**
 * The sound of one entry: loading it, moving in it without clicks, and counting what was heard.
 * In an album that plays without gaps, one deck runs on from each entry into the next.
 */

import { SHORT_FADE_S } from "./mixer.js";
import { Source } from "./source.js";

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

/** An element tells its time four times a second, so nearer the end than this, an alarm takes over. */
const ALARM_WITHIN_S = 0.6;
const SHORTEST_ALARM_S = 0.003;
/** The audio clock runs a buffer or two apart from timers. */
const FADE_MARGIN_S = 0.04;
/** Our choice: far above the time that a Skip takes, yet bearable as a silence. */
const LONGEST_WAIT_MS = 3000;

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
  #source;
  #alarmed = false;
  #broken = false;
  /** Whether the element has yet to be moved to `position_s`. */
  #displaced = false;
  #fadeTimer = 0;
  /** @type {Set<Promise<unknown>>} The answers that its ending waits for. */
  #awaited = new Set();
  #waitTimer = 0;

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
    this.#source = new Source(this.#element, entry, {
      onChange: () => this.#load(),
      onFailure: () => {
        this.#broken = true;
        this.#notify("failed");
      },
    });

    for (const [type, handler] of Object.entries({
      loadedmetadata: () => this.#source.checkLength(this.#element.duration),
      playing: () => this.#fadeIn(),
      seeked: () => this.#fadeIn(),
      timeupdate: () => this.#look(),
      pause: () => this.#checkInterruption(),
      ended: () => this.#runOut(),
      waiting: () => this.#source.starve(),
      error: () => this.#source.fail(),
    })) {
      this.#element.addEventListener(type, handler, { signal: this.#listening.signal });
    }
    this.#load();
  }

  /** Whether it turned out that the entry cannot be played. */
  get broken() {
    return this.#broken;
  }

  /**
   * Say what is coming. Gives whether this deck will run on into the next, so that it needs no other.
   * @param {Entry[]} coming
   */
  precede(coming) {
    const { tape } = this.#source;
    if (!tape) return false;
    const gap = coming.findIndex((entry) => !entry.gapless || entry.gain_db !== this.entry.gain_db);
    tape.precede(gap < 0 ? coming : coming.slice(0, gap));
    return Boolean(tape.following);
  }

  /** Call when it has ended. Gives whether it is now playing the next entry. */
  runOn() {
    const { tape } = this.#source;
    if (!tape?.following) return false;
    this.entry = tape.following;
    this.position_s = Math.max(this.position_s - tape.length_s, 0);
    this.heard_s = this.#mixer.muted ? 0 : this.position_s;
    this.#source.turn(this.entry);
    return true;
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

  /** @param {Promise<unknown>} answer Until it comes, play on a little past the entry's end. */
  async endAfter(answer) {
    this.#awaited.add(answer);
    await Promise.allSettled([answer]);
    if (this.#awaited.delete(answer) && !this.#awaited.size) this.#stopWaiting();
  }

  /** Fade out for good. Closing again with a shorter fade hurries it. */
  close(fade_s = SHORT_FADE_S) {
    if (this.#listening.signal.aborted && !this.#fadeTimer) return;
    this.#playing = false;
    this.#listening.abort();
    this.#source.close();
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
    this.#source.load(this.position_s);
    this.#displaced = true;
    this.#inSilence(0, () => this.#apply());
  }

  /** Bring the element in line with what is wanted of it. */
  #apply() {
    if (this.#displaced) this.#source.moveTo(this.position_s);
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
    const played_s = this.#source.position_s - this.position_s;
    // Elements keep time in microseconds, so arriving at a position can look like playing.
    if (!this.#steady || played_s < 0.001) return;
    this.position_s += played_s;
    if (!this.#playing && !this.sounded) return;
    if (!this.#mixer.muted) this.heard_s += played_s;
    this.sounded = true;
    if (!this.#playing) return;
    this.#source.advance(this.heard_s);
    if (this.#left_s > 0) this.#notify("advanced");
    else this.#end();
  }

  /** A tape cannot wait, since it has the next track on it already. */
  get #waiting() {
    return this.#awaited.size > 0 && !this.#source.tape?.following;
  }

  #end() {
    if (this.#waiting) this.#waitTimer ||= setTimeout(() => this.#stopWaiting(), LONGEST_WAIT_MS);
    else this.#notify("ended");
  }

  #stopWaiting() {
    clearTimeout(this.#waitTimer);
    this.#waitTimer = 0;
    this.#awaited.clear();
    if (!this.#playing) return;
    this.#look();
    this.#runOut();
  }

  get #left_s() {
    return (this.#source.tape?.length_s ?? this.entry.end_s) - this.position_s;
  }

  /** Look again at the very moment that the entry should end. */
  #watchEnd() {
    const moving = this.#playing && this.#element.readyState > this.#element.HAVE_CURRENT_DATA;
    if (this.#alarmed || this.#waiting || !moving || this.#left_s > ALARM_WITHIN_S) return;
    this.#alarmed = true;
    this.#mixer.alarm(Math.max(this.#left_s, SHORTEST_ALARM_S), () => {
      this.#alarmed = false;
      if (this.#playing) this.#look();
    });
  }

  #look() {
    this.#tick();
    this.#watchEnd();
  }

  #checkInterruption() {
    const { paused, ended, error } = this.#element;
    if (!this.#playing || !paused || ended || error) return;
    this.setPlaying(false);
    this.#notify("interrupted");
  }

  #runOut() {
    if (!this.#playing || !this.#element.ended || this.#displaced) return;
    if (this.#source.checkLength(this.position_s)) this.#end();
  }
}
