/** The wheel of a journey under way. It shows both paths, and after a track takes one tap. */

import { Chips } from "../../view/chips.js";
import { find, onPress, setText, whenChanged } from "../../view/dom.js";
import { Wheel } from "../../view/wheel.js";
import { describeWay } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { Feeling, Way } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

/** The mood paper's score of closeness to the target. */
const SCORES = Array.from({ length: 11 }, (_, score) => String(score));

export class FeelingCard {
  #connection;
  #wheel = new Wheel("feeling-wheel", (feeling) => this.#answer(feeling));
  #scores = new Chips("closeness-scale", (score) => this.#score(score)).offer(SCORES);
  /** @type {number | null} */
  #closeness = null;

  /** @param {Player} player */
  constructor(player) {
    this.#connection = player.connection;
    onPress("feeling-dismiss", () => this.close());
  }

  /** @type {View} */
  view = ({ journey, situation: { mood } }) => {
    find("feeling", HTMLElement).hidden = !journey;
    const asked = this.#connection.live?.journey?.asked ?? null;
    this.#showQuestion(asked);
    if (!journey || !mood) return;

    this.#wheel.show(journey.path ?? { planned: [mood.start, mood.target], felt: [mood.start] });
    setText(find("feeling-title", HTMLElement), asked ? "How do you feel?" : describeWay(journey));
    find("closeness", HTMLElement).hidden = !mood.training;
    const closeness = `First, if you like: how close to ${journey.target}?`;
    setText(find("closeness-name", HTMLElement), closeness);
  };

  focus() {
    this.#wheel.focus();
  }

  /** Decline to say. */
  close() {
    this.#answer(null);
  }

  /** @param {Feeling | null} feeling */
  #answer(feeling) {
    const entry = this.#connection.live?.journey?.asked?.entry;
    if (entry) this.#connection.tell("feel", { entry, feeling, closeness: this.#closeness });
  }

  /** @param {string | null} score */
  #score(score) {
    this.#closeness = score === null ? null : Number(score);
    this.#scores.show(score);
  }

  #showQuestion = whenChanged((/** @type {Way["asked"]} */ asked) => {
    this.#score(null);
    this.#wheel.open = Boolean(asked);
    find("feeling", HTMLElement).classList.toggle("asking", Boolean(asked));
    find("feeling", HTMLElement).classList.toggle("waiting", Boolean(asked?.wait));
    find("closeness", HTMLFieldSetElement).disabled = !asked;
    find("feeling-track", HTMLElement).hidden = !asked;
    find("feeling-dismiss", HTMLElement).hidden = !asked;
    find("feeling-key", HTMLElement).hidden = Boolean(asked);
    setText(find("feeling-name", HTMLElement), asked?.name ?? "");
    const news = asked ? `Press F to say how you feel after ${asked.name}.` : "";
    setText(find("feeling-news", HTMLElement), news);
  });
}
