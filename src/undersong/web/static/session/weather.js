/** The page's copy of the weather and of the listener's places. */

import { ask } from "./api.js";

/** @typedef {{name: string, latitude: number, longitude: number}} Place */
/** @typedef {Place & {first: string | null, last: string | null}} Stay */
/** @typedef {{date: string, summary: string}} Conditions */

/**
 * @typedef {object} Outlook
 * @property {string | null} place Today's.
 * @property {Conditions | null} now
 * @property {Conditions[]} days From today on.
 * @property {string | null} credit Null unless some of this is Open-Meteo's.
 * @property {Stay[]} stays
 * @property {string | null} notice What it had to do without.
 */

export class Weather {
  /** @type {Set<(outlook: Outlook) => void>} */
  listeners = new Set();

  read() {
    return this.#take(ask("weather"));
  }

  /**
   * @param {string} words
   * @returns {Promise<Place[]>}
   */
  search(words) {
    return ask("weather/search", { body: { words } });
  }

  /** @param {Stay} stay */
  add(stay) {
    return this.#take(ask("weather/place", { body: stay }));
  }

  /** @param {Stay} stay */
  forget(stay) {
    return this.#take(ask("weather/forget", { body: stay }));
  }

  /** @param {Promise<Outlook>} request */
  async #take(request) {
    const outlook = await request;
    for (const listener of this.listeners) listener(outlook);
    return outlook;
  }
}
