/** The server's addresses, and requests to it. */

import { me } from "./me.js";

/** @import { Me } from "./me.js" */
/** @import { State, Track } from "./state.js" */

/** Posts wait for each other, so one that hangs must give way. */
const PATIENCE_MS = 15_000;
/** What a reverse proxy answers in the place of a server that is away. */
const GATEWAY_ERRORS = [502, 503, 504];

/** This page's name to the server. `randomUUID` would need a secure context. */
export const client = crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The server answered, and the answer was no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{detail?: unknown, sign_in?: boolean}} said
   */
  constructor(status, { detail, sign_in = false }) {
    super(typeof detail === "string" ? detail : `Undersong could not do that (error ${status}).`);
    this.status = status;
    this.signIn = sign_in;
  }
}

/**
 * Whether asking again is no use. A server may come back, and a stranger may sign in.
 * @param {unknown} error
 * @returns {error is Refusal}
 */
export const isFinal = (error) => error instanceof Refusal && error.status !== 401;

/**
 * Why a request failed, in a sentence.
 * @param {unknown} error
 */
export const excuse = (error) =>
  error instanceof Refusal ? error.message : "Undersong is not answering.";

/** @param {number} ms Before asking again. */
export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @typedef {Record<string, string | number>} Query */

/**
 * It names the profile, so that the server refuses this page once someone else has signed in.
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query = {}) {
  return `api/${path}?${new URLSearchParams({ ...query, profile: me.profile })}`;
}

/** @param {Track} track */
export const coverUrl = (track) => `api/tracks/${track.id}/cover`;

/** @param {string} track Its id. */
export const thumbnailUrl = (track) => `api/tracks/${track}/thumbnail`;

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
 * As `fetch`, but it rejects with a `Refusal` when Undersong says no.
 * @param {string} url
 * @param {RequestInit} init
 */
export async function obtain(url, init = {}) {
  // In the browser's cache, history would outlast its erasure, and a request would wait for its twin.
  const response = await fetch(url, { ...init, cache: "no-store" });
  const { ok, status } = response;
  if (ok) return response;
  const said = await response.json().catch(() => null);
  if (!said && GATEWAY_ERRORS.includes(status)) throw new Error("The proxy has no server.");
  throw new Refusal(status, said ?? {});
}

/**
 * @param {string} path
 * @param {RequestInit} init
 * @param {Query} query
 */
async function request(path, init = {}, query = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await obtain(address(path, query), { signal, ...init });
  return response.json();
}

/** @returns {Promise<Me>} */
export const whoAmI = async () => (await obtain("api/me")).json();

/**
 * @param {string} name
 * @param {string} password
 * @param {boolean} remember
 * @returns {Promise<Me>}
 */
export const signIn = async (name, password, remember) =>
  (await obtain("api/sign-in", posting({ name, password, remember }))).json();

/** @returns {Promise<State>} */
export const getState = () => request("session");

/** Whether the server is there for this page, whatever it says. */
export const answers = () => getState().then(() => true, isFinal);

/**
 * Read, or with a body post, outside the order of presses. Nothing waits behind such a request, so
 * it may take as long as a report or a search needs.
 * @param {string} path
 * @param {{body?: object, query?: Query, signal?: AbortSignal | null}} options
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
