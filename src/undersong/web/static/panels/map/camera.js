/** Which part of a plane is in sight. The plane's y goes up, and the screen's down. */

import { clamp } from "../../clamp.js";

/** @typedef {[number, number]} Point */

/** In pixels for one unit of the plane. At the most, a step of the server's int16 is three. */
const [LEAST_SCALE, MOST_SCALE] = [60, 100_000];
const MARGIN_PX = 28;

export class Camera {
  x = 0;
  y = 0;
  scale = LEAST_SCALE;
  width = 1;
  height = 1;

  /** The shorter side, in units of the plane. */
  get span() {
    return Math.min(this.width, this.height) / this.scale;
  }

  /** @type {(point: Point) => Point} */
  toScreen([x, y]) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 - (y - this.y) * this.scale,
    ];
  }

  /** @type {(pixel: Point) => Point} */
  toPlane([left, top]) {
    return [
      this.x + (left - this.width / 2) / this.scale,
      this.y - (top - this.height / 2) / this.scale,
    ];
  }

  /** @param {Point} point */
  sees(point, margin = MARGIN_PX) {
    const [left, top] = this.toScreen(point);
    return Math.min(left, top, this.width - left, this.height - top) >= margin;
  }

  /** @param {Point} point */
  centre([x, y]) {
    [this.x, this.y] = [clamp(x, -1, 1), clamp(y, -1, 1)];
  }

  /** @param {Point} pixels */
  pan([right, down]) {
    this.centre([this.x - right / this.scale, this.y + down / this.scale]);
  }

  /**
   * @param {number} factor
   * @param {Point} about The pixel that stays put.
   */
  zoom(factor, about = [this.width / 2, this.height / 2]) {
    const held = this.toPlane(about);
    this.scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    const [left, top] = this.toScreen(held);
    this.pan([about[0] - left, about[1] - top]);
  }

  /** @param {[Point, Point]} corners The least and the most of what is to be seen. */
  fit([[left, bottom], [right, top]]) {
    this.centre([(left + right) / 2, (bottom + top) / 2]);
    const across = (this.width - 2 * MARGIN_PX) / (right - left);
    const up = (this.height - 2 * MARGIN_PX) / (top - bottom);
    this.scale = clamp(Math.min(across, up), LEAST_SCALE, MOST_SCALE);
  }
}
