/** What is playing and why, or what the player is waiting for. */

import { menuButton } from "../panels/menu/panel.js";
import { find, setText, whenChanged } from "./dom.js";
import { albumOf, subjectOf, titleOf } from "./words.js";

/** @import { State, Track } from "../session/state.js" */
/** @import { View } from "./dom.js" */

/** @param {State} state */
function describeWait({ journey, ending, library }) {
  if (journey?.asked?.wait) {
    return ["Waiting for your answer", ending ?? "The next track is chosen from how you feel."];
  }
  if (ending) return [ending.replace(/\.$/, ""), "Press Play for more, or choose other music."];
  return library.scan
    ? ["Getting to know your music", "It starts as soon as the first track is ready."]
    : ["Nothing to play yet", "The music starts by itself when a track can be reached."];
}

/** @param {State} state */
function describe(state) {
  const { now } = state;
  if (now) {
    const { artist, year } = now.track;
    return {
      title: titleOf(now.track),
      artist: artist ?? "",
      album: [albumOf(now.track), year].filter(Boolean).join(" · "),
      why: now.why.join(" "),
    };
  }
  const [title = "", why = ""] = describeWait(state);
  return { title, artist: "", album: "", why };
}

/** @returns {View} */
export function trackView() {
  const offerMenu = whenChanged((/** @type {Track | null} */ track) => {
    const menu = find("now-more", HTMLElement);
    const focused = menu.contains(document.activeElement);
    menu.replaceChildren(...(track ? [menuButton(subjectOf(track))] : []));
    if (focused) menu.querySelector("button")?.focus();
  });

  return (state) => {
    offerMenu(state.now?.track ?? null);
    const lines = describe(state);
    for (const [id, text] of Object.entries(lines)) {
      const line = find(id, HTMLElement);
      setText(line, text);
      // Long lines are cut short on the screen.
      line.title = text;
    }

    const names = state.now ? [lines.title, lines.artist] : [];
    const tabTitle = [...names, "Undersong"].filter(Boolean).join(" · ");
    if (document.title !== tabTitle) document.title = tabTitle;
  };
}
