/** Situations that the listener has saved: starting one with a tap, saving one, forgetting one. */

import { ask } from "../../session/api.js";
import { create, createButton, find, onSubmit } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { iconButton, refill } from "../../view/rows.js";
import { toast } from "../menu/toast.js";

/** @import { Player } from "../../player.js" */
/** @import { Situation } from "../../session/state.js" */

/** @typedef {{name: string, title: string, when: string[], situation: Situation}} Saved */

const CROSS = "m8 8 8 8M16 8l-8 8";

/**
 * Gives the function that reads them anew.
 * @param {Player} player
 */
export function bindSaved(player) {
  const list = find("saved-list", HTMLElement);
  const details = find("saving", HTMLDetailsElement);
  const summary = find("saving-summary", HTMLElement);

  /** @param {Saved} saved */
  function draw(saved) {
    const { name, title, when, situation } = saved;
    const start = createButton("", "", () => player.change(() => situation));
    start.append(create("bdi", name, "one-line"));
    if (when.length) start.append(create("span", when.join("; "), "aside one-line"));
    start.title = title;
    const forget = iconButton(`Forget ${name}`, CROSS, async () => {
      if (!(await show("situations/forget", { name }))) return;
      toast(`Forgot “${name}”.`, () => show("situations", saved));
    });
    const item = create("li");
    item.append(start, forget);
    return item;
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async function show(path, body) {
    /** @type {Saved[] | undefined} */
    const every = await attempt(ask(path, { body }));
    if (every) refill(list, every.map(draw), summary);
    return every;
  }

  const form = onSubmit("saving-form", async () => {
    const name = find("saving-name", HTMLInputElement).value;
    const times = find("saving-when", HTMLInputElement).value.split(";");
    const when = times.filter((time) => time.trim());
    const situation = player.connection.state?.situation;
    if (!(await show("situations", { name, when, situation }))) return;
    form.reset();
    details.open = false;
    summary.focus();
  });

  return () => show("situations");
}
