/** The row that asks whether the track suits the activity. */

import { find, onPress, openDialog, setText } from "../../view/dom.js";
import { capital } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function activityView(player) {
  const panel = find("activity", HTMLFieldSetElement);
  const good = onPress("suits", () => player.judge(true));
  const bad = onPress("suits-not", () => player.judge(false));
  onPress("activity-list", () => openDialog("lists"));

  return ({ situation: { activity }, now }) => {
    panel.hidden = !activity;
    good.disabled = bad.disabled = !player.connection.live?.now;
    good.ariaPressed = String(Boolean(now?.suits));
    setText(find("activity-name", HTMLElement), capital(activity ?? ""));
    const hint = now?.suits ? "More like this will come." : "It counts for this activity only.";
    setText(find("activity-hint", HTMLElement), hint);
  };
}
