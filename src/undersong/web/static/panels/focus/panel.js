/** The switches that belong to focus: concentration, and whole tracks. */

import { bindRadios, find, onPress, setText } from "../../view/dom.js";

/** @import { Player } from "../../player.js" */
/** @import { Concentration, State } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

/** @param {State} state */
function describeConcentration({ sensing, concentration, concentration_stated, away }) {
  if (!sensing.on) return "High keeps it steady. Low varies it.";
  if (concentration_stated) return "As you said. Sensing takes over again later.";
  if (away) return "You seem to be away.";
  if (concentration) return `Sensed as ${concentration}. Correct it if that is wrong.`;
  if (sensing.sources.some(({ working }) => working)) return "Sensing cannot tell yet.";
  return "No source of sensing is working.";
}

/** @param {State} state */
function describeWhole({ whole, whole_pinned, situation: { system }, break: rest }) {
  if (whole_pinned) return whole ? "Always on." : "Always off.";
  if (system === "calibration") return "Automatic: abridged while you rate.";
  if (!whole) return "Automatic: abridged while it learns.";
  if (system === "fmr-3") return "Automatic: favourites play whole.";
  return rest.on ? "Automatic: whole during a break." : "Automatic: whole until you skip more.";
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function focusView(player) {
  const panel = find("focus", HTMLFieldSetElement);
  const whole = onPress("whole", () => player.toggleWhole());
  const unpin = onPress("whole-unpin", () => {
    player.setWhole(null);
    whole.focus();
  });
  const showStated = bindRadios("concentration", (level) =>
    player.setConcentration(/** @type {Concentration} */ (level || null)),
  );

  return (state) => {
    panel.hidden = !state.situation.focus;
    panel.disabled = !player.connection.live;

    find("concentration", HTMLElement).hidden = !state.at_work;
    showStated((state.concentration_stated && state.concentration) || "");
    setText(find("unstated", HTMLElement), state.sensing.on ? "Sensed" : "Unknown");
    setText(find("concentration-hint", HTMLElement), describeConcentration(state));

    whole.setAttribute("aria-checked", String(state.whole));
    setText(find("whole-hint", HTMLElement), describeWhole(state));
    unpin.hidden = !state.whole_pinned;
  };
}
