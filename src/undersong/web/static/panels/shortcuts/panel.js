/** Keyboard shortcuts, and the dialog that lists them. */

import { bindDialog, create, find, openDialog } from "../../view/dom.js";
import { undoLast } from "../menu/toast.js";

/** @import { Player } from "../../player.js" */
/** @import { Door } from "../door/panel.js" */
/** @import { FeelingCard } from "../feeling/panel.js" */
/** @import { Question } from "../question/panel.js" */
/** @import { Queue } from "../queue/panel.js" */
/** @import { Frame } from "../../view/frame.js" */
/** @import { Volume } from "../../view/volume.js" */

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys Values of `KeyboardEvent.key`, in lower case.
 * @property {string} [cap] What the key shows, if not its first value.
 * @property {string} does
 * @property {(key: string) => void} act
 * @property {boolean} [repeats] Whether holding the key acts again.
 */

/**
 * @typedef {object} Parts
 * @property {Player} player
 * @property {Volume} volume
 * @property {Question} question
 * @property {FeelingCard} feeling
 * @property {Queue} queue
 * @property {Frame} frame
 * @property {Door} door
 */

export const SEEK_STEP_S = 5;
const VOLUME_STEP = 5;

/**
 * @param {Parts} parts
 * @returns {Shortcut[]}
 */
function shortcutsFor({ player, volume, question, feeling, queue, frame }) {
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
  const dismiss = () => (player.connection.live?.question ? question : feeling).close();
  return [
    { keys: [" "], cap: "Space", does: "Play or pause", act: () => player.toggle() },
    { keys: ["k"], does: "Keep listening", act: () => player.keep() },
    { keys: ["s"], does: "Skip", act: () => player.skip() },
    { keys: ["p"], does: "Previous", act: () => player.previous() },
    { keys: ["u"], does: "Undo the last press", act: undoLast },
    { keys: ["arrowleft"], cap: "←", ...seek(-1) },
    { keys: ["arrowright"], cap: "→", ...seek(+1) },
    { keys: ["-"], cap: "−", ...turn(-1) },
    { keys: ["+", "="], ...turn(+1) },
    { keys: ["m"], does: "Mute", act: () => volume.toggleMute() },
    { keys: ["o"], does: "Change the situation", act: () => toggleDialog("situation") },
    { keys: ["g"], does: "Good for this activity", act: () => player.judge(true) },
    { keys: ["n"], does: "Not for this, or not this one", act: () => player.turnDown() },
    { keys: ["f"], does: "Say how you feel", act: () => feeling.focus() },
    { keys: ["c"], does: "Change concentration", act: () => player.cycleConcentration() },
    { keys: ["w"], does: "Play whole tracks", act: () => player.toggleWhole() },
    { keys: ["b"], does: "Take or end a break", act: () => player.toggleBreak() },
    { keys: [..."12345"], cap: "1–5", does: "Answer a question", act: (n) => question.pick(+n) },
    { keys: ["escape"], cap: "Esc", does: "Dismiss a question", act: dismiss },
    { keys: ["/"], does: "Search", act: () => openDialog("search") },
    { keys: ["a"], does: "Show albums and artists", act: () => toggleDialog("browse") },
    { keys: ["v"], does: "Show the map", act: () => toggleDialog("map") },
    { keys: ["q"], does: "Go to the tracks coming up", act: () => queue.toggle() },
    { keys: ["h"], does: "Show the history", act: () => toggleDialog("history") },
    { keys: ["l"], does: "Make or rate a playlist", act: () => toggleDialog("lists") },
    { keys: ["r"], does: "Show the reports", act: () => toggleDialog("report") },
    { keys: [","], does: "Show the settings", act: () => toggleDialog("settings") },
    { keys: ["z"], does: "Compact view", act: () => frame.toggleCompact() },
    { keys: ["?"], does: "Show these shortcuts", act: () => toggleDialog("help") },
  ];
}

/** @param {string} id */
function toggleDialog(id) {
  const dialog = find(id, HTMLDialogElement);
  if (dialog.open) dialog.close();
  else openDialog(id);
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (key === " ")
    return target.matches("button, summary, [type=file], [type=radio], [type=checkbox]");
  return key.startsWith("Arrow") && target.matches("input:not(#seek), dialog *");
}

/** @param {KeyboardEvent} event */
function isTyping({ target }) {
  const field = "textarea, select, input:not([type=radio], [type=checkbox], [type=range])";
  // A dialog that has closed keeps the focus until the next frame.
  return target instanceof Element && target.matches(`:is(${field}):not(dialog:not([open]) *)`);
}

/** @param {Parts} parts */
export function bindShortcuts(parts) {
  const { door } = parts;
  const shortcuts = shortcutsFor(parts);

  bindDialog("help");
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
    if (event.defaultPrevented || isTyping(event) || door.shut) return;
    const inDialog = document.querySelector("dialog[open], #more:popover-open");
    if (inDialog && event.key === "Escape") return;
    if ((inDialog || !clicked) && belongsToControl(event)) return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.act(event.key);
  });
}
