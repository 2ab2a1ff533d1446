/** The server's addresses, and requests to it. */

/** @import { Report, State, Track } from "./state.js" */

/** Posts wait for each other, so one that hangs must give way. */
const PATIENCE_MS = 15_000;

const profile = new URLSearchParams(location.search).get("profile");

/** This page's name to the server. `randomUUID` would need a secure context. */
export const client = crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The server answered, and the answer was no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {unknown} detail
   */
  constructor(status, detail) {
    super(typeof detail === "string" ? detail : `Undersong could not do that (error ${status}).`);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 */
function address(path, query = {}) {
  const search = String(new URLSearchParams(profile ? { ...query, profile } : query));
  return search ? `api/${path}?${search}` : `api/${path}`;
}

export const eventsUrl = address("events", { client });

/** @param {Track} track */
export const coverUrl = (track) => `api/tracks/${track.id}/cover`;

/**
 * @param {Track} track
 * @param {boolean} transcoded
 */
export const audioUrl = (track, transcoded) =>
  `api/tracks/${track.id}/audio${transcoded ? "?transcode=true" : ""}`;

/**
 * @param {string} path
 * @param {RequestInit} init
 */
async function request(path, init = {}) {
  const response = await fetch(address(path), {
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...init,
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Refusal(response.status, answer?.detail);
  return answer;
}

/** @returns {Promise<State>} */
export const getState = () => request("session");

/**
 * Nothing waits behind a report, and the first one may take long, while Matplotlib lists fonts.
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export const getReport = (signal) => request("focus/report", { signal });

/** @type {Promise<unknown>} */
let lastPost = Promise.resolve();

/**
 * Post once every earlier post is answered, so that the server hears things as they happened.
 * @param {string} path
 * @param {object} body
 */
export function post(path, body) {
  const answer = lastPost.then(() =>
    request(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    }),
  );
  lastPost = answer.catch(() => {});
  return answer;
}
