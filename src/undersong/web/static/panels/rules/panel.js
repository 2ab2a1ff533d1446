/** The rules that hold in every situation: seeing, adding and lifting them, and the preferences. */

import { ask, post } from "../../session/api.js";
import { limit } from "../../session/vocabulary.js";
import { bindDialog, find, onPress, onSubmit, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { refill, row, rowButton } from "../../view/rows.js";
import { count } from "../../view/words.js";

/** @import { Picker } from "../picker/panel.js" */

/** @typedef {{id: string, words: string, tracks: number}} Rule */
/** @typedef {{rules: Rule[], seasonal: boolean, works: boolean, spacing: number}} Rulebook */

/** @type {Record<string, string>} */
const EXAMPLES = {
  artist: "Name",
  album: "Title",
  track: "Words of its title",
  genre: "Such as jazz",
  year: "1990s, 1960-1979 or 2000-",
  length: "Minutes: 2-8, or 10-",
  folder: "Its path",
};

/** @param {Picker} picker */
export function bindRules(picker) {
  const subject = find("rule-subject", HTMLSelectElement);
  const name = find("rule-name", HTMLInputElement);
  const spacing = find("spacing", HTMLInputElement);
  limit(spacing, "spacing");

  /** @param {Promise<Rulebook>} request */
  async function show(request) {
    const book = await attempt(request);
    if (!book) return;
    const rows = book.rules.map(({ id, words, tracks }) => {
      const lift = rowButton("Lift", words, () => show(post("rules/lift", { id })));
      return row(words, tracks ? count(tracks, "track") : "No track in the library matches.", lift);
    });
    refill(find("rules-list", HTMLElement), rows, name);
    const news = rows.length
      ? "These hold whatever the music is for."
      : "You have none. The … beside any track also bans or snoozes it.";
    setText(find("rules-news", HTMLElement), news);
    for (const [key, button] of switches) button.ariaChecked = String(book[key]);
    spacing.valueAsNumber = book.spacing;
  }

  const prefer = (/** @type {Partial<Rulebook>} */ change) =>
    show(post("rules/preferences", change));
  const switches = /** @type {const} */ (["seasonal", "works"]).map((key) => {
    const button = onPress(key, () => prefer({ [key]: button.ariaChecked !== "true" }));
    return /** @type {const} */ ([key, button]);
  });
  spacing.addEventListener("change", () => {
    if (spacing.reportValidity()) prefer({ spacing: spacing.valueAsNumber });
  });

  const choose = onPress("rule-folder", () =>
    picker.open("Use this folder", async (path) => {
      name.value = path;
      return true;
    }),
  );
  function followSubject() {
    name.placeholder = EXAMPLES[subject.value] ?? "";
    choose.hidden = subject.value !== "folder";
  }
  subject.addEventListener("change", followSubject);
  followSubject();

  onSubmit("rule-new", async () => {
    const only = find("rule-kind", HTMLSelectElement).value === "only";
    const days = Number(find("rule-days", HTMLSelectElement).value) || null;
    const rule = { subject: subject.value, name: name.value, only, days };
    if (!(await attempt(post("rules", rule)))) return;
    name.value = "";
    await show(ask("rules"));
  });
  bindDialog("rules", () => show(ask("rules")));
}
