/** The question at a track's end. It lies over the cover, moves nothing, and takes no focus. */

import { create, find, onPress, setText, whenChanged } from "../../view/dom.js";

/** @import { Player } from "../../player.js" */
/** @import { State } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

/** The two scales of the focus paper's section 5.1.2, from 1 to 5. */
const SCALES = {
  preference: [
    "Dislike very much",
    "Dislike",
    "Neither like nor dislike",
    "Like",
    "Like very much",
  ],
  concentration: [
    "Low concentration",
    "Rather low",
    "Neither high nor low",
    "Rather high",
    "High concentration",
  ],
};

/** @typedef {keyof typeof SCALES} Scale */

export class Question {
  /** @type {State["question"]} */
  #asked = null;
  /** @type {Partial<Record<Scale, number>>} */
  #answer = {};
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    onPress("question-dismiss", () => this.close());
    for (const scale of /** @type {Scale[]} */ (Object.keys(SCALES))) {
      const buttons = SCALES[scale].map((words, index) => {
        const button = create("button", String(index + 1));
        button.title = words;
        button.ariaLabel = `${index + 1}: ${words}`;
        button.addEventListener("click", () => this.pick(index + 1, scale));
        return button;
      });
      find(`${scale}-scale`, HTMLElement)
        .querySelector("div")
        ?.append(...buttons);
    }
  }

  /** @type {View} */
  view = ({ sensing }) => {
    this.#show(this.#player.connection.live?.question ?? null);
    find("question-note", HTMLElement).hidden = sensing.on;
  };

  /**
   * Answer one scale, or else the first that is open. The last answer sends them all.
   * @param {number} point
   * @param {Scale | undefined} scale
   */
  pick(point, scale = this.#open[0]) {
    if (!scale) return;
    this.#answer[scale] = point;
    this.#mark();
    if (!this.#open.length) this.close();
  }

  /** Send what has been answered. With nothing, that is a dismissal. */
  close() {
    const entry = this.#asked?.entry;
    if (entry) this.#player.connection.tell("answer", { entry, ...this.#answer });
  }

  get #open() {
    if (!this.#asked) return [];
    /** @type {Scale[]} */
    const scales = this.#asked.preference ? ["preference", "concentration"] : ["concentration"];
    return scales.filter((scale) => !this.#answer[scale]);
  }

  #show = whenChanged((/** @type {State["question"]} */ asked) => {
    this.#asked = asked;
    this.#answer = {};
    this.#mark();
    find("question", HTMLElement).hidden = !asked;
    find("preference-scale", HTMLElement).hidden = !asked?.preference;
    setText(find("question-name", HTMLElement), asked?.name ?? "");
    const about = asked?.preference ? "your liking, then your concentration" : "your concentration";
    const news = asked ? `Keys 1 to 5 rate ${about}, during ${asked.name}.` : "";
    setText(find("question-news", HTMLElement), news);
  });

  #mark() {
    for (const scale of /** @type {Scale[]} */ (Object.keys(SCALES))) {
      const buttons = find(`${scale}-scale`, HTMLElement).querySelectorAll("button");
      buttons.forEach((button, index) => {
        button.ariaPressed = String(this.#answer[scale] === index + 1);
      });
    }
  }
}
