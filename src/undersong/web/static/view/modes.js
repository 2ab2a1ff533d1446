/** What the music is for: focus, favourites or calibration, and any track that it should be like. */

import { bindRadios, find, onPress, setText } from "./dom.js";

/** @import { Player } from "../player.js" */
/** @import { System } from "../session/state.js" */
/** @import { View } from "./dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function modesView(player) {
  const modes = find("modes", HTMLFieldSetElement);
  const showMode = bindRadios("modes", (system) =>
    player.setSystem(/** @type {System} */ (system)),
  );
  onPress("calibration-finish", () => player.setSystem("default"));
  onPress("calibration-start", () => {
    find("report", HTMLDialogElement).close();
    player.setSystem("calibration");
  });

  return ({ situation: { focus, system, like } }) => {
    const calibrating = system === "calibration";
    const papers = system === "fmr-1" || system === "fmr-2";
    modes.hidden = find("report-calibrate", HTMLElement).hidden = calibrating;
    modes.disabled = !player.connection.live;
    find("calibration", HTMLElement).hidden = !calibrating;
    showMode(focus ? (papers ? "default" : system) : "");
    const details = [papers && system.toUpperCase(), like && `Like ${like.name}`];
    setText(find("situation", HTMLElement), details.filter(Boolean).join(" · "));
  };
}
