/** The mood wheel: valence across and arousal up, with the eight emotions and a journey's paths. */

import { clamp } from "../clamp.js";
import { vocabulary } from "../session/vocabulary.js";
import { create, createButton, find, setText, whenChanged } from "./dom.js";
import { capital } from "./words.js";

/** @import { Feeling, Path } from "../session/state.js" */

/** How far 1 lies from the middle, in hundredths of the side. The rest is room for words. */
const REACH = 44;
const KEY_STEP = 0.1;
/** More dots than this on one path would run together. */
const MOST_DOTS = 16;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const POLES = { top: "excited", right: "pleasant", bottom: "sleepy", left: "unpleasant" };

/** @param {Feeling} feeling */
const placeOf = ({ valence, arousal }) => ({ x: 50 + REACH * valence, y: 50 - REACH * arousal });

/**
 * The nearest point of the plane, in hundredths.
 * @param {number} valence
 * @param {number} arousal
 */
function feelingAt(valence, arousal) {
  const kept = (/** @type {number} */ x) => Math.round(100 * clamp(x, -1, 1)) / 100;
  return { valence: kept(valence), arousal: kept(arousal) };
}

/**
 * @param {HTMLElement} element
 * @param {Feeling} feeling
 */
function place(element, feeling) {
  const { x, y } = placeOf(feeling);
  Object.assign(element.style, { left: `${x}%`, top: `${y}%` });
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * A line through the feelings, with a dot at each and a larger one at the last.
 * @param {keyof Path} kind
 * @param {Feeling[]} feelings
 */
function trace(kind, feelings) {
  const places = feelings.map(placeOf);
  const dotted = places.length > MOST_DOTS ? places.slice(-1) : places;
  const group = shape("g", { class: kind });
  group.append(
    shape("polyline", { points: places.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...dotted.map(({ x, y }, index) =>
      shape("circle", { cx: x, cy: y, r: index === dotted.length - 1 ? 2.2 : 0.9 }),
    ),
  );
  return group;
}

export class Wheel {
  #root;
  #pick;
  #plane = create("div", "", "plane");
  #paths = shape("g", {});
  #cursor = create("span", "", "cursor");
  #news = create("span", "", "spoken");
  #aim = feelingAt(0, 0);

  /**
   * @param {string} id Of an empty fieldset.
   * @param {(feeling: Feeling) => void} pick
   */
  constructor(id, pick) {
    this.#root = find(id, HTMLFieldSetElement);
    this.#pick = pick;
    this.#news.role = "status";
    this.#plane.role = "application";
    this.#plane.ariaLabel = "Any feeling. Arrows move, and Enter chooses.";
    this.#plane.addEventListener("click", (event) => this.#tap(event));
    this.#plane.addEventListener("keydown", (event) => this.#steer(event));

    const drawing = shape("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" });
    const axes = `M${50 - REACH} 50h${2 * REACH}M50 ${50 - REACH}v${2 * REACH}`;
    drawing.append(shape("path", { class: "axes", d: axes }), this.#paths);
    const poles = Object.entries(POLES).map(([side, word]) => create("span", word, `pole ${side}`));
    this.#plane.append(drawing, ...poles, place(this.#cursor, this.#aim));

    const emotions = Object.entries(vocabulary.emotions).map(([name, feeling]) => {
      const button = createButton("", "emotion", () => pick(feeling));
      button.append(create("span", capital(name)));
      button.style.setProperty("--valence", String(feeling.valence));
      return place(button, feeling);
    });
    this.#root.append(this.#plane, ...emotions, this.#news);
    this.open = true;
  }

  /** @param {boolean} open Whether it takes a tap. */
  set open(open) {
    this.#root.disabled = !open;
    this.#plane.tabIndex = open ? 0 : -1;
  }

  show = whenChanged((/** @type {Path} */ { planned, felt }) => {
    this.#paths.replaceChildren(trace("planned", planned), trace("felt", felt));
    // A feeling is likeliest to be near the last one.
    this.#aim = felt.at(-1) ?? feelingAt(0, 0);
    place(this.#cursor, this.#aim);
  });

  focus() {
    if (!this.#root.disabled) this.#plane.focus();
  }

  /** @param {MouseEvent} event */
  #tap({ clientX, clientY }) {
    if (this.#root.disabled) return;
    const { left, top, width } = this.#plane.getBoundingClientRect();
    const fromMiddle = (/** @type {number} */ pixels) => ((100 * pixels) / width - 50) / REACH;
    this.#pick(feelingAt(fromMiddle(clientX - left), -fromMiddle(clientY - top)));
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const arrow = ARROWS[event.key];
    if (this.#root.disabled || !(arrow || event.key === "Enter")) return;
    event.preventDefault();
    if (!arrow) return event.repeat || this.#pick(this.#aim);
    const { valence, arousal } = this.#aim;
    this.#aim = feelingAt(valence + KEY_STEP * arrow[0], arousal + KEY_STEP * arrow[1]);
    place(this.#cursor, this.#aim);
    setText(this.#news, `Pleasant ${this.#aim.valence}, excited ${this.#aim.arousal}`);
  }
}
