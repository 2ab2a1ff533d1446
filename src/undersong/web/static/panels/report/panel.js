/** The guides' reports, which open over the player while the music goes on. */

import { ask, excuse } from "../../session/api.js";
import {
  bindDialog,
  bindRadios,
  find,
  onPress,
  openDialog,
  setProse,
  setText,
} from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { count } from "../../view/words.js";
import { confirm } from "../confirm/panel.js";
import { drawPart } from "./part.js";

/** @import { Player } from "../../player.js" */
/** @import { Part } from "./part.js" */

/** @param {Player} player */
export function bindReport(player) {
  const news = find("report-news", HTMLElement);
  const parts = find("report-parts", HTMLElement);
  const erased = find("erase-news", HTMLElement);
  const showGuide = bindRadios("report-guide", read);
  let reading = new AbortController();

  /** @param {{window: string, pending: boolean, parts: Part[]}} report */
  function draw({ window, pending, parts: all }) {
    // A part that is still being worked out keeps its place.
    const sorted = pending ? all : all.toSorted((a, b) => +!a.tables.length - +!b.tables.length);
    parts.replaceChildren(...sorted.map(drawPart));
    setProse(news, pending ? "Testing your history… The music plays on." : window);
  }

  /** @param {string} guide */
  async function read(guide) {
    reading.abort();
    reading = new AbortController();
    const { signal } = reading;
    showGuide(guide);
    for (const row of dialog.querySelectorAll("[data-guide]")) {
      row.toggleAttribute("hidden", row.getAttribute("data-guide") !== guide);
    }
    parts.replaceChildren();
    setText(erased, "");
    setText(news, "Working it out…");
    try {
      const first = await ask(`${guide}/report`, { signal });
      if (signal.aborted) return;
      draw(first);
      if (!first.pending) return;
      const whole = await ask(`${guide}/report`, { query: { whole: "true" }, signal });
      if (!signal.aborted) draw(whole);
    } catch (error) {
      if (!signal.aborted) setText(news, excuse(error));
    }
  }

  const dialog = bindDialog("report", () => {
    const { mood, activity, weather } = player.connection.state?.situation ?? {};
    read((mood && "mood") || (activity && "activity") || (weather && "weather") || "focus");
  });
  onPress("calibration-start", () => {
    dialog.close();
    player.setSystem("calibration");
  });
  onPress("report-places", () => openDialog("weather"));

  const text =
    "This erases every journey of this profile, every answer, and what was played on the way. " +
    "A journey under way ends. It cannot be undone.";
  onPress("erase-open", () =>
    confirm({ title: "Erase mood history?", text, verb: "Erase for good" }, async () => {
      const answer = await attempt(ask("erase", { body: { kinds: ["moods"] } }));
      if (!answer) return false;
      read("mood");
      const told = `Erased ${count(answer.erased, "record")} of mood.`;
      setText(erased, answer.erased ? told : "No mood history is kept.");
      return true;
    }),
  );
}
