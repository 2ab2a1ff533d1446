/** The tracks coming up: beside the player on a wide screen, and otherwise in a dialog. */

import { clamp } from "../../clamp.js";
import { bindDialog, create, find, onPress, openDialog, setText } from "../../view/dom.js";
import { iconButton, lines } from "../../view/rows.js";
import { count, roughly, subjectOf, titleOf } from "../../view/words.js";
import { thumbnail } from "../browse/covers.js";
import { menuButton } from "../menu/panel.js";
import { drag } from "./dragging.js";

/** @import { Player } from "../../player.js" */
/** @import { Entry, State } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

const GRIP = "M6 9.5h12M6 14.5h12";
const CROSS = "m7 7 10 10M17 7 7 17";

/** @param {State} state */
function summarise({ coming, ending, now, journey }) {
  const queued = coming.filter((entry) => entry.queued);
  const length_s = queued.reduce((sum, { start_s, end_s }) => sum + end_s - start_s, 0);
  if (queued.length) return `You queued ${count(queued.length, "track")}, ${roughly(length_s)}.`;
  if (coming.length) return "These change as you skip and keep, unless you move them.";
  const awaited = now || journey?.asked?.wait;
  return ending || !awaited ? "No track follows." : "The next track is yet to be chosen.";
}

export class Queue {
  #connection;
  #list = find("coming-rows", HTMLElement);
  #add = onPress("coming-add", () => openDialog("search"));
  #clear = onPress("coming-clear", () => {
    this.#connection.tell("clear");
    this.#add.focus();
  });
  /** @type {Map<string, HTMLElement>} Rows are kept, so that neither a cover nor the focus is lost. */
  #rows = new Map();
  /** While the listener holds a row, the list must not change under it. */
  #held = false;
  /** @type {Promise<unknown>} */
  #lastMove = Promise.resolve();

  /** @param {Player} player */
  constructor({ connection }) {
    this.#connection = connection;
    const body = find("coming", HTMLElement);
    const dialog = bindDialog("queue", () => dialog.append(body));
    dialog.addEventListener("close", () => dialog.open || find("beside", HTMLElement).append(body));
  }

  /** Go to the list, wherever this screen has it. */
  toggle() {
    const dialog = find("queue", HTMLDialogElement);
    const heading = find("beside-title", HTMLElement);
    if (dialog.open) dialog.close();
    else if (heading.checkVisibility() && !document.querySelector("dialog[open]")) {
      (this.#list.querySelector("button") ?? heading).focus();
    } else openDialog("queue");
  }

  /** @type {View} */
  view = (state) => {
    setText(find("coming-summary", HTMLElement), summarise(state));
    this.#clear.hidden = !state.coming.some(({ queued }) => queued);
    if (this.#held) return;

    const focused = document.activeElement;
    const place = [...this.#list.children].findIndex((row) => row.contains(focused));
    this.#rows = new Map(state.coming.map((x) => [x.id, this.#rows.get(x.id) ?? this.#draw(x)]));
    const rows = [...this.#rows.values()];
    const same = rows.every((row, index) => row === this.#list.children[index]);
    if (same && rows.length === this.#list.children.length) return;
    this.#list.replaceChildren(...rows);
    if (place < 0) return;
    const nearest = (rows[place] ?? rows.at(-1))?.querySelector("button") ?? this.#add;
    (focused instanceof HTMLElement && focused.isConnected ? focused : nearest).focus();
  };

  /** @param {Entry} entry */
  #draw({ id, track, queued, why }) {
    const name = titleOf(track);
    const remove = () => {
      this.#connection.tell("remove", { entry: id });
      setText(find("coming-news", HTMLElement), `Removed ${name}.`);
    };
    let dragged = false;
    // A tap moves it up, for those who can neither drag nor type.
    const grip = iconButton(`Move ${name} up`, GRIP, () => dragged || this.#move(id, (n) => n - 1));
    grip.classList.add("grip");
    grip.title = "Drag to move, or press to move up";
    grip.setAttribute("aria-describedby", "coming-help");

    const [row, words] = [create("li"), create("span", "", "words")];
    words.append(...lines(name, [queued && "Queued", track.artist].filter(Boolean).join(" · ")));
    const cover = thumbnail(track.id, name);
    cover.title = why.join(" ");
    const cross = iconButton(`Remove ${name}`, CROSS, remove);
    row.append(grip, cover, words, menuButton(subjectOf(track)), cross);

    row.addEventListener("pointerdown", async (press) => {
      const { target, button, pointerType } = press;
      const on = target instanceof Element && target.closest("button");
      // Anywhere but on the grip, a finger scrolls.
      if (button || (on !== grip && (on || pointerType !== "mouse"))) return;
      if (!on) press.preventDefault();
      this.#held = true;
      const to = await drag(press, row, this.#list);
      this.#held = false;
      dragged = to !== null;
      setTimeout(() => {
        dragged = false;
      });
      if (to !== null) this.#drop(id, row, to);
    });
    row.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
      if (step) this.#move(id, (place) => place + step);
      else if (event.key === "Delete") remove();
      else return;
      event.preventDefault();
    });
    return row;
  }

  /**
   * The place is among the rows that the listener saw, which the session may have moved on from.
   * @param {string} entry
   * @param {HTMLElement} row
   * @param {number} to
   */
  #drop(entry, row, to) {
    const before = [...this.#rows.keys()].filter((id) => id !== entry)[to] ?? null;
    this.#list.insertBefore(row, this.#rows.get(before ?? "") ?? null);
    this.#connection.tell("move", { entry, before });
  }

  /**
   * Moves take turns, so that a quick second press starts from where the first has led.
   * @param {string} entry
   * @param {(place: number) => number} onward
   */
  #move(entry, onward) {
    this.#lastMove = this.#lastMove.then(async () => {
      const ids = this.#connection.live?.coming.map(({ id }) => id) ?? [];
      const from = ids.indexOf(entry);
      const to = clamp(onward(from), 0, ids.length - 1);
      if (from < 0 || to === from) return;
      await this.#connection.tell("move", { entry, before: ids.toSpliced(from, 1)[to] ?? null });
      setText(find("coming-news", HTMLElement), `Moved to place ${to + 1} of ${ids.length}.`);
    });
  }
}
