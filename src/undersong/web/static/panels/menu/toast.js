/** A passing line that says what a press did, with a way back where there is one. */

import { find, setText } from "../../view/dom.js";

const SHOWN_MS = 3500;
const WITH_UNDO_MS = 10_000;

let timer = 0;

/**
 * @param {string} sentence
 * @param {() => void} [undo]
 */
export function toast(sentence, undo) {
  const line = find("toast", HTMLElement);
  const button = find("toast-undo", HTMLButtonElement);
  // Outside a modal dialog nothing can be pressed or heard, so the line joins the one in front.
  const front =
    document.activeElement?.closest("dialog[open]") ?? document.querySelector("dialog[open]");
  (front ?? document.body).append(line);
  line.showPopover();
  setText(find("toast-text", HTMLElement), sentence);
  button.hidden = !undo;
  button.onclick = () => {
    line.hidePopover();
    undo?.();
  };
  clearTimeout(timer);
  timer = setTimeout(() => line.hidePopover(), undo ? WITH_UNDO_MS : SHOWN_MS);
}
