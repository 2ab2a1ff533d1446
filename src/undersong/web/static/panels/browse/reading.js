/** Reading from the routes that answer with a part of a list. */

import { ask } from "../../session/api.js";

/** A multiple of every usual number of columns. */
const PAGE = 60;

/**
 * @param {string} path
 * @param {import("../../session/api.js").Query} query
 * @param {AbortSignal | null} signal
 */
export const read = (path, query, signal = null) =>
  ask(path, { query: { limit: PAGE, ...query }, signal });
