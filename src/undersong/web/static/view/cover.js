/** The track's cover, or a landscape drawn from its id. The page takes its hue from either. */

import { coverUrl } from "../session/api.js";
import { find, whenChanged } from "./dom.js";

/** @import { View } from "./dom.js" */

const WAITING_HUE = 200;

/**
 * Numbers from 0 to 1 that depend only on `seed`: a linear congruential generator.
 * @param {string} seed
 */
function seeded(seed) {
  let state = 0;
  for (const character of seed) state = Math.imul(state, 31) + character.charCodeAt(0);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/**
 * A sun over hills that are sums of two sine waves, in a square of side 100.
 * @param {SVGElement} picture
 * @param {() => number} random
 */
function drawLandscape(picture, random) {
  const between = (/** @type {number} */ low, /** @type {number} */ high) =>
    low + (high - low) * random();

  const sun = { cx: between(24, 76), cy: between(26, 42), r: between(9, 16) };
  for (const [name, value] of Object.entries(sun)) {
    picture.querySelector("circle")?.setAttribute(name, String(value));
  }
  picture.querySelectorAll("path").forEach((hill, index) => {
    const [height, pace, phase] = [between(2.5, 6), between(0.035, 0.075), between(0, 100)];
    const ridge = Array.from({ length: 101 }, (_, x) => {
      const wave = Math.sin(pace * x + phase) + 0.3 * Math.sin(2.3 * pace * x + 2 * phase);
      return `${x},${(52 + 11.5 * index + height * wave).toFixed(2)}`;
    });
    hill.setAttribute("d", `M0,100 ${ridge.join(" ")} 100,100Z`);
  });
}

/**
 * The hue of an image's average colour in degrees, on opponent axes close to Oklab's.
 * @param {HTMLImageElement} image
 */
function hueOf(image) {
  const side = 8;
  const canvas = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  if (!canvas) return WAITING_HUE;
  canvas.drawImage(image, 0, 0, side, side);
  const { data } = canvas.getImageData(0, 0, side, side);
  const [r = 0, g = 0, b = 0] = [0, 1, 2].map((channel) =>
    data.reduce((sum, value, index) => (index % 4 === channel ? sum + value : sum), 0),
  );
  const redness = 0.31 * r - 0.36 * g + 0.05 * b;
  const yellowness = 0.11 * r + 0.24 * g - 0.35 * b;
  return (Math.atan2(yellowness, redness) * 180) / Math.PI;
}

/** @returns {View} */
export function coverView() {
  const image = find("cover", HTMLImageElement);
  const landscape = find("landscape", SVGElement);
  let seed = "";

  /** @param {number} hue */
  const tint = (hue) => document.documentElement.style.setProperty("--hue", hue.toFixed());

  function showLandscape() {
    const random = seeded(seed);
    drawLandscape(landscape, random);
    tint(seed ? 360 * random() : WAITING_HUE);
    image.hidden = true;
  }

  // The old picture stays until the new one is known, so nothing flashes between tracks.
  image.addEventListener("error", showLandscape);
  image.addEventListener("load", () => {
    tint(hueOf(image));
    image.hidden = false;
  });
  showLandscape();

  const show = whenChanged((/** @type {string} */ url) => {
    seed = url;
    if (url) return image.setAttribute("src", url);
    image.removeAttribute("src");
    showLandscape();
  });
  return ({ now }) => show(now ? coverUrl(now.track) : "");
}
