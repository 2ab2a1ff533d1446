/** A row of buttons of which at most one is pressed. Pressing that one again releases it. */

import { createButton, find } from "./dom.js";
import { capital } from "./words.js";

export class Chips {
  #row;
  #choose;
  /** @type {string | null} */
  #chosen = null;

  /**
   * @param {string} id
   * @param {(value: string | null) => void} choose
   */
  constructor(id, choose) {
    this.#row = find(id, HTMLElement);
    this.#choose = choose;
  }

  /**
   * @param {string[]} values
   * @param {(value: string) => string} label
   */
  offer(values, label = capital) {
    const chips = values.map((value) => {
      const press = () => this.#choose(value === this.#chosen ? null : value);
      return Object.assign(createButton(label(value), "chip", press), { value });
    });
    this.#row.replaceChildren(...chips);
    this.show(this.#chosen);
    return this;
  }

  /** @param {string | null} value */
  show(value) {
    this.#chosen = value;
    for (const chip of this.#row.querySelectorAll("button")) {
      chip.ariaPressed = String(chip.value === value);
    }
  }
}
