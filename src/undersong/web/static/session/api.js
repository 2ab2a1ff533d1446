/** The server's addresses, and requests to it. */

/** @import { State, Track } from "./state.js" */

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
 * Why a request failed, in a sentence.
 * @param {unknown} error
 */
export const excuse = (error) =>
  error instanceof Refusal ? error.message : "Undersong is not answering.";

/**
 * @param {string} path
 * @param {Record<string, string>} query
 */
export function address(path, query = {}) {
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
 * Read, or with a body post, outside the order of presses. Nothing waits behind such a request, so
 * it may take as long as a report or a search needs.
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal | null}} options
 */
export const ask = (path, { body, signal = null } = {}) =>
  request(path, { ...(body && posting(body)), signal });

/** @param {object} body */
const posting = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

/** @type {Promise<unknown>} */
let lastPost = Promise.resolve();

/**
 * Post once every earlier post is answered, so that the server hears things as they happened.
 * @param {string} path
 * @param {object} body
 */
export function post(path, body) {
  const answer = lastPost.then(() => request(path, posting(body)));
  lastPost = answer.catch(() => {});
  return answer;
}
