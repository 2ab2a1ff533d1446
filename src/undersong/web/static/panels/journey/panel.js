/** The row that steers a journey: turning a track down, and training. */

import { find, onPress, setText } from "../../view/dom.js";
import { titleOf } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { State } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

/** @param {State} state */
function describeNext({ coming: [next], ending }) {
  if (!next) return ending ? "No track follows." : "The next track waits for your answer.";
  return `Next: ${[titleOf(next.track), next.track.artist].filter(Boolean).join(" · ")}`;
}

/** @param {State} state */
function describeTraining({ situation: { mood }, journey, now }) {
  if (!mood?.training || !journey) return "Explores, and waits for answers.";
  const { tracks = 1 } = mood;
  return now ? `Track ${(journey.done % tracks) + 1} of ${tracks}.` : "Between tracks.";
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function journeyView(player) {
  const { connection } = player;
  const panel = find("journey", HTMLFieldSetElement);
  const discard = onPress("discard", () => player.discard());
  const discardNext = onPress("discard-next", () => {
    const next = connection.live?.coming[0];
    if (next) player.discard(next.id);
  });
  const trainer = onPress("training", () =>
    player.setTraining(!connection.live?.situation.mood?.training),
  );

  return (state) => {
    panel.hidden = !state.journey;
    panel.disabled = !connection.live;
    discard.disabled = !state.now;
    discardNext.disabled = !state.coming.length;
    trainer.ariaChecked = String(Boolean(state.situation.mood?.training));
    setText(find("journey-next", HTMLElement), describeNext(state));
    setText(find("training-hint", HTMLElement), describeTraining(state));
  };
}
