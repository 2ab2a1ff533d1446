/** Taking back a press: straight after it, or from the history. */

import { OUTCOMES } from "../../session/outage.js";
import { subjectOf } from "../../view/words.js";
import { toast } from "../menu/toast.js";

/** @import { Player } from "../../player.js" */
/** @import { Named, Wishes } from "../menu/wishes.js" */

/** @typedef {{entry: string, outcome: string, id?: string, suits?: boolean | null}} Mistake */

/**
 * What a press said of its track. Null for what is no press.
 * @param {{outcome: string, suits?: boolean | null, rating?: number | null}} press
 */
export function verdictOf({ outcome, suits, rating }) {
  /** @type {Record<string, string>} */
  const verdicts = {
    skipped: "Skipped",
    kept: "Kept",
    discarded: "Turned down",
    judged: suits ? "Good for this" : "Not for this",
    rated: `Rated ${rating} of 5`,
    felt: "Said how you felt",
  };
  return verdicts[outcome] ?? null;
}

export class Undoing {
  #connection;
  #wishes;

  /**
   * @param {Player} player
   * @param {Wishes} wishes
   */
  constructor({ connection }, wishes) {
    this.#connection = connection;
    this.#wishes = wishes;
    connection.pressListeners.add((path, { entry, suits }, { now, coming }) => {
      const outcome = OUTCOMES[path];
      const pressed =
        outcome && verdictOf({ outcome }) && [now, ...coming].find((x) => x?.id === entry);
      if (!pressed || (outcome === "kept" && pressed.kept) || (suits && pressed.suits)) return;
      const [mistake, track] = [{ entry, outcome, suits }, subjectOf(pressed.track)];
      const waiting = connection.status === "lost" ? " (pending)" : "";
      toast(`${verdictOf(mistake)}${waiting}: “${track.name}”`, () => this.undo(mistake, track));
    });
  }

  /**
   * @param {Mistake} mistake
   * @param {Named | null} track Null if it cannot be offered back.
   */
  async undo({ entry, outcome, id, suits }, track) {
    if (!(await this.#connection.send("history/undo", { entry, outcome, id }))) return false;
    const left = outcome === "skipped" || outcome === "discarded" || suits === false;
    const again = left && track ? () => this.#wishes.play(track, "now") : undefined;
    toast("Undone: that press no longer counts.", again, "Play it again");
    return true;
  }
}
