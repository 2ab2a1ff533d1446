/** Small tools for views. Text reaches the page only through `setText`, so a tag is never markup. */

/** @typedef {(state: import("../session/state.js").State) => void} View */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new TypeError(`The page has no ${type.name} #${id}.`);
}

/**
 * Writing the same text again would drop a selection, and make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} text
 */
export function create(tag, text = "") {
  const element = document.createElement(tag);
  setText(element, text);
  return element;
}

/**
 * Wrap `draw` so that it runs only when its argument differs from the last one.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function whenChanged(draw) {
  /** @type {string | undefined} */
  let last;
  return (value) => {
    const key = JSON.stringify(value);
    if (key === last) return;
    last = key;
    draw(value);
  };
}
