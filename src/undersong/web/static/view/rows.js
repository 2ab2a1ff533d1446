/** Rows of the lists in dialogs: a thing, a line about it, and what can be done with it. */

import { create, createButton } from "./dom.js";

/**
 * Two lines, each cut short where it is too long.
 * @param {string} name
 * @param {string} hint
 */
export function lines(name, hint) {
  const both = [create("bdi", name, "name one-line"), create("bdi", hint, "hint one-line")];
  for (const line of both) line.title = line.textContent;
  return both;
}

/**
 * A button that a screen reader hears together with what it acts on.
 * @param {string} verb
 * @param {string} object
 * @param {() => void} act
 */
export function rowButton(verb, object, act) {
  const button = createButton(verb, "chip", act);
  button.ariaLabel = `${verb} ${object}`;
  return button;
}

/**
 * @param {string} name
 * @param {string} hint
 * @param {HTMLElement[]} controls
 */
export function row(name, hint, ...controls) {
  const [item, chips] = [create("li", "", "setting"), create("div", "", "chips")];
  chips.append(...controls);
  item.append(create("bdi", name, "name"), create("bdi", hint, "hint"), chips);
  return item;
}

/**
 * Fill a list anew. The keyboard keeps its place in it, or else goes to `otherwise`.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 * @param {HTMLElement} otherwise
 */
export function refill(list, rows, otherwise) {
  const place = [...list.children].findIndex((old) => old.contains(document.activeElement));
  list.replaceChildren(...rows);
  if (place >= 0) ((rows[place] ?? rows.at(-1))?.querySelector("button") ?? otherwise).focus();
}

/**
 * @param {string} label
 * @param {string} outline The path of its icon, in a square of side 24.
 * @param {() => void} act
 */
export function iconButton(label, outline, act) {
  const [icon, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  const button = createButton("", "round", act);
  button.ariaLabel = label;
  if (!icon || !path) return button;
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("class", "icon");
  icon.ariaHidden = "true";
  path.setAttribute("d", outline);
  button.appendChild(icon).append(path);
  return button;
}
