/** The server's addresses, and requests to it. */

/** @import { State, Track } from "./state.js" */

/** Posts wait for each other, so one that hangs must give way. */
const PATIENCE_MS = 15_000;

export const profile = new URLSearchParams(location.search).get("profile");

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
 * @param {Track} track
 * @param {number} number
 */
export const pieceUrl = (track, number) => `api/tracks/${track.id}/pieces/${number}`;

/**
 * @param {string} path
 * @param {RequestInit} init
 * @param {Record<string, string>} query
 */
async function request(path, init = {}, query = {}) {
  const response = await fetch(address(path, query), {
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...init,
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Refusal(response.status, answer?.detail);
  return answer;
}

/** @returns {Promise<State>} */
export const getState = () => request("session");

/** Whether the server is there, whatever it says. */
export const answers = () =>
  getState().then(
    () => true,
    (error) => error instanceof Refusal,
  );

/**
 * Read, or with a body post, outside the order of presses. Nothing waits behind such a request, so
 * it may take as long as a report or a search needs.
 * @param {string} path
 * @param {{body?: object, query?: Record<string, string>, signal?: AbortSignal | null}} options
 */
export const ask = (path, { body, query, signal = null } = {}) =>
  request(path, { ...(body && posting(body)), signal }, query);

/**
 * @param {object} body A file goes as it is, and anything else as JSON.
 * @param {string} [key]
 */
const posting = (body, key) => ({
  method: "POST",
  headers: {
    "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
    ...(key && { "Idempotency-Key": key }),
  },
  body: body instanceof Blob ? body : JSON.stringify(body),
});

/** @type {Promise<unknown>} */
let lastPost = Promise.resolve();

/**
 * Post once every earlier post is answered, so that the server hears things as they happened.
 * @param {string} path
 * @param {object} body
 * @param {string} [key] The server acts once on posts with the same key.
 */
export function post(path, body, key) {
  const answer = lastPost.then(() => request(path, posting(body, key)));
  lastPost = answer.catch(() => {});
  return answer;
}
