/** Planning a mood journey in two taps: how you feel, and how you want to feel. */

import { find, onPress, setText } from "../../view/dom.js";
import { Wheel } from "../../view/wheel.js";
import { describeWay } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { Feeling } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function planView(player) {
  /** @type {Feeling | null} The first tap, while the second is awaited. */
  let start = null;
  let training = false;

  const wheel = new Wheel("plan-wheel", async (feeling) => {
    if (start) {
      const mood = { start, target: feeling, training, began: null };
      await player.change(() => ({ mood }));
    }
    start = start ? null : feeling;
    draw();
  });
  const undo = onPress("plan-undo", () => {
    if (!start) player.change(() => ({ mood: null }));
    start = null;
    wheel.focus();
    draw();
  });
  const trainer = onPress("plan-training", () => {
    training = !training;
    if (!start) player.setTraining(training);
    draw();
  });
  find("situation", HTMLDialogElement).addEventListener("close", () => {
    start = null;
    draw();
  });

  function draw() {
    const { journey, situation } = player.connection.state ?? {};
    const mood = start ? null : situation?.mood;
    if (mood) training = mood.training;
    trainer.ariaChecked = String(training);
    wheel.show({
      planned: mood ? [mood.start, mood.target] : [],
      felt: [start ?? mood?.start ?? []].flat(),
    });
    const step = journey ? `${describeWay(journey)}.` : "How do you feel now?";
    setText(find("plan-step", HTMLElement), start ? "And how do you want to feel?" : step);
    setText(undo, start ? "Cancel" : "End the journey");
    undo.hidden = !start && !mood;
  }

  return draw;
}
