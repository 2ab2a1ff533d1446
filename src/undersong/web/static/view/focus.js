/** The switches that belong to focus: concentration, and whole tracks. */

import { find, whenChanged } from "./dom.js";

/** @import { Player } from "../player.js" */
/** @import { Concentration } from "../session/state.js" */
/** @import { View } from "./dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function focusView(player) {
  const panel = find("focus", HTMLFieldSetElement);
  const whole = find("whole", HTMLButtonElement);
  const radios = [...panel.querySelectorAll("input")];
  const levelOf = (/** @type {HTMLInputElement} */ radio) =>
    /** @type {Concentration} */ (radio.value || null);

  whole.addEventListener("click", () => player.toggleWhole());
  for (const radio of radios) {
    radio.addEventListener("change", () => player.setConcentration(levelOf(radio)));
  }

  // A state already on its way must not undo a choice that the server has yet to hear.
  const showLevel = whenChanged((/** @type {Concentration} */ level) => {
    for (const radio of radios) radio.checked = levelOf(radio) === level;
  });

  return (state) => {
    panel.hidden = !state.situation.focus;
    panel.disabled = !player.connection.live;
    whole.setAttribute("aria-checked", String(state.whole));
    showLevel(state.concentration);
  };
}
