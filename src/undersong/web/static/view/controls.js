/** Previous, play or pause, Skip and Keep listening. */

import { find, setText } from "./dom.js";

/** @import { Player } from "../player.js" */
/** @import { View } from "./dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function controlsView(player) {
  const buttons = /** @type {const} */ (["previous", "toggle", "skip", "keep"]).map((action) => {
    const button = find(action, HTMLButtonElement);
    button.addEventListener("click", () => player[action]());
    return button;
  });
  const toggle = find("toggle", HTMLButtonElement);
  const keep = find("keep", HTMLButtonElement);
  const keepLabel = find("keep-label", HTMLElement);

  return ({ now }) => {
    const { live, pending } = player.connection;
    for (const button of buttons) {
      button.disabled = !(live?.now || (button === toggle && live?.ending));
      button.classList.toggle("pending", pending.includes(button.id));
    }
    toggle.setAttribute("aria-label", player.playing ? "Pause" : "Play");
    toggle.classList.toggle("on", player.playing);
    toggle.classList.toggle("inviting", player.place === "blocked");
    keep.classList.toggle("on", Boolean(now?.kept));
    setText(keepLabel, now?.kept ? "Kept" : "Keep listening");
  };
}
