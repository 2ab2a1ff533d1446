/** The pieces of one entry, fetched ahead so that it plays on while the server is away. */

import { isFinal, obtain, pieceUrl, wait } from "../session/api.js";

/** @import { Entry } from "../session/state.js" */

const KEPT_BEHIND = 6;
const RETRY_MS = 1000;

export class Reel {
  /** The number of the piece to put on the tape next. */
  cursor = 0;
  /** @type {number | null} Where it ends on the tape, once all of it is there. */
  end_s = null;
  /** Whether the server has refused a piece. */
  failed = false;
  entry;

  /** @type {Map<number, Promise<Blob | null>>} A browser moves blobs to disk as memory runs short. */
  #pieces = new Map();
  #count = Infinity;
  #fetching = 0;
  #closing = new AbortController();

  /** @param {Entry} entry */
  constructor(entry) {
    this.entry = entry;
  }

  /** The piece at the cursor. Null if the track is over, or has failed. */
  async read() {
    for (const number of this.#pieces.keys()) {
      if (number < this.cursor - KEPT_BEHIND) this.#pieces.delete(number);
    }
    return (await this.#piece(this.cursor))?.arrayBuffer() ?? null;
  }

  /** @param {number} ahead Fetch one more piece, if any of so many is missing. */
  stock(ahead) {
    let number = this.cursor;
    while (this.#pieces.has(number)) number++;
    const wanted = number < Math.min(this.cursor + ahead, this.#count);
    if (wanted && !this.#fetching && !this.failed) this.#piece(number);
  }

  close() {
    this.#closing.abort();
  }

  /** @param {number} number */
  #piece(number) {
    const piece = this.#pieces.get(number) ?? this.#fetch(number);
    this.#pieces.set(number, piece);
    return piece;
  }

  /** @param {number} number */
  async #fetch(number) {
    const { signal } = this.#closing;
    this.#fetching++;
    try {
      while (!signal.aborted) {
        try {
          const answer = await obtain(pieceUrl(this.entry.track, number), { signal });
          if (answer.status === 200) return await answer.blob();
          this.#count = Math.min(this.#count, number);
          break;
        } catch (error) {
          if (isFinal(error)) {
            this.failed = true;
            break;
          }
          await wait(RETRY_MS);
        }
      }
      return null;
    } finally {
      this.#fetching--;
    }
  }
}
