/**
 * Where an element's sound comes from. An album's track is tried as a tape, and any other as its
 * own file. What fails is transcoded, and while the server is away, a copy in the browser plays.
 */

import { answers, audioUrl, wait } from "../session/api.js";
import { Tape } from "./tape.js";

/** @import { Entry } from "../session/state.js" */

/** Decoders differ by a few frames of padding. Beyond this, the browser has misread the file. */
const LENGTH_TOLERANCE_S = 1.5;
/** A track that is skipped at once is not worth a copy. */
const COPY_AFTER_S = 2;
/** Half an hour of FLAC. A browser moves blobs to disk as memory runs short. */
const LARGEST_COPY = 200 * 2 ** 20;
const RETRY_MS = 1000;

export class Source {
  /** @type {Tape | null} */
  tape = null;

  #element;
  #track;
  #listeners;
  #transcoded = false;
  /** @type {string | null | undefined} The copy's address. Null until it is whole, if ever. */
  #copy;
  #onCopy = false;
  /** Where the tape was last wound to, until the element has been moved there. */
  #wound_s = Number.NaN;
  #closing = new AbortController();

  /**
   * @param {HTMLAudioElement} element
   * @param {Entry} entry
   * @param {{onChange(): void, onFailure(): void}} listeners After a change, call `load`.
   */
  constructor(element, entry, listeners) {
    this.#element = element;
    this.#track = entry.track;
    this.#listeners = listeners;
    if (entry.gapless && Tape.supported) this.tape = new Tape(element, entry, () => this.fail());
  }

  get position_s() {
    return this.#element.currentTime - (this.tape?.origin_s ?? 0);
  }

  /** @param {number} position_s */
  load(position_s) {
    this.#wound_s = position_s;
    if (this.tape) this.tape.wind(position_s);
    else this.#element.src = (this.#onCopy && this.#copy) || this.#address;
  }

  /** @param {number} position_s */
  moveTo(position_s) {
    if (position_s !== this.#wound_s) this.tape?.wind(position_s);
    this.#wound_s = Number.NaN;
    this.#element.currentTime = position_s + (this.tape?.origin_s ?? 0);
  }

  /** @param {number} heard_s */
  advance(heard_s) {
    if (this.tape) this.tape.advance();
    else if (this.#copy === undefined && heard_s > COPY_AFTER_S) this.#makeCopy();
  }

  /** @param {Entry} entry The one that the tape has run on into. */
  turn(entry) {
    this.#track = entry.track;
    this.tape?.turn();
  }

  /**
   * Browsers guess the length of an MP3 with no index and then seek to the wrong place, and they
   * stop at the first joint of a chained file.
   * @param {number} length_s
   */
  checkLength(length_s) {
    const misread = Math.abs(length_s - this.#track.duration_s) > LENGTH_TOLERANCE_S;
    if (!misread || this.#transcoded || this.tape) return true;
    this.#fallBack();
    return false;
  }

  /** The element has run out of sound. */
  async starve() {
    if (this.#copy && !this.#onCopy && !(await answers())) this.#takeCopy();
  }

  /** The element or the tape has given up. That is the file's fault only if the server is there. */
  async fail() {
    const { src } = this.#element;
    const there = await answers();
    if (!there && !this.#copy) await wait(RETRY_MS);
    if (this.#closing.signal.aborted || src !== this.#element.src) return;
    if (there || this.#onCopy) this.#fallBack();
    else if (this.#copy) this.#takeCopy();
    else this.#listeners.onChange();
  }

  close() {
    this.#closing.abort();
    this.tape?.close();
    this.#dropCopy();
  }

  get #address() {
    return audioUrl(this.#track, this.#transcoded);
  }

  #fallBack() {
    if (this.#transcoded) return this.#listeners.onFailure();
    this.#transcoded = true;
    this.tape?.close();
    this.tape = null;
    this.#dropCopy();
    this.#listeners.onChange();
  }

  /** An element reads only a little ahead, so without this the music would stop with the server. */
  async #makeCopy() {
    this.#copy = null;
    const address = this.#address;
    try {
      const answer = await fetch(address, { signal: this.#closing.signal, cache: "no-store" });
      const fits = answer.ok && Number(answer.headers.get("content-length")) <= LARGEST_COPY;
      const blob = await (fits ? answer.blob() : answer.body?.cancel());
      const wanted = address === this.#address && !this.#closing.signal.aborted;
      if (blob && wanted) this.#copy = URL.createObjectURL(blob);
    } catch {
      // The track plays without one.
    }
  }

  #takeCopy() {
    if (this.#closing.signal.aborted || this.#onCopy) return;
    this.#onCopy = true;
    this.#listeners.onChange();
  }

  #dropCopy() {
    if (this.#copy) URL.revokeObjectURL(this.#copy);
    this.#copy = undefined;
    this.#onCopy = false;
  }
}
