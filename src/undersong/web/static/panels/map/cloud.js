/** The library's tracks as dots on one plane, coloured by where they are on the other. */

import { clamp } from "../../clamp.js";

/** @import { Camera, Point } from "./camera.js" */

/** @typedef {"sound" | "mood"} Plane */

const [ONE, NOWHERE] = [32_767, -32_768];
const SHADES = 17;
/** So that even one track is seen among some of its plane. */
const LEAST_REACH = 0.2;
/** Dots are sized to cover this share of the screen together, which also bounds a frame's work. */
const COVERAGE = 0.16;
const [SMALLEST_PX, LARGEST_PX] = [0.7, 4];
const OPACITY = 200;

/**
 * By mood: amber is happy, red tense, blue sad and green calm. The middle is grey.
 * @param {Point} point
 */
export function colourAt([x, y]) {
  const hue = 118 - (Math.atan2(y, x) * 180) / Math.PI;
  return `oklch(68% ${0.16 * Math.min(1, 0.15 + 1.6 * Math.hypot(x, y))} ${hue})`;
}

/** `colourAt` on a grid, as the bytes of pixels without their alpha. */
function palette() {
  const pen = new OffscreenCanvas(SHADES, SHADES).getContext("2d");
  if (!pen) return new Uint32Array();
  const at = (/** @type {number} */ step) => (2 * step) / (SHADES - 1) - 1;
  for (let cell = 0; cell < SHADES ** 2; cell++) {
    const [column, row] = [cell % SHADES, Math.floor(cell / SHADES)];
    pen.fillStyle = colourAt([at(column), at(row)]);
    pen.fillRect(column, row, 1, 1);
  }
  return new Uint32Array(pen.getImageData(0, 0, SHADES, SHADES).data.buffer).map(
    (x) => x & 0xffffff,
  );
}

/**
 * The pixels of a smooth dot: their offsets in a picture of this width, and their opacity.
 * @param {number} radius
 * @param {number} width
 */
function stamp(radius, width) {
  const reach = Math.ceil(radius - 0.5);
  const [offsets, alphas] = /** @type {[number[], number[]]} */ ([[], []]);
  for (let down = -reach; down <= reach; down++) {
    for (let right = -reach; right <= reach; right++) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(right, down));
      if (cover <= 0) continue;
      offsets.push(down * width + right);
      alphas.push(OPACITY * cover);
    }
  }
  return { offsets: Int32Array.from(offsets), alphas: Uint8Array.from(alphas) };
}

export class Cloud {
  size = 0;
  #x;
  #y;
  #colours;
  /** For each dot in sight, its pixel and its number. */
  #seen;

  /**
   * @param {Int16Array} points Four for each track: across and up by sound, and then by mood.
   * @param {Plane} plane
   */
  constructor(points, plane) {
    const [own, other] = plane === "sound" ? [0, 2] : [2, 0];
    const [shades, most] = [palette(), points.length / 4];
    this.#x = new Float32Array(most);
    this.#y = new Float32Array(most);
    this.#colours = new Uint32Array(most);
    this.#seen = new Int32Array(2 * most);
    const read = (/** @type {number} */ at) =>
      points[at] === NOWHERE ? 0 : (points[at] ?? 0) / ONE;
    const shade = (/** @type {number} */ at) => Math.round(((read(at) + 1) * (SHADES - 1)) / 2);
    for (let at = 0; at < points.length; at += 4) {
      if (points[at + own] === NOWHERE || points[at + own + 1] === NOWHERE) continue;
      this.#x[this.size] = read(at + own);
      this.#y[this.size] = read(at + own + 1);
      this.#colours[this.size++] = shades[shade(at + other) + SHADES * shade(at + other + 1)] ?? 0;
    }
  }

  /** @returns {[Point, Point]} */
  get corners() {
    const end = (/** @type {Float32Array} */ values, /** @type {number} */ sign) =>
      sign * values.reduce((most, value) => Math.max(most, sign * value), LEAST_REACH);
    return [
      [end(this.#x, -1), end(this.#y, -1)],
      [end(this.#x, 1), end(this.#y, 1)],
    ];
  }

  /**
   * The nearest dot, if one is within the distance.
   * @param {Point} point
   * @param {number} within
   */
  nearest([x, y], within) {
    /** @type {Point | null} */
    let found = null;
    let least = within ** 2;
    for (let dot = 0; dot < this.size; dot++) {
      const dotX = this.#x[dot] ?? 0;
      const dotY = this.#y[dot] ?? 0;
      const square = (dotX - x) ** 2 + (dotY - y) ** 2;
      if (square < least) [least, found] = [square, [dotX, dotY]];
    }
    return found;
  }

  /**
   * Pixel by pixel, since a hundred thousand calls to a canvas would take many frames.
   * @param {ImageData} picture
   * @param {Camera} camera
   */
  paint({ data, width, height }, camera) {
    const density = width / camera.width;
    const count = this.#look(camera, density, width, height);
    const wanted = Math.sqrt((COVERAGE * camera.width * camera.height) / (Math.PI * count));
    const radius = density * clamp(wanted, SMALLEST_PX, LARGEST_PX);
    const { offsets, alphas } = stamp(radius, width);
    const [pixels, seen, colours] = [
      new Uint32Array(data.buffer).fill(0),
      this.#seen,
      this.#colours,
    ];
    for (let place = 0; place < 2 * count; place += 2) {
      const middle = seen[place] ?? 0;
      const colour = colours[seen[place + 1] ?? 0] ?? 0;
      for (let part = 0; part < offsets.length; part++) {
        const at = middle + (offsets[part] ?? 0);
        const old = pixels[at] ?? 0;
        const alpha = alphas[part] ?? 0;
        const under = old >>> 24;
        // A dot's faint rim does not recolour the body of another.
        const shown = 2 * alpha > under ? colour : old & 0xffffff;
        pixels[at] = shown | ((under + (((255 - under) * alpha) >> 8)) << 24);
      }
    }
  }

  /**
   * Note the dots that lie wholly in the picture. Gives their number.
   * @param {Camera} camera
   * @param {number} density
   * @param {number} width
   * @param {number} height
   */
  #look(camera, density, width, height) {
    const [zeroLeft, zeroTop] = camera.toScreen([0, 0]);
    const [scale, edge] = [camera.scale, Math.ceil(density * LARGEST_PX)];
    const [xs, ys, seen] = [this.#x, this.#y, this.#seen];
    let place = 0;
    for (let dot = 0; dot < this.size; dot++) {
      const left = (density * (zeroLeft + scale * (xs[dot] ?? 0))) | 0;
      const top = (density * (zeroTop - scale * (ys[dot] ?? 0))) | 0;
      if (left < edge || top < edge || left >= width - edge || top >= height - edge) continue;
      seen[place++] = top * width + left;
      seen[place++] = dot;
    }
    return place / 2;
  }
}
