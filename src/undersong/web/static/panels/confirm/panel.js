/** Asking once before something that cannot be undone. */

import { bindDialog, find, onSubmit, openDialog, setText } from "../../view/dom.js";

const dialog = bindDialog("confirm");
/** @type {() => Promise<unknown>} */
let confirmed = async () => {};

onSubmit("confirm-form", async () => {
  if (await confirmed()) dialog.close();
});

/**
 * @param {{title: string, text: string, verb: string}} question
 * @param {() => Promise<unknown>} act The question stays open unless this is truthy.
 */
export function confirm(question, act) {
  for (const [part, words] of Object.entries(question)) {
    setText(find(`confirm-${part}`, HTMLElement), words);
  }
  confirmed = act;
  openDialog("confirm");
}
