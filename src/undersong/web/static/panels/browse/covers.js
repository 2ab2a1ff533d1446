/** Small covers, fetched as they come into sight. One that is missing has a colour of its own. */

import { thumbnailUrl } from "../../session/api.js";
import { create } from "../../view/dom.js";

/** Browsers allow a server six connections, and neither the music nor a search may wait for one. */
const AT_ONCE = 2;
const INITIAL = /(?:^the )?([\p{L}\p{N}])/iu;
const HUE_DIGITS = 3;

/** @type {Set<HTMLElement>} In sight, and not yet asked for. */
const waiting = new Set();
/** @type {Set<HTMLImageElement>} */
const loading = new Set();

const sight = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (target instanceof HTMLElement) waiting[isIntersecting ? "add" : "delete"](target);
  }
  loadMore();
});

function loadMore() {
  for (const frame of waiting) {
    if (loading.size >= AT_ONCE) return;
    waiting.delete(frame);
    sight.unobserve(frame);
    if (frame.isConnected) load(frame);
  }
}

/** @param {HTMLElement} frame */
async function load(frame) {
  const image = create("img");
  image.alt = "";
  image.src = thumbnailUrl(frame.dataset.track ?? "");
  loading.add(image);
  await image.decode().then(
    () => frame.replaceChildren(image),
    () => {},
  );
  loading.delete(image);
  loadMore();
}

/**
 * @param {string} track Its id.
 * @param {string} name Its first letter stands in for a missing cover.
 * @param {string} kin Hexadecimal. Those with the same have the same colour.
 */
export function thumbnail(track, name = "", kin = track) {
  const frame = create("span", name.match(INITIAL)?.[1]?.toUpperCase(), "thumbnail");
  frame.ariaHidden = "true";
  frame.dataset.track = track;
  frame.style.setProperty("--tint", String(Number.parseInt(kin.slice(0, HUE_DIGITS), 16)));
  sight.observe(frame);
  return frame;
}
