/** The guides' reports, which open over the player while the music goes on. */

import { ask, excuse } from "../../session/api.js";
import { bindDialog, bindRadios, find, onPress, setProse, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { count } from "../../view/words.js";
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
      /** @type {{window: string, parts: Part[]}} */
      const report = await ask(`${guide}/report`, { signal });
      if (signal.aborted) return;
      const readyFirst = report.parts.toSorted((a, b) => +!a.tables.length - +!b.tables.length);
      parts.replaceChildren(...readyFirst.map(drawPart));
      setProse(news, report.window);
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
  onPress("report-places", () => find("weather-open", HTMLElement).click());

  const confirmation = bindDialog("erase");
  const confirm = onPress("erase-confirm", async () => {
    confirm.disabled = true;
    const answer = await attempt(ask("mood/erase", { body: {} }));
    confirm.disabled = false;
    if (!answer) return;
    confirmation.close();
    read("mood");
    const told = `Erased ${count(answer.erased, "record")} of mood.`;
    setText(erased, answer.erased ? told : "No mood history is kept.");
  });
}
