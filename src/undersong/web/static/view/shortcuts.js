/** Keyboard shortcuts, and the dialog that lists them. */

import { create, find } from "./dom.js";

/** @import { Player } from "../player.js" */
/** @import { Volume } from "./volume.js" */

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys Values of `KeyboardEvent.key`, in lower case.
 * @property {string} [cap] What the key shows, if not its first value.
 * @property {string} does
 * @property {() => void} act
 * @property {boolean} [repeats] Whether holding the key acts again.
 */

export const SEEK_STEP_S = 5;
const VOLUME_STEP = 5;

/**
 * @param {Player} player
 * @param {Volume} volume
 * @param {() => void} toggleHelp
 * @returns {Shortcut[]}
 */
function shortcutsFor(player, volume, toggleHelp) {
  const seek = (/** @type {number} */ sign) => ({
    does: `${sign < 0 ? "Back" : "Forward"} ${SEEK_STEP_S} seconds`,
    act: () => player.seekBy(sign * SEEK_STEP_S),
    repeats: true,
  });
  const turn = (/** @type {number} */ sign) => ({
    does: sign < 0 ? "Quieter" : "Louder",
    act: () => volume.changeBy(sign * VOLUME_STEP),
    repeats: true,
  });
  return [
    { keys: [" "], cap: "Space", does: "Play or pause", act: () => player.toggle() },
    { keys: ["k"], does: "Keep listening", act: () => player.keep() },
    { keys: ["s"], does: "Skip", act: () => player.skip() },
    { keys: ["p"], does: "Previous", act: () => player.previous() },
    { keys: ["arrowleft"], cap: "←", ...seek(-1) },
    { keys: ["arrowright"], cap: "→", ...seek(+1) },
    { keys: ["-"], cap: "−", ...turn(-1) },
    { keys: ["+", "="], ...turn(+1) },
    { keys: ["m"], does: "Mute", act: () => volume.toggleMute() },
    { keys: ["c"], does: "Change concentration", act: () => player.cycleConcentration() },
    { keys: ["w"], does: "Play whole tracks", act: () => player.toggleWhole() },
    { keys: ["?"], does: "Show these shortcuts", act: toggleHelp },
  ];
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (key === " ") return target.matches("button, [type=radio]");
  return key.startsWith("Arrow") && target.matches("input:not(#seek)");
}

/**
 * @param {Player} player
 * @param {Volume} volume
 */
export function bindShortcuts(player, volume) {
  const dialog = find("help", HTMLDialogElement);
  const toggleHelp = () => (dialog.open ? dialog.close() : dialog.showModal());
  const shortcuts = shortcutsFor(player, volume, toggleHelp);

  find("help-open", HTMLElement).addEventListener("click", toggleHelp);
  for (const { keys, cap, does } of shortcuts) {
    const term = create("dt");
    term.append(create("kbd", cap ?? keys[0]?.toUpperCase()));
    find("shortcuts", HTMLElement).append(term, create("dd", does));
  }

  // A click leaves the focus on Skip, but a Space after it means pause, not another skip.
  let clicked = false;
  addEventListener("pointerdown", () => {
    clicked = true;
  });

  addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = false;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if ((dialog.open || !clicked) && belongsToControl(event)) return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.act();
  });
}
