/** The offer of a break, a break in progress, and the timer. */

import { hasBreaks } from "../../session/state.js";
import { bindDialog, bindRadios, find, onPress, setText, whenChanged } from "../../view/dom.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function breaksView(player) {
  const dialog = bindDialog("breaks");
  const opener = find("breaks-open", HTMLElement);
  const toggle = onPress("break-toggle", () => {
    player.toggleBreak();
    dialog.close();
  });
  onPress("offer-take", () => player.setBreak(true));
  onPress("offer-decline", () => player.setBreak(false));
  onPress("break-end", () => player.setBreak(false));
  const showTimer = bindRadios("timer", (minutes) =>
    player.connection.tell("timer", { minutes: Number(minutes) || null }),
  );

  const showOffer = whenChanged((/** @type {string | null} */ reason) => {
    find("offer", HTMLElement).hidden = !reason;
    setText(find("offer-reason", HTMLElement), reason ?? "");
    setText(find("offer-news", HTMLElement), reason ? `${reason} Press B for a break.` : "");
  });

  return (state) => {
    const { on, offer, timer_minutes } = state.break;
    const live = Boolean(player.connection.live);
    // There is room for one prompt, and a question lapses sooner.
    showOffer(live && !state.question ? offer : null);
    find("resting", HTMLElement).hidden = !on;

    opener.hidden = !hasBreaks(state);
    setText(opener, timer_minutes ? `Breaks · ${timer_minutes} min` : "Breaks");
    setText(toggle, on ? "Back to work" : "Take a break now");
    toggle.disabled = find("timer", HTMLFieldSetElement).disabled = !live;
    showTimer(String(timer_minutes ?? ""));
  };
}
