/** The library's size, the scan's progress, and notices. */

import { create, find, setProse, setText, whenChanged } from "./dom.js";
import { count, roughly } from "./words.js";

/** @import { Player } from "../player.js" */
/** @import { Scan, Source } from "../session/state.js" */
/** @import { View } from "./dom.js" */

const PHASES = { listing: "Looking for music", reading: "Reading tags", analysing: "Analysing" };

/** @param {Scan} scan */
export function describeScan({ phase, paused, done, total, left_s }) {
  const parts = [
    paused ? "Scan paused" : PHASES[phase],
    total > 0 && `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`,
    !paused && left_s !== null && `${roughly(left_s)} left`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * Sources tend to fail together, and a notice for each would push the player off the screen.
 * @param {string[]} notices
 * @param {Source[]} sources
 */
function gather(notices, sources) {
  const others = notices.filter((text) => !sources.some(({ detail }) => text.endsWith(detail)));
  const failed = notices.length - others.length;
  if (failed < 2) return notices;
  return [...others, `Sensing goes on without ${failed} sources. Press “Sensing on” to see why.`];
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function libraryView(player) {
  const button = find("scan-toggle", HTMLButtonElement);
  const bar = find("scan-bar", HTMLProgressElement);
  button.addEventListener("click", () => player.toggleScan());

  const showNotices = whenChanged((/** @type {string[]} */ notices) => {
    find("notices", HTMLElement).replaceChildren(
      ...notices.map((text) => setProse(create("p"), text)),
    );
  });

  return ({ library: { playable, scan, notices }, sensing }) => {
    showNotices(gather(notices, sensing.sources));
    setText(find("playable", HTMLElement), playable ? `${count(playable, "track")} ready` : "");
    find("scan", HTMLElement).hidden = !scan || !player.connection.live;
    if (!scan) return;
    setText(find("scan-text", HTMLElement), describeScan(scan));
    setText(button, scan.paused ? "Resume scan" : "Pause scan");
    bar.value = scan.total && scan.done / scan.total;
  };
}
