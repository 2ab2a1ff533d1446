/** The one place to say what the music is for. Every tap takes effect at once. */

import { ask } from "../../session/api.js";
import { turningTo } from "../../session/situation.js";
import { vocabulary } from "../../session/vocabulary.js";
import { Chips } from "../../view/chips.js";
import { bindDialog, find, onPress, setText, whenChanged } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { capital, clock } from "../../view/words.js";
import { amountsView } from "./amounts.js";
import { planView } from "./plan.js";
import { bindSaved } from "./saved.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */

/** The parts that are set from a track or the map, and can only be removed here. */
const POINTERS = /** @type {const} */ (["like", "to", "region"]);

/**
 * @param {Player} player
 * @returns {View}
 */
export function situationView(player) {
  const modes = new Chips("modes", (mode) =>
    player.change(() => ({ focus: !!mode, system: mode === "favourites" ? "fmr-3" : "default" })),
  ).offer(["focus", "favourites"]);
  const activities = new Chips("activities", (name) =>
    player.change((old) => turningTo(old, name)),
  );
  const weathers = new Chips("weathers", (weather) => player.change(() => ({ weather }))).offer(
    vocabulary.weathers,
    (kind) => (kind === "now" ? "Today’s" : capital(kind)),
  );
  const showAmounts = amountsView(player);
  const showPlan = planView(player);
  const readSaved = bindSaved(player);
  for (const part of POINTERS) {
    onPress(`${part}-remove`, () => player.change(() => ({ [part]: null })));
  }
  onPress("calibration-finish", () => player.setSystem("default"));

  const offerActivities = whenChanged((/** @type {string[]} */ names) => activities.offer(names));
  offerActivities(vocabulary.activities);
  bindDialog("situation", async () => {
    readSaved();
    /** @type {{name: string}[] | undefined} With the listener's own, which may be new. */
    const known = await attempt(ask("activities"));
    if (known) offerActivities(known.map(({ name }) => name));
  });

  return (state) => {
    const { focus, system, activity, weather } = state.situation;
    const papers = (system === "fmr-1" || system === "fmr-2") && system.toUpperCase();
    const title = [state.title, papers].filter(Boolean).join(" · ");
    setText(find("situation-name", HTMLElement), title);
    find("situation-open", HTMLButtonElement).disabled = !player.connection.live;
    find("situation-parts", HTMLFieldSetElement).disabled = !player.connection.live;
    find("calibration-finish", HTMLElement).hidden = system !== "calibration";

    const timer = find("time-left", HTMLElement);
    timer.hidden = state.left_s === null;
    setText(timer, `${clock(Math.ceil(state.left_s ?? 0))} left`);

    modes.show(focus ? (system === "fmr-3" ? "favourites" : "focus") : null);
    activities.show(activity);
    weathers.show(weather);
    for (const part of POINTERS) {
      const pointer = state.situation[part];
      const name = pointer && ("name" in pointer ? pointer.name : `A region by ${pointer.plane}`);
      find(part, HTMLElement).hidden = !pointer;
      setText(find(`${part}-name`, HTMLElement), name ?? "");
    }
    showAmounts(state);
    showPlan(state);
  };
}
