/** Downloading a list for the present situation, and rating the last one afterwards. */

import { address, ask, post } from "../../session/api.js";
import { limit, vocabulary } from "../../session/vocabulary.js";
import { recall, remember } from "../../storage.js";
import { bindDialog, create, createButton, find, onSubmit, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { lines } from "../../view/rows.js";
import { clock, count, moment } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { Situation } from "../../session/state.js" */

/** @typedef {{entry: string, name: string, artist: string | null, suits: boolean | null}} Item */
/** @typedef {{title: string, activity: string | null, at: string, items: Item[]}} LastList */
/** @typedef {{tracks: number, length_s: number, short: boolean, notices: string[]}} Made */

const USUAL_TRACKS = 25;

/**
 * @param {Item} item
 * @param {[string, string]} words For yes and for no.
 */
function drawItem({ entry, name, artist, suits }, words) {
  const chips = create("fieldset", "", "chips");
  const buttons = words.map((word, index) =>
    createButton(word, "chip", async () => {
      const rating = await attempt(post("lists/last/rate", { entry, suits: index === 0 }));
      if (rating) mark(rating.suits);
    }),
  );
  /** @param {boolean | null} said */
  function mark(said) {
    buttons.forEach((button, index) => {
      button.ariaPressed = String(said === (index === 0));
    });
  }
  mark(suits);
  chips.ariaLabel = name;
  chips.append(...buttons);

  const row = create("li", "", "setting");
  row.append(...lines(name, artist ?? ""), chips);
  return row;
}

async function showLast() {
  /** @type {LastList | null | undefined} */
  const last = await attempt(ask("lists/last"));
  find("last", HTMLElement).hidden = !last;
  if (!last) return;
  const { title, activity, at, items } = last;
  const question = activity ? `Did each suit ${activity}?` : "Did you like each?";
  setText(find("last-title", HTMLElement), `The last list: ${title}`);
  setText(find("last-hint", HTMLElement), `${moment(at)}. ${question}`);
  find("last-items", HTMLElement).replaceChildren(
    ...items.map((item) =>
      drawItem(item, activity ? ["Good", "Not for this"] : ["Like", "Dislike"]),
    ),
  );
}

/**
 * A list travels the whole of a journey, and cannot wait for answers.
 * @param {Situation} situation
 * @param {boolean} timed
 * @param {number} length
 */
export function orderFor(situation, timed, length) {
  const mood = situation.mood && { ...situation.mood, training: false, began: null };
  return {
    situation: { ...situation, mood, minutes: timed ? length : null },
    tracks: timed ? null : length,
  };
}

/** @param {Made} made */
function describe({ tracks, length_s, short, notices }) {
  const size = `${count(tracks, "track")} (${clock(length_s)})`;
  const told = short ? `The library gives only ${size}.` : `It has ${size}.`;
  return [told, ...notices].join(" ");
}

/** @param {Player} player */
export function bindLists({ connection }) {
  const length = find("list-length", HTMLInputElement);
  const unit = find("list-unit", HTMLSelectElement);
  const format = find("list-format", HTMLSelectElement);
  const link = find("last-link", HTMLAnchorElement);
  const news = find("list-news", HTMLElement);

  const kept = recall("localStorage", "format");
  format.append(
    ...vocabulary.formats.map((x) => new Option(x.toUpperCase(), x, false, x === kept)),
  );

  function follow() {
    limit(length, unit.value === "minutes" ? "minutes" : "tracks");
    link.href = address(`lists/last.${format.value}`);
    remember("localStorage", "format", format.value);
  }

  bindDialog("lists", () => {
    const { title = "", situation } = connection.state ?? {};
    setText(find("list-for", HTMLElement), title);
    setText(news, "");
    unit.value = situation?.minutes ? "minutes" : "tracks";
    length.valueAsNumber = Math.round(
      situation?.minutes ?? situation?.mood?.tracks ?? USUAL_TRACKS,
    );
    follow();
    showLast();
  });

  const form = onSubmit("list-order", async () => {
    if (!connection.state) return;
    setText(news, "Choosing…");
    const timed = unit.value === "minutes";
    const body = orderFor(connection.state.situation, timed, length.valueAsNumber);
    /** @type {Made | undefined} */
    const made = await attempt(ask("lists", { body }));
    setText(news, made ? describe(made) : "");
    if (!made) return;
    link.click();
    showLast();
  });
  form.addEventListener("change", follow);
}
