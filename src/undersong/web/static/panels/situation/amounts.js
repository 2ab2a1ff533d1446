/** The numbers of a situation: the timer, the cadence, and how much should be familiar. */

import { usualMinutes } from "../../session/situation.js";
import { limit } from "../../session/vocabulary.js";
import { find, onPress, setText, whenChanged } from "../../view/dom.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */

/** @param {number | null} share */
function describeFamiliar(share) {
  if (share === null) return "Slide from new tracks to ones you know.";
  return `${Math.round(100 * share)}% tracks that you know.`;
}

/**
 * Bind the field of one number. Gives the function that shows the server's value in it.
 * @param {Player} player
 * @param {"minutes" | "cadence" | "familiar"} part
 */
function bindAmount(player, part) {
  const field = find(part, HTMLInputElement);
  limit(field, part);
  const show = (/** @type {number | null | undefined} */ value) => {
    field.value = String(value ?? "");
  };
  const restore = () => show(player.connection.state?.situation[part]);

  field.addEventListener("change", async () => {
    if (!field.reportValidity()) return;
    const typed = field.value;
    await player.change(() => ({ [part]: typed ? Number(typed) : null }));
    // The server may have kept another value, as it does the timer for sleep.
    if (field.value === typed) restore();
  });
  field.closest("dialog")?.addEventListener("close", restore);
  return whenChanged(show);
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function amountsView(player) {
  const showMinutes = bindAmount(player, "minutes");
  const showCadence = bindAmount(player, "cadence");
  const showFamiliar = bindAmount(player, "familiar");
  const slider = find("familiar", HTMLInputElement);
  const clear = onPress("familiar-clear", () => {
    player.change(() => ({ familiar: null }));
    slider.focus();
  });
  // An unset slider rests in the middle, where a press changes nothing and so fires no change.
  slider.addEventListener("click", () => {
    if (clear.hidden) player.change(() => ({ familiar: slider.valueAsNumber }));
  });

  return ({ situation }) => {
    const { minutes, cadence, familiar, activity } = situation;
    const usual = usualMinutes(situation);
    showMinutes(minutes);
    showCadence(cadence);
    showFamiliar(familiar);
    const unless = usual ? `: ${usual} for ${activity}, unless you say` : "";
    setText(find("minutes-hint", HTMLElement), `Minutes until it fades out${unless}.`);
    setText(find("familiar-hint", HTMLElement), describeFamiliar(familiar));
    slider.classList.toggle("unset", familiar === null);
    clear.hidden = familiar === null;
  };
}
