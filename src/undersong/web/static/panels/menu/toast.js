/** A passing line that says what a press did, with a way back where there is one. */

import { find, setText } from "../../view/dom.js";

const SHOWN_MS = 3500;
const WITH_BUTTON_MS = 10_000;

let timer = 0;
/** @type {(() => void) | undefined} */
let lastUndo;

/** Take back the last thing that could be, even if its line has gone. */
export function undoLast() {
  const undo = lastUndo;
  lastUndo = undefined;
  find("toast", HTMLElement).hidePopover();
  undo?.();
}

/** Outside a modal dialog nothing can be pressed or heard, so the line joins the one in front. */
function bringToFront() {
  const line = find("toast", HTMLElement);
  const front =
    document.activeElement?.closest("dialog[open]") ?? document.querySelector("dialog[open]");
  (front ?? document.body).append(line);
  line.showPopover();
}

/**
 * The line outlives the dialog that it is in, and makes way for one that opens over it.
 * @param {Event} event
 */
function followDialog({ target }) {
  const line = find("toast", HTMLElement);
  if (!(target instanceof HTMLDialogElement && line.matches(":popover-open"))) return;
  const inside = target.contains(line);
  if (target.open && !inside) line.hidePopover();
  if (!target.open && inside) bringToFront();
}

addEventListener("toggle", followDialog, { capture: true });

/**
 * @param {string} sentence
 * @param {() => void} [act] What its button does, if it has one.
 */
export function toast(sentence, act, label = "Undo") {
  const line = find("toast", HTMLElement);
  const button = find("toast-undo", HTMLButtonElement);
  bringToFront();
  setText(find("toast-text", HTMLElement), sentence);
  setText(button, label);
  button.hidden = !act;
  if (act && label === "Undo") lastUndo = act;
  button.onclick = () => {
    if (act === lastUndo) lastUndo = undefined;
    line.hidePopover();
    act?.();
  };
  clearTimeout(timer);
  timer = setTimeout(() => line.hidePopover(), act ? WITH_BUTTON_MS : SHOWN_MS);
}
