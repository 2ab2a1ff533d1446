/** What was played and pressed, newest first, with a way to take back each press. */

import { ask } from "../../session/api.js";
import { bindDialog, create, find, onPress, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { lines, rowButton } from "../../view/rows.js";
import { clock } from "../../view/words.js";
import { thumbnail } from "../browse/covers.js";
import { menuButton } from "../menu/panel.js";
import { verdictOf } from "./undoing.js";

/** @import { Undoing } from "./undoing.js" */

/**
 * @typedef {object} Heard
 * @property {string} id
 * @property {string} at
 * @property {string | null} entry
 * @property {string} track
 * @property {string} name
 * @property {string | null} artist
 * @property {string | null} album
 * @property {boolean} present
 * @property {string} outcome
 * @property {boolean | null} suits
 * @property {number | null} rating
 * @property {number} heard_s
 * @property {string | null} situation
 * @property {boolean} undone
 */

const PAGE = 50;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });
const TIME = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/** @param {Heard} heard */
function describe(heard) {
  const { outcome, heard_s, undone, artist, situation } = heard;
  const early = outcome === "skipped" || outcome === "interrupted";
  const what = `${verdictOf(heard) ?? (early ? "Left" : "Played")}${early ? ` after ${clock(heard_s)}` : ""}`;
  return [undone ? `${what} (undone)` : what, artist, situation].filter(Boolean).join(" · ");
}

/**
 * @param {Heard} heard
 * @param {Undoing} undoing
 */
function draw(heard, undoing) {
  const { id, track, name, artist, album, entry, outcome, suits, present } = heard;
  const subject = { id: track, name, artist, album };
  const [row, words] = [create("li"), create("span", "", "words")];
  const menu = menuButton(subject);
  menu.disabled = !present;
  words.append(...lines(name, describe(heard)));
  row.append(create("time", TIME.format(new Date(heard.at))), thumbnail(track, name), words, menu);
  if (heard.undone || !verdictOf(heard)) return row;

  const undo = rowButton("Undo", `${verdictOf(heard)}: ${name}`, async () => {
    const mistake = { id, entry: entry ?? "", outcome, suits };
    if (!(await undoing.undo(mistake, present ? subject : null))) return;
    words.replaceChildren(...lines(name, describe({ ...heard, undone: true })));
    menu.focus();
    undo.remove();
  });
  menu.before(undo);
  return row;
}

/** @param {Undoing} undoing */
export function bindHistory(undoing) {
  const days = find("history-days", HTMLElement);
  /** @type {Heard | undefined} */
  let oldest;
  let readings = 0;

  /** @param {Heard | undefined} before */
  async function read(before) {
    const reading = ++readings;
    const query = { limit: PAGE, ...(before && { before: before.id }) };
    /** @type {Heard[] | undefined} */
    const page = await attempt(ask("history", { query }));
    if (!page || reading !== readings) return;
    if (!before) days.replaceChildren();
    // The undone ending of a playing that outlived its server is no news to the listener.
    for (const heard of page.filter((x) => !x.undone || verdictOf(x))) {
      const day = DAY.format(new Date(heard.at));
      if (days.lastElementChild?.previousElementSibling?.textContent !== day) {
        days.append(create("h3", day), create("ol", "", "tracks"));
      }
      days.lastElementChild?.append(draw(heard, undoing));
    }
    oldest = page.at(-1);
    more.hidden = page.length < PAGE;
    const news = days.children.length
      ? "Undo a press, and Undersong forgets what it learnt from it."
      : "Nothing has been played yet.";
    setText(find("history-news", HTMLElement), news);
  }

  const more = onPress("history-more", () => read(oldest));
  bindDialog("history", () => read(undefined));
}
