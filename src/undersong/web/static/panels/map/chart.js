/** The canvas: the dots, the names over them, the region and the playing track. */

import { clamp } from "../../clamp.js";
import { capital } from "../../view/words.js";
import { Camera } from "./camera.js";
import { Cloud } from "./cloud.js";

/** @import { Points } from "../browse/shapes.js" */
/** @import { Point } from "./camera.js" */
/** @import { Plane } from "./cloud.js" */

/** @typedef {{plane: Plane, x: number, y: number, radius: number}} Region */
/** @typedef {Points & {name: string}} Landmark */

/** Left, right, top and bottom. The sound's second axis follows no one trait, and has no name. */
const AXES = { sound: ["Electric", "Acoustic"], mood: ["Dark", "Bright", "Energetic", "Quiet"] };
/** A denser screen would cost a frame more than the eye gains. */
const MOST_DENSITY = 2;
const [LINE_PX, GAP_PX, LONGEST_NAME] = [14, 18, 24];

export class Chart {
  camera = new Camera();
  /** @type {Plane} */
  plane = "sound";
  cloud = new Cloud(new Int16Array(), this.plane);
  /** @type {Landmark[]} */
  landmarks = [];
  /** @type {Region | null} */
  region = null;
  /** @type {Points | null} */
  playing = null;
  /** @type {Point | null} */
  hovered = null;

  #canvas;
  #pen;
  #picture = new ImageData(1, 1);
  #frame = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    const pen = canvas.getContext("2d");
    if (!pen) throw new TypeError("The browser cannot draw.");
    this.#pen = pen;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  /**
   * @param {Int16Array} points
   * @param {Plane} plane
   */
  lay(points, plane) {
    [this.plane, this.cloud] = [plane, new Cloud(points, plane)];
    this.fit();
  }

  fit() {
    this.#measure();
    this.camera.fit(this.cloud.corners);
    this.redraw();
  }

  /** At the next frame, however often it is asked before then. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#measure()) this.#draw();
    });
  }

  /** Whether the canvas is on the screen. */
  #measure() {
    const { clientWidth, clientHeight } = this.#canvas;
    if (!clientWidth || !clientHeight) return false;
    [this.camera.width, this.camera.height] = [clientWidth, clientHeight];
    const density = Math.min(devicePixelRatio, MOST_DENSITY);
    const [width, height] = [Math.ceil(density * clientWidth), Math.ceil(density * clientHeight)];
    if (width !== this.#picture.width || height !== this.#picture.height) {
      [this.#canvas.width, this.#canvas.height] = [width, height];
      this.#picture = new ImageData(width, height);
      this.#pen.scale(density, density);
    }
    return true;
  }

  #draw() {
    const [pen, { camera, plane, region, hovered }] = [this.#pen, this];
    const { color, accentColor, backgroundColor, fontFamily } = getComputedStyle(this.#canvas);
    this.cloud.paint(this.#picture, camera);
    pen.putImageData(this.#picture, 0, 0);

    /** @type {(point: Point, radius: number, ink: string, width: number) => void} */
    const ring = (point, radius, ink, width) => {
      pen.beginPath();
      pen.arc(...camera.toScreen(point), radius, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: backgroundColor, lineWidth: width + 3 }).stroke();
      Object.assign(pen, { strokeStyle: ink, lineWidth: width }).stroke();
    };
    if (region?.plane === plane) {
      ring([region.x, region.y], region.radius * camera.scale, accentColor, 2);
      Object.assign(pen, { fillStyle: accentColor, globalAlpha: 0.12 }).fill();
      pen.globalAlpha = 1;
    }
    const playing = this.playing?.[plane];
    if (hovered) ring(hovered, 6, color, 1.5);
    if (playing) for (const radius of [9, 2]) ring(playing, radius, color, 2.5);
    Object.assign(pen, { fillStyle: color, strokeStyle: backgroundColor, lineWidth: 4 });
    this.#write(fontFamily, playing);
  }

  /**
   * Each name in turn, unless an earlier one is in its way.
   * @param {string} font
   * @param {Point | null | undefined} playing
   */
  #write(font, playing) {
    const [pen, { camera, plane }] = [this.#pen, this];
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    /** @type {[number, number, number][]} */
    const taken = [];
    /** @type {(name: string, pixel: Point) => void} */
    const write = (name, [wanted, top]) => {
      const half = pen.measureText(name).width / 2;
      const left = clamp(wanted, half + LINE_PX / 2, camera.width - half - LINE_PX / 2);
      const inTheWay = taken.some(
        ([x, y, reach]) =>
          Math.abs(x - left) < half + reach + GAP_PX && Math.abs(y - top) < LINE_PX + GAP_PX,
      );
      if (inTheWay) return;
      taken.push([left, top, half]);
      pen.strokeText(name, left, top);
      pen.fillText(name, left, top);
    };

    pen.font = `600 12px ${font}`;
    if (playing && camera.sees(playing, 0)) {
      const [left, top] = camera.toScreen(playing);
      write("Playing", [left, top - 20]);
    }
    pen.font = `600 10px ${font}`;
    const { width, height } = camera;
    /** @type {Point[]} */
    const edges = [
      [0, height / 2],
      [width, height / 2],
      [width / 2, LINE_PX],
      [width / 2, height - LINE_PX],
    ];
    for (const [side, name] of AXES[plane].entries())
      write(name.toUpperCase(), edges[side] ?? [0, 0]);
    pen.font = `12px ${font}`;
    for (const { name, [plane]: point } of this.landmarks) {
      const letters = [...capital(name)];
      const short =
        letters.length > LONGEST_NAME ? [...letters.slice(0, LONGEST_NAME - 1), "…"] : letters;
      if (point && camera.sees(point, LINE_PX)) write(short.join(""), camera.toScreen(point));
    }
  }
}
