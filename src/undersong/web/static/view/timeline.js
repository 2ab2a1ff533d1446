/** The track from end to end: its choruses, where it will stop, and the place to seek in it. */

import { create, find, setText, whenChanged } from "./dom.js";
import { clock } from "./words.js";

/** @import { Player } from "../player.js" */
/** @import { Entry } from "../session/state.js" */
/** @import { View } from "./dom.js" */

/** @param {Entry} entry */
function describeEnd({ abridged, kept, end_s }) {
  if (abridged && !kept) return `Moves on at ${clock(end_s)}, after the chorus`;
  return kept ? "Kept: plays to the end" : "Plays to the end";
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function timelineView(player) {
  const timeline = find("timeline", HTMLElement);
  const slider = find("seek", HTMLInputElement);
  const elapsed = find("elapsed", HTMLElement);
  let length_s = 0;
  /** While the listener holds the slider, the music must not pull it away. */
  let held = false;

  /**
   * @param {HTMLElement} element
   * @param {string} property
   * @param {number} seconds
   */
  function place(element, property, seconds) {
    element.style.setProperty(property, `${length_s && (100 * seconds) / length_s}%`);
  }

  /** @param {number} position_s */
  function showPosition(position_s) {
    place(timeline, "--position", position_s);
    setText(elapsed, clock(position_s));
    slider.valueAsNumber = position_s;
    slider.setAttribute("aria-valuetext", `${clock(position_s)} of ${clock(length_s)}`);
  }

  const showEntry = whenChanged((/** @type {Entry | null} */ entry) => {
    held = false;
    length_s = entry?.track.duration_s ?? 0;
    slider.max = String(length_s);
    place(timeline, "--end", entry?.abridged ? entry.end_s : length_s);
    timeline.classList.toggle("abridged", Boolean(entry?.abridged));
    setText(find("length", HTMLElement), clock(length_s));
    setText(find("ending", HTMLElement), entry ? describeEnd(entry) : "");

    const choruses = (entry?.track.choruses ?? []).map(([start_s, end_s]) => {
      const chorus = create("span");
      place(chorus, "left", start_s);
      place(chorus, "width", end_s - start_s);
      return chorus;
    });
    find("choruses", HTMLElement).replaceChildren(...choruses);
  });

  slider.addEventListener("input", () => {
    held = true;
    showPosition(slider.valueAsNumber);
  });
  slider.addEventListener("change", async () => {
    held = true;
    await player.seekTo(slider.valueAsNumber);
    held = false;
  });
  // A drag that returns to where it began ends with no change event.
  slider.addEventListener("pointerup", () => {
    held = false;
  });

  return ({ now, position_s }) => {
    showEntry(now);
    slider.disabled = !player.connection.live?.now;
    if (!held) showPosition(now ? position_s : 0);
  };
}
