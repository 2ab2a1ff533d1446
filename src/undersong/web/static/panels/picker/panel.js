/** Choosing a folder of this computer. A browser's own picker would not tell its path. */

import { ask } from "../../session/api.js";
import {
  bindDialog,
  create,
  createButton,
  find,
  onPress,
  onSubmit,
  openDialog,
  setText,
} from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { refill } from "../../view/rows.js";
import { count } from "../../view/words.js";

/** @typedef {{name: string, path: string}} Folder */

/**
 * @typedef {object} Contents
 * @property {string} path
 * @property {string | null} parent
 * @property {Folder[]} folders
 * @property {number} more
 * @property {number} music_files
 * @property {boolean} known
 * @property {Folder[]} places
 */

/** @param {Contents} contents */
function describe({ folders, more, music_files, known }) {
  const below = folders.length + more;
  const kinds = [
    music_files && count(music_files, "music file"),
    below && `${count(below, "folder")} to look through`,
  ];
  const inside = kinds.filter(Boolean).join(", and ") || "No music here";
  const hidden = more ? ` Type the path of any of the last ${more}.` : "";
  return `${inside}.${known ? " It is in your library." : ""}${hidden}`;
}

export class Picker {
  #dialog = bindDialog("picker");
  #path = find("picker-path", HTMLInputElement);
  #verb = find("picker-verb", HTMLButtonElement);
  #up = onPress("picker-up", () => this.#look(this.#parent ?? ""));
  /** @type {string | null} */
  #parent = null;
  #looks = 0;
  /** @type {(path: string) => Promise<unknown>} */
  #take = async () => {};

  constructor() {
    onSubmit("picker-go", () => this.#look(this.#path.value));
    onSubmit("picker-take", async () => {
      if (this.#path.value && (await this.#take(this.#path.value))) this.#dialog.close();
    });
    // What is typed must not be replaced by a listing that was asked for before.
    this.#path.addEventListener("input", () => this.#looks++);
  }

  /**
   * @param {string} verb On the button that takes the folder.
   * @param {(path: string) => Promise<unknown>} take The picker stays open unless this is truthy.
   */
  open(verb, take) {
    this.#take = take;
    setText(this.#verb, verb);
    openDialog("picker");
    this.#look("");
  }

  /** @param {string} path */
  async #look(path) {
    const look = ++this.#looks;
    /** @type {Contents | undefined} */
    const contents = await attempt(ask("folders/browse", { query: { path } }));
    if (!contents || look !== this.#looks) return;
    this.#path.value = contents.path;
    this.#parent = contents.parent;
    this.#up.disabled = !contents.parent;
    setText(find("picker-news", HTMLElement), describe(contents));

    /** @type {(folder: Folder, classes: string) => HTMLElement} */
    const way = ({ name, path }, classes) => createButton(name, classes, () => this.#look(path));
    const places = contents.places.map((place) => way(place, "chip"));
    refill(find("picker-places", HTMLElement), places, this.#verb);
    const rows = contents.folders.map((folder) => {
      const row = create("li");
      row.append(way(folder, "one-line"));
      return row;
    });
    const list = find("picker-folders", HTMLElement);
    refill(list, rows, this.#verb);
    list.scrollTop = 0;
  }
}
