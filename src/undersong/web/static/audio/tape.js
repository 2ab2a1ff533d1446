/**
 * The tracks of an album as one stream. The browser decodes and resamples it without a break, so
 * one track's last sample is followed by the next one's first, whatever the page is busy with.
 */

import { vocabulary } from "../session/vocabulary.js";
import { Reel } from "./reel.js";

/** @import { Entry } from "../session/state.js" */

const TYPE = 'audio/mp4; codecs="flac"';
/** Chromium holds 12 MB of a stream, which is a minute of the least compressible sound. */
const AHEAD_S = 25;
const BEHIND_S = 5;
/** Ten minutes of the playing track, and the start of those that follow. */
const STOCKED = { current: 60, following: 3 };
/** An element cannot be moved beyond its length, which is not known until the end. */
const LONGEST_S = 1e6;
/** Times on the tape are rounded to microseconds. This is more, and less than a sample. */
const ROUNDING_S = 1e-5;

/**
 * @param {EventTarget} target
 * @param {string} type
 */
const event = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export class Tape {
  static supported = window.MediaSource?.isTypeSupported(TYPE) ?? false;

  /** The element's time at the start of the current track. */
  origin_s = 0;

  #element;
  #onFailure;
  #current;
  /** @type {Reel[]} */
  #following = [];
  /** @type {MediaSource | null} */
  #source = null;
  /** The stream's. It keeps the stream in memory, even one that never opens. */
  #address = "";
  /** From this time on, the tape holds tracks that no longer follow. */
  #stale_s = Infinity;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /**
   * @param {HTMLAudioElement} element
   * @param {Entry} entry
   * @param {() => void} onFailure
   */
  constructor(element, entry, onFailure) {
    this.#element = element;
    this.#current = new Reel(entry);
    this.#onFailure = onFailure;
  }

  /** The length of the current track, once its last sample is on the tape. */
  get length_s() {
    return (this.#current.end_s ?? Infinity) - this.origin_s;
  }

  /** The entry that the tape runs on into, if any. */
  get following() {
    return this.#reels[1]?.entry;
  }

  /** Those that will be played, which is as far as the first to fail. */
  get #reels() {
    const failed = this.#following.findIndex((reel) => reel.failed);
    return [this.#current, ...this.#following.slice(0, failed < 0 ? undefined : failed)];
  }

  /** @param {Entry[]} entries All that come without a gap. Enough are taken to stay ahead. */
  precede(entries) {
    const wanted = [];
    let ahead_s = 0;
    for (const entry of entries) {
      if (ahead_s < AHEAD_S) wanted.push(entry);
      ahead_s += entry.track.duration_s;
    }
    let kept = 0;
    while (kept < wanted.length && wanted[kept]?.id === this.#following[kept]?.entry.id) kept++;
    if (kept === wanted.length && kept === this.#following.length) return;
    this.#cutAt(kept);
    for (const reel of this.#following.splice(kept)) reel.close();
    this.#following.push(...wanted.slice(kept).map((entry) => new Reel(entry)));
    this.advance();
  }

  /** @param {number} position_s Begin the stream anew, at this place in the current track. */
  wind(position_s) {
    const { duration_s } = this.#current.entry.track;
    const last = Math.ceil(duration_s / vocabulary.piece_s) - 1;
    const cursor = Math.min(Math.floor(position_s / vocabulary.piece_s), last);
    Object.assign(this.#current, { cursor, end_s: null });
    for (const reel of this.#following) Object.assign(reel, { cursor: 0, end_s: null });
    this.origin_s = -cursor * vocabulary.piece_s;
    this.#stale_s = Infinity;

    const source = new MediaSource();
    URL.revokeObjectURL(this.#address);
    this.#address = URL.createObjectURL(source);
    this.#source = source;
    this.advance();
    this.#feed(source).catch(() => source === this.#source && this.#onFailure());
  }

  /** Call as the sound moves on. */
  advance() {
    this.#wake();
  }

  /** The sound has passed the joint, so the following track is now the current one. */
  turn() {
    const next = this.#following.shift();
    if (!next) return;
    this.origin_s += this.length_s;
    this.#current.close();
    this.#current = next;
  }

  close() {
    URL.revokeObjectURL(this.#address);
    this.#source = null;
    for (const reel of [this.#current, ...this.#following]) reel.close();
    this.advance();
  }

  /** @param {number} place Have this following track taken off the tape, with all after it. */
  #cutAt(place) {
    const joint_s = (this.#following[place - 1] ?? this.#current).end_s;
    if (this.#following[place]?.cursor)
      this.#stale_s = Math.min(this.#stale_s, joint_s ?? Infinity);
  }

  /** @param {MediaSource} source */
  async #feed(source) {
    this.#element.src = this.#address;
    await event(source, "sourceopen");
    source.duration = LONGEST_S;
    const buffer = source.addSourceBuffer(TYPE);
    buffer.mode = "sequence";

    while (source === this.#source) {
      const woken = new Promise((resolve) => {
        this.#wake = resolve;
      });
      const busy = await this.#step(source, buffer, woken);
      if (buffer.updating) await event(buffer, "updateend");
      else if (!busy) await woken;
    }
  }

  /**
   * Do the next thing that the tape needs. Resolves to whether there was any.
   * @param {MediaSource} source
   * @param {SourceBuffer} buffer
   * @param {Promise<unknown>} woken
   */
  async #step(source, buffer, woken) {
    const { buffered } = buffer;
    const now_s = this.#element.currentTime;
    const end_s = buffered.length && buffered.end(buffered.length - 1);
    this.#current.stock(STOCKED.current);
    for (const reel of this.#following) reel.stock(STOCKED.following);

    if (this.#stale_s < Infinity) {
      buffer.timestampOffset = this.#stale_s;
      buffer.remove(this.#stale_s - ROUNDING_S, Infinity);
      this.#stale_s = Infinity;
      return true;
    }
    const reel = this.#reels.find(({ end_s }) => end_s === null);
    if (!reel && !this.following && source.readyState === "open") source.endOfStream();
    if (!reel || end_s - now_s > AHEAD_S) return false;
    if (buffered.length && now_s - buffered.start(0) > 2 * BEHIND_S) {
      buffer.remove(0, now_s - BEHIND_S);
      return true;
    }

    // While a piece is awaited, what follows may change, or the tape be wound.
    const piece = await Promise.race([reel.read(), woken.then(() => undefined)]);
    const wanted = source === this.#source && [this.#current, ...this.#following].includes(reel);
    if (piece === undefined || !wanted) return true;
    if (piece) {
      reel.cursor++;
      buffer.appendBuffer(piece);
    } else if (!reel.failed) reel.end_s = end_s;
    else if (reel === this.#current) throw new Error("The server has no such piece.");
    else this.#cutAt(this.#following.indexOf(reel));
    return true;
  }
}
